"""The rows that a stock layer gets in place of the raw data."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from plotnine.layer import add_group

from .bases import partial_stat
from .layer_rows import LayerRows


def stock_frame(rows: LayerRows, layer: Any, axes: dict[str, str]) -> pd.DataFrame:
    views, by_term = rows.views, rows.scene.by_term
    is_smoother = isinstance(layer.stat, p9.stat_smooth | p9.stat_quantile)
    if is_smoother and by_term:
        views = [view for view in views if not view.is_on_factor]
    marks_rows = (
        isinstance(layer.geom, p9.geom_point | p9.geom_text)
        and isinstance(layer.stat, p9.stat_identity | partial_stat)
        and isinstance(layer.position, p9.position_identity | p9.position_nudge)
    )
    frame = rows.points(views, axes, jitter=marks_rows)

    # A smoother needs the fit's weights to find the fit's slope.
    has_weights = any(view.weight is not None for view in views)
    if (
        "weight" not in frame
        and has_weights
        and (is_smoother or "weight" in rows.starting)
    ):
        frame["weight"] = rows.computed("weight", views)
    if (
        "weight" in frame
        and isinstance(layer.stat, p9.stat_smooth)
        and _reads_weights()
    ):
        frame["weights"] = frame["weight"]

    summarizes_levels = isinstance(
        layer.stat, p9.stat_boxplot | p9.stat_ydensity | p9.stat_sina
    )
    if by_term and summarizes_levels and len(frame):
        # These levels are numbers on the scale, so plotnine cannot group by them.
        level = np.concatenate([v.x * v.is_on_factor for v in views])
        frame["group"] = add_group(frame.copy())["group"] * (level.max() + 1) + level
    return frame


def _reads_weights() -> bool:
    """
    plotnine 0.15 weights method="lm" only if there is a column of this name too.
    """
    return p9.__version__.startswith("0.15")
