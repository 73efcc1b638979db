"""Warn of limits that were set for the raw data, before the axes became residuals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any
from warnings import warn

import numpy as np
from plotnine.exceptions import PlotnineWarning

from ..data.arrays import Floats, take
from ..figure.portion import Portion


def warn_of_stale_limits(portions: Sequence[Portion], plot: Any) -> None:
    for axis in "xy":
        scale = getattr(plot.scales, axis)
        view = getattr(getattr(plot.coordinates, "limits", None), axis, None)
        limits = [_ends(view)]
        if (
            scale is not None
            and scale.limits is not None
            and not callable(scale.limits)
        ):
            limits.append(_ends(scale.limits, scale))
        low, high = np.max(limits, axis=0)[0], np.min(limits, axis=0)[1]
        moved = [p for p in portions if axis in p.partial.signed_axes]
        if not moved or np.isinf([low, high]).all():
            continue
        now, before = (
            np.mean(np.concatenate([(v >= low) & (v <= high) for v in columns]))
            for columns in (
                [getattr(p, axis) for p in moved],
                [_raw(p, axis) for p in moved],
            )
        )
        if now < 0.5 < before:
            warn(
                f"The {axis} limits hide {1 - now:.0%} of the rows, because the axes "
                "have become residuals. Remove the limits, or give the partial layer "
                "add_means=True.",
                PlotnineWarning,
                stacklevel=2,
            )


def _ends(limits: Any, scale: Any = None) -> tuple[float, float]:
    try:
        given = np.array([None, None] if limits is None else limits, float)
    except (TypeError, ValueError):  # levels or dates, which are never residuals
        given = np.array([])
    if given.shape != (2,) or (scale and not hasattr(scale, "inverse")):
        return -np.inf, np.inf
    given = np.asarray(scale.inverse(given), float) if scale else given
    low, high = np.where(np.isnan(given), [-np.inf, np.inf], given)
    return min(low, high), max(low, high)


def _raw(portion: Portion, axis: str) -> Floats:
    fit = portion.partial.fit
    if axis == "y":
        return take(fit.outcome.y, portion.index)
    return fit.design.matrix(portion.partial.own, portion.index)[:, 0]
