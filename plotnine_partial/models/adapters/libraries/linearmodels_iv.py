"""linearmodels' IV2SLS."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from linearmodels.iv._utility import IVFormulaParser
from linearmodels.iv.results import OLSResults
from plotnine.exceptions import PlotnineError

from ....data.table import Table
from ...outcome import Outcome
from .. import linearmodels_parts as common
from ..instrumented import ReportedInstrumental
from ..reported import Reported


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    if not isinstance(result, OLSResults):
        return None
    model = result.model
    if getattr(result, "kappa", None) != 1 and model.endog.shape[1]:
        raise PlotnineError(
            f"A linearmodels {type(model).__name__} result cannot be drawn: its "
            "coefficients are not the slopes of the second stage. Use IV2SLS."
        )
    y, exog, endog, instruments = (
        part.pandas
        for part in (model.dependent, model.exog, model.endog, model.instruments)
    )
    response, parts = str(y.columns[0]), []
    if model.formula:
        text = IVFormulaParser(
            model.formula, pd.DataFrame(), context={"": None}
        ).components
        parts = [
            (text["exog"], True),
            *((f"0 + {text[n]}", False) for n in ("endog", "instruments")),
        ]
    held = _joined([y, exog, endog, instruments])
    data, terms = common.data_and_terms(held, response, parts, table, outer)
    clusters = result.cov_config.get("clusters")
    given: dict[str, Any] = {
        "design": common.design_of(_joined([exog, endog]), terms, data, outer),
        "outcome": Outcome(
            response, y.to_numpy(float).ravel(), common.weights_of(model)
        ),
        "coef": result.params.to_numpy(),
        "covariance": result.cov.to_numpy(),
        "df": float(result.df_resid) if result.debiased else np.inf,
        "vcov": common.vcov_of(result.cov_type, clusters, result.debiased),
    }
    if not endog.shape[1]:
        return Reported(**given)
    first = common.design_of(_joined([exog, instruments]), terms, data, outer)
    return ReportedInstrumental(**given, first_stage=first)


def _joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    filled = [frame for frame in frames if frame.shape[1]]
    return pd.concat([frame.set_axis(filled[0].index) for frame in filled], axis=1)
