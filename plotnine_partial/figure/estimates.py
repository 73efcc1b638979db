"""Rows of the regression table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data.arrays import Floats
from ..models.fit import Fit
from .portion import Portion


def estimate_row(
    fit: Fit, columns: Sequence[int], level: float, mix: Floats | None = None
) -> dict[str, float]:
    """
    For one coefficient, or for a mix of several.
    """
    row = np.ones((1, 1)) if mix is None else mix[None]
    (estimate,), (std_error,) = fit.contrast(row, columns)
    test, margin = fit.test_contrasts(row, columns), fit.covariance.quantile(level)
    return {
        "estimate": estimate,
        "std_error": std_error,
        "statistic": np.copysign(np.sqrt(test.statistic), estimate),
        "df": test.df,
        "p_value": test.p_value,
        "conf_low": estimate - margin * std_error,
        "conf_high": estimate + margin * std_error,
        "partial_r2": test.partial_r2,
        "partial_r": np.copysign(np.sqrt(test.partial_r2), estimate),
    }


def slope_rows(portion: Portion, level: float) -> dict[int, dict[str, float]]:
    """
    By slice, for a term that has one slope in each.
    """
    partial = portion.partial
    if partial.slope is None:
        return {}
    return {
        code: estimate_row(partial.fit, partial.own, level, partial.slope(code))
        for code in portion.slices_shown
    }
