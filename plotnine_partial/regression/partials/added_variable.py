"""x and y, each net of the other terms."""

from __future__ import annotations

import numpy as np

from ..arrays import weighted_mean
from ..errors import Unfittable
from ..fit import Fit
from ..focus import check_coefficient
from .partial import Partial, straight_line


def added_variable(fit: Fit, name: str, add_means: bool) -> Partial:
    if name not in fit.design.names:
        raise Unfittable(f"`{name}` does not occur in these rows. Choose other terms.")
    column = fit.design.names.index(name)
    check_coefficient(fit, column)
    slope = fit.coef[column]
    x = fit.solution.residualized(column)
    y = slope * x
    y += fit.residual
    centre = (0.0, 0.0)
    if add_means:
        raw = fit.design.matrix([column])[:, 0]
        centre = (
            weighted_mean(raw - x, fit.weight),
            weighted_mean(fit.working_response - y, fit.weight),
        )
        x += centre[0]
        y += centre[1]
    line = straight_line(slope, np.sqrt(fit.covariance.matrix[column, column]), centre)
    return Partial(fit, name, x, y, line, [column], [column], pivot=centre[0])
