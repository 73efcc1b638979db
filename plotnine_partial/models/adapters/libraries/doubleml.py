"""DoubleML's partially linear model. Tested on 0.10 to 0.11."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from doubleml import DoubleMLPLR
from plotnine.exceptions import PlotnineError

from ....data.arrays import Floats
from ....data.held_design import HeldDesign
from ....data.table import Table
from ...covariances.clustered import Clustered
from ...covariances.robust import Robust
from ...estimators.cross_fitted import CrossFit
from ...fit import Fit, Problem
from ...outcome import Outcome
from ..reported import Reported, group_codes


@dataclass(kw_only=True)
class ReportedCrossFit(Reported):
    #: Out of fold: the treatment's and the response's
    residuals: Floats
    controls: list[str]

    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        outcome = problem.outcome
        solution = problem.solve(
            np.array(pick(self.residuals), order="F"), outcome.weight
        )
        return self.as_fit(
            CrossFit, problem, solution, outcome.y, controls=self.controls
        )


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported:
    _check(result)
    given = result._dml_data
    (treatment,), response, frame = given.d_cols, given.y_col, given.data
    # Of several repetitions, DoubleML reports the median one's coefficient.
    repetition = int(abs(result.all_coef[0] - result.coef[0]).argmin())
    predicted = [result.predictions[n][:, repetition, 0] for n in ("ml_m", "ml_l")]
    raw = frame[[treatment, response]].to_numpy(dtype=float)
    weight, clusters = None, getattr(given, "cluster_cols", None)
    if clusters:  # each fold then counts by its number of clusters
        weight = np.empty(len(frame))
        folds = zip(
            result.smpls[repetition], result.smpls_cluster[repetition], strict=True
        )
        for (_, rows), (_, held_out) in folds:
            weight[rows] = 1 / np.prod(list(map(len, held_out)))
    return ReportedCrossFit(
        HeldDesign(frame[[treatment]], None, Table(frame), outer),
        Outcome(response, raw[:, 1], weight),
        np.asarray(result.coef, float),
        np.diag(result.se**2),
        np.inf,
        Clustered(group_codes(frame[clusters])) if clusters else Robust("HC0"),
        sources=list(given.x_cols),
        residuals=raw - np.column_stack(predicted),
        controls=list(given.x_cols),
    )


def _check(result: Any) -> None:
    if type(result) is not DoubleMLPLR:
        fault = f"a {type(result).__name__} has no slope of residuals. Use DoubleMLPLR"
    elif result.framework is None or result.predictions is None:
        fault = "it holds no predictions. Call its .fit(), with store_predictions=True"
    elif result.score != "partialling out":
        fault = "only score='partialling out' is a slope of residuals. Fit with that"
    elif len(result.coef) > 1:
        fault = (
            "each treatment has residuals of its own. Fit one, with the rest in x_cols"
        )
    elif result.n_rep % 2 == 0:
        fault = "its median lies between two repetitions. Fit with an odd n_rep"
    else:
        return
    raise PlotnineError(f"This DoubleML model cannot be drawn: {fault}.")
