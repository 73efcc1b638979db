"""The rows that a stock layer gets in place of the raw data."""

from __future__ import annotations

from typing import Any

import pandas as pd
import plotnine as p9
from plotnine.layer import add_group

from ..figure.layer_rows import LayerRows
from . import plotnine_015
from .roles import model_stat

_OF_LEVELS = p9.stat_boxplot | p9.stat_ydensity | p9.stat_sina


def is_smoother(layer: Any) -> bool:
    return isinstance(layer.stat, p9.stat_smooth | p9.stat_quantile)


def stock_frame(rows: LayerRows, layer: Any) -> pd.DataFrame:
    portions = rows.portions
    is_mixed = rows.plan.has_mixed_x and any(
        portion.is_on_factor for portion in portions
    )
    is_of_levels = isinstance(layer.stat, _OF_LEVELS)
    if is_mixed and (is_smoother(layer) or is_of_levels):
        portions = [
            portion for portion in portions if portion.is_on_factor == is_of_levels
        ]
    marks_rows = (
        isinstance(layer.geom, p9.geom_point | p9.geom_text)
        and isinstance(layer.stat, p9.stat_identity | model_stat)
        and isinstance(layer.position, p9.position_identity | p9.position_nudge)
    )
    frame = rows.points(portions, jitter=marks_rows)

    # A smoother needs the fit's weights to find the fit's slope.
    has_weights = any(portion.weight is not None for portion in portions)
    if is_smoother(layer) and has_weights and "weight" not in frame:
        frame["weight"] = rows.computed("weight", portions)
    if is_smoother(layer) and "weight" in frame:
        plotnine_015.repeat_weights(frame)

    if is_mixed and is_of_levels and "x" in frame:
        # These levels are numbers on the scale, so plotnine cannot group by them.
        groups = add_group(frame.copy())["group"]
        frame["group"] = groups * (frame["x"].max() + 1) + frame["x"]
    return frame
