"""Put points, rugs, bands, lines and intervals on a panel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle

from .bands import Band
from .canvas import Array
from .casing import Casing
from .cloud import VECTOR_MARKERS, Cloud, Rug
from .estimates import Estimates
from .styles import compact, distinct, one_rgba, rgba

#: From plotnine's sizes to points
SIZE_FACTOR = np.sqrt(np.pi)
#: A column, or the one value, of each aesthetic
Looks = Mapping[str, Any]


class Surface(Protocol):
    ax: Axes
    is_flipped: bool
    #: The zorder, and whether to rasterize
    layering: dict[str, Any]
    #: The rows of the whole layer
    n_rows: int

    def xy(self, x: Any, y: Any) -> Array: ...


def draw_points(data: Looks, panel: Surface) -> None:
    codes, shapes = distinct(data["shape"])
    for code in np.unique(codes):
        rows = (
            data if len(codes) == 1 else {k: v[codes == code] for k, v in data.items()}
        )
        stroke, is_filled = (
            compact(rows["stroke"]),
            MarkerStyle(shapes[code]).is_filled(),
        )
        edges = faces = rgba(rows["color"], rows["alpha"])
        if is_filled and (distinct(rows["fill"])[0] >= 0).any():
            faces = rgba(rows["fill"], rows["alpha"])
        cloud = Cloud(
            shapes[code],
            as_pixels=panel.n_rows > VECTOR_MARKERS,
            is_shaded="shaded" in rows and bool(rows["shaded"][0]),
            counts=rows.get("counts"),
            offsets=panel.xy(rows["x"], rows["y"]),
            offset_transform=panel.ax.transData,
            sizes=(compact(rows["size"]) + stroke) ** 2 * np.pi,
            linewidths=stroke * SIZE_FACTOR,
            # As in geom_point, a shape made of lines is stroked once, in its colour.
            facecolors=faces if is_filled else "none",
            edgecolors=edges,
            **panel.layering,
        )
        panel.ax.add_collection(cloud, autolim=False)


def draw_rug(data: Looks, sides: str, length: float, panel: Surface) -> None:
    ax, ones = panel.ax, np.ones(len(data["size"]))
    for side in (
        sides.translate(str.maketrans("tblr", "rlbt")) if panel.is_flipped else sides
    ):
        offsets, is_level = panel.xy(*[data.get(a, ones) for a in "xy"]), side in "bt"
        offsets[:, int(is_level)] = np.float64(side in "tr")
        rug = Rug(
            side,
            length,
            as_pixels=panel.n_rows > VECTOR_MARKERS,
            counts=data.get("counts"),
            offsets=offsets,
            offset_transform=ax.get_xaxis_transform()
            if is_level
            else ax.get_yaxis_transform(),
            linewidths=compact(data["size"]) * SIZE_FACTOR,
            edgecolors=rgba(data["color"], data["alpha"]),
            **panel.layering,
        )
        ax.add_collection(rug, autolim=False)


def draw_band(curve: Looks, look: Looks, panel: Surface) -> None:
    if len(outline := _outline(curve, panel)):
        _add_band(Band(outline, _fill(look), panel.is_flipped, **panel.layering), panel)


def _outline(curve: Looks, panel: Surface) -> Array:
    known = np.isfinite(curve["x"] + curve["ymin"] + curve["ymax"])
    x, low, high = (curve[name][known] for name in ("x", "ymin", "ymax"))
    return panel.xy(np.append(x, x[::-1]), np.append(low, high[::-1]))


def _fill(look: Looks) -> tuple[float, float, float, float]:
    is_unset = pd.isna(look["fill"]) is True
    return one_rgba(look["color" if is_unset else "fill"], look["alpha"])


def _add_band(band: PolyCollection, panel: Surface) -> None:
    band.set_zorder(band.get_zorder() - 0.01)  # under the other curves' lines
    panel.ax.add_collection(band, autolim=False)


def draw_bundle(curves: Sequence[tuple[Looks, Looks]], panel: Surface) -> None:
    """
    Many curves, each with its look, as two artists: an artist each would cost more
    than fitting them.
    """
    if banded := [(curve, look) for curve, look in curves if "ymin" in curve]:
        outlines = [_outline(curve, panel) for curve, _ in banded]
        style: Any = {
            "facecolors": [_fill(look) for _, look in banded],
            "linewidths": 0,
        }
        _add_band(PolyCollection(outlines, **style, **panel.layering), panel)
    lines = LineCollection(
        [panel.xy(curve["x"], curve["y"]) for curve, _ in curves],
        colors=[look["color"] for _, look in curves],
        linewidths=[look["size"] * SIZE_FACTOR for _, look in curves],
        capstyle="butt",
        **panel.layering,
    )
    panel.ax.add_collection(lines, autolim=False)


def _line_style(look: Looks, panel: Surface) -> dict[str, Any]:
    width = look["size"] * SIZE_FACTOR
    return {
        "color": look["color"],
        "linewidth": width,
        "linestyle": look["linetype"],
    } | (panel.layering)


def draw_line(x: Any, y: Any, look: Looks, panel: Surface, cased: bool = False) -> None:
    """
    With `cased`, a thin white edge keeps the line legible on a dense cloud.
    """
    style = _line_style(look, panel)
    if cased and look["linetype"] in ("solid", "-"):
        style["path_effects"] = [Casing(style["linewidth"])]
    panel.ax.add_artist(Line2D(*panel.xy(x, y).T, solid_capstyle="butt", **style))


def draw_rule(x: float, y: float, axis: str, look: Looks, panel: Surface) -> None:
    """
    A line across the panel, at this point's x or y.
    """
    place, style = panel.xy([x], [y])[0], _line_style(look, panel)
    if (axis == "x") != panel.is_flipped:
        panel.ax.axvline(place[0], solid_capstyle="butt", **style)
    else:
        panel.ax.axhline(place[1], solid_capstyle="butt", **style)


def draw_guides(x: float, y: float, axes: str, look: Looks, panel: Surface) -> None:
    """
    Thin lines through a point, from one side of the panel to the other.
    """
    place, ax = panel.xy([x], [y])[0], panel.ax
    for axis in axes:
        is_upright = (axis == "x") != panel.is_flipped
        ends = [(place[0], t) if is_upright else (t, place[1]) for t in (0, 1)]
        guide = LineCollection(
            [ends],
            transform=ax.get_xaxis_transform()
            if is_upright
            else ax.get_yaxis_transform(),
            **_line_style(
                {**look, "color": one_rgba(look["color"], look["alpha"])}, panel
            ),
        )
        ax.add_collection(guide, autolim=False)


def draw_ranges(
    curve: Looks,
    colours: Array,
    shape: Any,
    size: Any,
    stroke: float,
    panel: Surface,
    cased: bool = False,
) -> None:
    """
    Estimates under any intervals. With no shape, the intervals alone.
    """
    intervals = np.empty((0, 2, 2))
    if "ymin" in curve:
        known = np.isfinite(curve["ymin"] + curve["ymax"]) & (
            curve["ymin"] != curve["ymax"]
        )
        ends = [
            panel.xy(curve["x"][known], curve[end][known]) for end in ("ymin", "ymax")
        ]
        intervals, width = np.stack(ends, axis=1), stroke * SIZE_FACTOR
        bars = LineCollection(
            list(intervals),
            colors=colours if len(colours) == 1 else colours[known],
            linewidths=width,
            **panel.layering,
        )
        bars.set_zorder(bars.get_zorder() + 0.01)
        panel.ax.add_collection(bars, autolim=False)
    if shape is not None:
        dots = Estimates(
            shape,
            colours,
            intervals,
            offsets=panel.xy(curve["x"], curve["y"]),
            offset_transform=panel.ax.transData,
            sizes=np.atleast_1d(size * SIZE_FACTOR) ** 2,
            linewidths=0.6 if MarkerStyle(shape).is_filled() else 1,
            path_effects=[Casing(1.2)] if cased else [],
            **panel.layering,
        )
        panel.ax.add_collection(dots, autolim=False)
