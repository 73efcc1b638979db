"""Quantile regression, on the axes of least squares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...data.arrays import Floats
from ..fit import Fit
from ..inference import Test
from .lacks import as_fitted

_MEANS = (
    "a quantile regression, as the points' means do not show their quantile. Remove "
    "it, or add a spline of x to the model."
)


class QuantileFit(Fit):
    """
    A residualized x is a mix of the model's columns, so the same quantile
    regression on the points has the coefficient as its slope.
    """

    LACKS = as_fitted("a quantile regression") | {"bins": _MEANS, "smoother": _MEANS}

    def test_contrasts(self, rows: Floats, columns: Sequence[int]) -> Test:
        # A share of squares says nothing of a fit that does not minimize them.
        return replace(super().test_contrasts(rows, columns), partial_r2=np.nan)
