"""Keep labels with the points that a layer's `position=` has moved."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from plotnine import geom_point, position_identity

from ..figure.layer_rows import LayerRows
from .build import passes_rows
from .roles import ROW_NUMBER, Marks


def numbered(marks: Marks, rows: LayerRows, layer: Any) -> Marks:
    """
    A position can reorder the rows, so each carries its number through it.
    """
    if not (_moves_points(layer) and passes_rows(layer) and len(marks.frame)):
        return marks
    numbers = np.concatenate([portion.row for portion in rows.portions])
    if len(numbers) != len(marks.frame):
        return marks
    return replace(marks, frame=marks.frame.assign(**{ROW_NUMBER: numbers}))


def follow_moved_points(layers: list[Any]) -> None:
    known = [layer for layer in layers if ROW_NUMBER in layer.data]
    moved = [layer.data for layer in known if _moves_points(layer)]
    if not moved or len(moved) == len(known):
        return
    places = pd.concat([data[["x", "y"]].set_axis(_keys(data)) for data in moved])
    places = places[~places.index.duplicated()]
    for layer in known:
        if not _moves_points(layer):
            at = places.index.get_indexer(_keys(layer.data))
            layer.data = layer.data.assign(**{
                axis: np.where(at >= 0, places[axis].to_numpy()[at], layer.data[axis])
                for axis in "xy"
            })  # fmt: skip


def _moves_points(layer: Any) -> bool:
    stays_put = isinstance(layer.position, position_identity)
    return isinstance(layer.geom, geom_point) and not stays_put


def _keys(data: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays(
        [data[name].to_numpy(dtype=int) for name in ("PANEL", ROW_NUMBER)]
    )
