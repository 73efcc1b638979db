"""A smoother of a partial plot's points, with the model's kind of errors."""

from __future__ import annotations

import numpy as np

from ..data.arrays import Floats, Ints, take
from .loess import Loess
from .partial import Partial


def smoothed(
    partial: Partial,
    rows: Ints | None,
    x: Floats,
    span: float,
    level: float | None,
    spread: bool,
) -> dict[str, Floats]:
    """
    `x` is that of these rows, as it is spaced on the page.
    """
    fit, y = partial.fit, take(partial.y, rows)
    fit.require("smoother", "A smoother")
    loess = Loess(x, take(fit.weight, rows), span, take(fit.outcome.copies, rows))
    if not loess.is_possible:
        return {}
    heights = loess.smooth(y)
    curve = {"x": loess.grid, "y": heights}
    if level is not None:
        partial.require_intervals("a smoother's band")
        vcov, margin = fit.vcov.subset(rows), np.full(len(heights), np.nan)
        if vcov.n_clusters != 1:
            errors = vcov.estimate(loess.scores(y, heights, fit.outcome.dispersion))
            margin = errors.margins(level)
        curve |= {"ymin": heights - margin, "ymax": heights + margin}
    if spread:
        deviation = loess.spread(y, heights)
        curve |= {"lower": heights - deviation, "upper": heights + deviation}
    return partial.shown_as(curve)
