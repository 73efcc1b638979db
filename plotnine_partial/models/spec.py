"""The parameters that say which model to fit, checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from plotnine.exceptions import PlotnineError

from ..data.parameters import Parameters
from ..data.refusals import check_choice
from .covariances.robust import KINDS
from .weights import WEIGHT_TYPES

_OF_OUR_FITS = ("family", "offset", "cluster", "weight_type")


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
    fit_by: str = "panel"

    def check(self) -> None:
        if isinstance(self.vcov, Mapping) or self.vcov == "cluster":
            raise PlotnineError("For clustered errors, name the columns in cluster=.")
        if self.vcov is not None:
            check_choice("vcov", self.vcov, ("iid", *KINDS))
        if self.weight_type is not None:
            check_choice("weight_type", self.weight_type, WEIGHT_TYPES)
        check_choice("fit_by", self.fit_by, ("panel", "plot", "group"))
        if self.model is not None:
            self.refuse(("controls", "absorb"), "model=, which names all the terms")
        if self.is_fitted:
            reason = "a fitted result, which is drawn as it was fitted"
            self.refuse(_OF_OUR_FITS + ("vcov",) * (self.vcov != "iid"), reason)
            self.refuse(("fit_by",) * (self.fit_by == "group"), reason)
        if self.cluster is not None and self.vcov not in ("iid", "HC1"):
            self.refuse(("vcov",), "cluster=, which sets the errors itself")

    @property
    def is_fitted(self) -> bool:
        return self.model is not None and not isinstance(self.model, str)
