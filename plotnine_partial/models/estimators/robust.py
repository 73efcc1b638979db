"""M-estimates, as the least squares of their final weights."""

from __future__ import annotations

from ..fit import Fit
from .lacks import as_fitted


class RobustFit(Fit):
    LACKS = as_fitted("a robust regression")
