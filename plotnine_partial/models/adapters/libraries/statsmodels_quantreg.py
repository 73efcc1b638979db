"""statsmodels' QuantReg. Tested on 0.15."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ....data.table import Table
from ...covariances.foreign import Foreign
from ...estimators.quantile import QuantileFit
from ...fit import Fit, Problem
from .. import statsmodels_parts as common
from ..reported import Reported

#: How far, in standard errors, the last iteration may have moved a coefficient
_SETTLED = 0.01


class Quantile(Reported):
    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        solution, y = problem.least_squares(), problem.outcome.y
        if self.design.intercept:  # a quantile's residuals do not average zero
            solution.residual += (y - pick(self.linear_predictor())).mean()
        return self.as_fit(QuantileFit, problem, solution, y, slack=np.inf)


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    if common.model_kind(result) != "QuantReg":
        return None
    common.check_usable(result)
    errors, steps = np.asarray(result.bse), result.history["params"]
    if not np.isfinite(errors).all():
        raise PlotnineError(
            "The QuantReg result has no standard errors, as the density at its "
            "quantile could not be estimated. Use a less extreme q, or more rows."
        )
    if len(steps) < 2 or (abs(steps[-1] - steps[-2]) > _SETTLED * errors + 1e-6).any():
        raise PlotnineError(
            "The QuantReg fit did not converge. Fit it again with a larger max_iter."
        )
    parts = common.parts(result, common.outcome(result.model), outer)
    return Quantile(**parts, vcov=Foreign("kernel"))
