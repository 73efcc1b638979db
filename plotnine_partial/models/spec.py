"""The parameters that say which model to fit, checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data.parameters import Parameters
from ..data.refusals import check_choice, check_count
from .covariances.robust import KINDS
from .weights import WEIGHT_TYPES

_OF_OUR_FITS = ("family", "offset", "cluster", "weight_type", "instruments", "learner")


@dataclass(frozen=True, eq=False)
class ModelSpec(Parameters):
    controls: Any = None
    absorb: Any = None
    model: Any = None
    family: Any = None
    offset: Any = None
    weight_type: str | None = None
    vcov: Any = None
    cluster: Any = None
    instruments: Any = None
    learner: Any = None
    folds: Any = None
    fit_by: str = "panel"

    def check(self) -> None:
        named = None if isinstance(self.vcov, pd.DataFrame) else self.vcov
        if isinstance(named, np.ndarray):
            raise PlotnineError(
                "A vcov= matrix must be a DataFrame, labelled by coefficient."
            )
        if isinstance(named, Mapping) or named == "cluster":
            raise PlotnineError("For clustered errors, name the columns in cluster=.")
        if named is not None:
            check_choice("vcov", self.vcov, ("iid", *KINDS))
        if self.weight_type is not None:
            check_choice("weight_type", self.weight_type, WEIGHT_TYPES)
        check_choice("fit_by", self.fit_by, ("panel", "plot", "group"))
        if self.model is not None:
            self.refuse(("controls", "absorb"), "model=, which names all the terms")
        if self.is_fitted:
            reason = "a fitted result, which is drawn as it was fitted"
            self.refuse(_OF_OUR_FITS + ("vcov",) * (named != "iid"), reason)
            self.refuse(("fit_by",) * (self.fit_by == "group"), reason)
        if self.cluster is not None and named not in ("iid", "HC1"):
            self.refuse(("vcov",), "cluster=, which sets the errors itself")
        if self.learner is None:
            self.refuse(("folds",), "a model that has no learner=")
        else:
            self._check_learner()

    def _check_learner(self) -> None:
        if len(self.learners) != 2 or not all(
            hasattr(each, "get_params") and not isinstance(each, type)
            for each in self.learners
        ):
            raise PlotnineError(
                "learner= takes a scikit-learn estimator, such as "
                "RandomForestRegressor(), or a pair: one for y and one for x."
            )
        self.refuse(("family",), "learner=, which fits a partially linear model")
        if not isinstance(self.folds, str | None):
            check_count("folds", self.folds, least=2)

    def check_serves(self, n_fits: int) -> None:
        if n_fits > 1 and isinstance(self.vcov, pd.DataFrame):
            raise PlotnineError(
                f"A vcov= matrix belongs to one fit, and this plot has {n_fits}. Use "
                "fit_by='plot', or a plot for each model."
            )

    @property
    def learners(self) -> Any:
        return self.learner if isinstance(self.learner, tuple) else (self.learner,) * 2

    @cached_property
    def predictions(self) -> dict[str, Any]:
        """
        The learners' results, which every copy and drawing of the layer shares.
        """
        return {}

    @property
    def is_fitted(self) -> bool:
        return self.model is not None and not isinstance(self.model, str)
