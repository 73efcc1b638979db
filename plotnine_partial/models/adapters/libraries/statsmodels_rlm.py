"""statsmodels' RLM. Tested on 0.15."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ....data.arrays import Floats
from ....data.table import Table
from ...covariances.named import Named
from ...covariances.robust import Robust
from ...estimators.robust import RobustFit
from ...fit import Fit, Problem
from .. import statsmodels_parts as common
from ..reported import Reported

#: A rejected outlier is still a point, and a bin of them still has a mean
_LEAST_WEIGHT = 1e-14
#: How far one more iteration may move a weight
_SETTLED = 0.01


@dataclass(kw_only=True)
class Reweighted(Reported):
    final_weight: Floats

    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        y = problem.outcome.y
        solution = problem.solve(problem.system(y), pick(self.final_weight))
        return self.as_fit(RobustFit, problem, solution, y)


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    if common.model_kind(result) != "RLM":
        return None
    common.check_usable(result)
    model, weight = result.model, np.asarray(result.weights, float)
    if not result.scale > 1e-12 * np.ptp(model.endog):
        raise PlotnineError(
            "The RLM result's scale is zero, as it fits most rows exactly, so its "
            "weights and errors mean nothing. Use least squares."
        )
    if abs(model.M.weights(np.asarray(result.sresid)) - weight).max() > _SETTLED:
        raise PlotnineError(
            "The RLM fit did not converge: its weights are still changing. Fit it "
            "again with a larger maxiter, or with conv='coefs'."
        )
    return Reweighted(
        **common.parts(result, common.outcome(model), outer),
        vcov=Named(result.fit_options["cov"], Robust("HC1")),
        final_weight=weight.clip(_LEAST_WEIGHT),
    )
