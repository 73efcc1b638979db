"""The rows that a stock layer gets in place of the raw data."""

from __future__ import annotations

from typing import Any

import pandas as pd
import plotnine as p9
from plotnine.layer import add_group

from .bases import partial_stat
from .layer_rows import LayerRows

_OF_LEVELS = p9.stat_boxplot | p9.stat_ydensity | p9.stat_sina


def is_smoother(layer: Any) -> bool:
    return isinstance(layer.stat, p9.stat_smooth | p9.stat_quantile)


def stock_frame(rows: LayerRows, layer: Any, axes: dict[str, str]) -> pd.DataFrame:
    views = rows.views
    is_mixed = rows.scene.by_term and any(view.is_on_factor for view in views)
    is_of_levels = isinstance(layer.stat, _OF_LEVELS)
    if is_mixed and (is_smoother(layer) or is_of_levels):
        views = [view for view in views if view.is_on_factor == is_of_levels]
    marks_rows = (
        isinstance(layer.geom, p9.geom_point | p9.geom_text)
        and isinstance(layer.stat, p9.stat_identity | partial_stat)
        and isinstance(layer.position, p9.position_identity | p9.position_nudge)
    )
    frame = rows.points(views, axes, jitter=marks_rows)

    # A smoother needs the fit's weights to find the fit's slope.
    has_weights = any(view.weight is not None for view in views)
    if is_smoother(layer) and has_weights and "weight" not in frame:
        frame["weight"] = rows.computed("weight", views)
    if is_smoother(layer) and "weight" in frame and p9.__version__.startswith("0.15"):
        frame["weights"] = frame["weight"]  # method="lm" there looks for this name

    if is_mixed and is_of_levels and "x" in frame:
        # These levels are numbers on the scale, so plotnine cannot group by them.
        groups = add_group(frame.copy())["group"]
        frame["group"] = groups * (frame["x"].max() + 1) + frame["x"]
    return frame
