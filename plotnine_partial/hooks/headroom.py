"""Stretch a panel's vertical axis when no corner is free for its summary."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from plotnine import coord_flip
from plotnine.scales.scale_continuous import scale_continuous

from ..data.arrays import Floats
from .panels import runs
from .position_scales import scale_numbers

#: plotnine's default margin on each side of the data, as a share of its range
_EXPANSION = 0.05
_LARGEST_SHARE = 0.4


def make_headroom(layers: list[Any], frames: list[pd.DataFrame], plot: Any) -> None:
    """
    The panels have no size yet, so this works from a cautious estimate. The
    text finds its corner later, at draw time.
    """
    texts = [
        (layer.geom, f)
        for layer, f in zip(layers, frames, strict=True)
        if "label" in f and "x" not in f
    ]
    if not texts:
        return
    layout = plot.layout
    across, up = "yx" if isinstance(plot.coordinates, coord_flip) else "xy"
    vertical, horizontal = (
        getattr(layout, f"panel_scales_{axis}") for axis in (up, across)
    )
    if not isinstance(vertical[0], scale_continuous):
        return
    ink = _ink_by_panel(layers, frames)
    geom, frame = texts[0]
    font = geom.aes_params.get("size", geom.DEFAULT_AES["size"])
    for panel, rows in runs(frame["PANEL"]):
        lines = "\n".join(frame["label"].iloc[rows]).split("\n")
        size = np.array([0.6 * max(map(len, lines)), 1.25 * len(lines)]) * font + 8
        width, height = size / _panel_size(plot)
        number = scale_numbers(layout, up)[panel - 1]
        scale = horizontal[scale_numbers(layout, across)[panel - 1]]
        if panel in ink and not vertical[number].is_empty():
            places = [(xy[across], xy[up]) for xy in ink[panel]]
            edge = _needed_edge(
                places,
                _ends(scale),
                vertical[number].final_limits,
                width,
                min(height, _LARGEST_SHARE),
            )
            vertical.anchors.append((number, np.array([edge])))
    vertical.learn()


def _ink_by_panel(
    layers: list[Any], frames: list[pd.DataFrame]
) -> dict[int, list[dict[str, Floats]]]:
    ink: dict[int, list[dict[str, Floats]]] = {}
    for layer, frame in zip(layers, frames, strict=True):
        if "x" in frame:
            x = frame["x"]
            x = x.cat.codes + 1 if x.dtype == "category" else x
            for panel, rows in runs(frame["PANEL"]):
                ink.setdefault(panel, []).extend(
                    {"x": x.to_numpy()[rows], "y": frame[name].to_numpy()[rows]}
                    for name in layer.geom.INK
                    if name in frame
                )
    return ink


def _panel_size(plot: Any) -> Floats:
    grid = plot.layout.layout[["COL", "ROW"]].max().to_numpy()
    text = plot.theme.getp(("text", "size"), 11)
    has_legend = len(plot.scales.non_position_scales()) > 0
    margins = text * np.array([2.5 + 7 * has_legend, 2.5])
    gutters = text * np.array([2, 3 if grid.prod() > 1 else 1.5])
    size = (72 * np.array(plot.theme.getp("figure_size")) - margins) / grid - gutters
    return np.maximum(size, 1)


def _ends(scale: Any) -> tuple[float, float]:
    if isinstance(scale, scale_continuous):
        return scale.final_limits
    return 0.5, len(scale.final_limits) + 0.5


def _needed_edge(
    places: list[tuple[Floats, Floats]],
    sides: tuple[float, float],
    ends: tuple[float, float],
    width: float,
    height: float,
) -> float:
    """
    The value that the scale must take in, for the corner that needs the least.
    """
    (left, right), (low, high) = sides, ends
    reach = (width * (1 + 2 * _EXPANSION) - _EXPANSION) * (right - left)
    clear = 1 + _EXPANSION - height * (1 + 2 * _EXPANSION)
    options = []
    for is_left in (False, True):
        under = [
            y[x <= left + reach if is_left else x >= right - reach] for x, y in places
        ]
        top = max(np.nanmax(y, initial=low) for y in under)
        bottom = min(np.nanmin(y, initial=high) for y in under)
        options += [((top - low) / clear, 1), ((high - bottom) / clear, -1)]
    span, direction = min(options, key=lambda option: option[0])
    return max(low + span, high) if direction > 0 else min(high - span, low)
