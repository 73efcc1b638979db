"""The fitted curve of a view, as drawn and as tabulated."""

from __future__ import annotations

from ..regression.arrays import Floats
from ..regression.inference import quantile
from .axis import Axis
from .view import View


def fit_curve(
    view: View, slice_code: int, axis: Axis, level: float
) -> dict[str, Floats]:
    x = axis.grid(view)
    y, std_error = view.partial.curve(x, slice_code) if len(x) else (x, x)
    margin = quantile(view.partial.fit.covariance.df, level) * std_error
    return {"x": x, "y": y, "ymin": y - margin, "ymax": y + margin}
