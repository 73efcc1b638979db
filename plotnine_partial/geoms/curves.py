"""The drawing that the fit, the smoother and the bins share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from plotnine import geom_path

from ..pipeline.bases import Columns, partial_geom

if TYPE_CHECKING:
    from ..pipeline.panels import Panel

LINE_AESTHETICS = ("color", "fill", "linetype", "group")


class curve_geom(partial_geom):
    """
    Here `alpha` and `fill` belong to the band, as in geom_smooth.
    """

    REQUIRED_AES = {"x", "y"}
    legend_key_size = staticmethod(geom_path.legend_key_size)

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        data["alpha"] = 1
        return geom_path.draw_legend(data, da, lyr)

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        from ..pipeline.panels import runs

        order = np.argsort(data["group"], kind="stable")
        columns = {name: np.asarray(values)[order] for name, values in data.items()}
        for _, rows in runs(columns["group"]):
            curve = {name: values[rows] for name, values in columns.items()}
            self.draw_curve(
                curve, {name: values[0] for name, values in curve.items()}, panel
            )

    def draw_curve(
        self, curve: dict[str, Any], look: dict[str, Any], panel: Panel
    ) -> None:
        raise NotImplementedError


def draw_band(x: Any, low: Any, high: Any, look: dict[str, Any], panel: Panel) -> None:
    from matplotlib.collections import PolyCollection

    from ..drawing.styles import one_rgba

    known = np.isfinite(x + low + high)
    if not known.any():
        return
    x, low, high = x[known], low[known], high[known]
    outline = panel.xy(np.r_[x, x[::-1]], np.r_[low, high[::-1]])
    fill = look["color"] if pd.isna([look["fill"]]).all() else look["fill"]
    band = PolyCollection(
        [outline],
        facecolors=[one_rgba(fill, look["alpha"])],
        linewidths=0,
        **panel.layering,
    )
    band.set_zorder(band.get_zorder() - 0.01)  # under the other curves' lines
    panel.ax.add_collection(band, autolim=False)


def line_style(
    look: dict[str, Any], panel: Panel, cased: bool = False
) -> dict[str, Any]:
    """
    With `cased`, a thin white edge keeps the line legible on a dense cloud.
    """
    from matplotlib.patheffects import withStroke

    from ..pipeline.panels import SIZE_FACTOR

    width = look["size"] * SIZE_FACTOR
    style = {
        "color": look["color"],
        "linewidth": width,
        "linestyle": look["linetype"],
        "solid_capstyle": "butt",
    }
    if cased and look["linetype"] in ("solid", "-"):
        style["path_effects"] = [
            withStroke(linewidth=width + 1, foreground="white", alpha=0.8)
        ]
    return {**style, **panel.layering}


def draw_line(
    x: Any, y: Any, look: dict[str, Any], panel: Panel, cased: bool = False
) -> None:
    from matplotlib.lines import Line2D

    panel.ax.add_artist(Line2D(*panel.xy(x, y).T, **line_style(look, panel, cased)))


def draw_intervals(
    curve: dict[str, Any], colour: Any, width: float, panel: Panel
) -> None:
    from matplotlib.collections import LineCollection

    known = np.isfinite(curve["ymin"])
    ends = [panel.xy(curve["x"][known], curve[end][known]) for end in ("ymin", "ymax")]
    bars = LineCollection(
        list(np.stack(ends, axis=1)),
        colors=[colour],
        linewidths=width,
        **panel.layering,
    )
    panel.ax.add_collection(bars, autolim=False)


def draw_estimates(
    curve: dict[str, Any], colour: Any, shape: Any, diameter: float, panel: Panel
) -> None:
    from matplotlib.colors import to_rgba_array
    from matplotlib.markers import MarkerStyle

    from ..drawing.cloud import Cloud

    colours = to_rgba_array(
        list(colour) if isinstance(colour, pd.Categorical | np.ndarray) else [colour]
    )
    is_filled = MarkerStyle(shape).is_filled()
    dots = Cloud(
        shape,
        as_pixels=False,
        offsets=panel.xy(curve["x"], curve["y"]),
        offset_transform=panel.ax.transData,
        sizes=[diameter**2],
        facecolors=colours,
        edgecolors=colours,
        linewidths=0 if is_filled else 1,
        **panel.layering,
    )
    panel.ax.add_collection(dots, autolim=False)
