from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
from plotnine import geom_point

from ..docstrings import documented
from ..pipeline.bases import LAYER_PARAMS, Columns, partial_geom

if TYPE_CHECKING:
    import pandas as pd

    from ..pipeline.layer_rows import LayerRows
    from ..pipeline.panels import Panel

# By the log10 of the number of points. A lone point stays visible at any count.
_MAGNITUDES = (1.5, 2.3, 3, 4, 5, 6)
_SIZES = (2.1, 1.7, 1.3, 0.9, 0.65, 0.55)
_ALPHAS = (0.85, 0.65, 0.5, 0.38, 0.3, 0.3)
_GREYS = (0.2, 0.25, 0.28, 0.35, 0.42, 0.42)


@documented
class geom_partial_point(partial_geom, geom_point):
    """
    The points of a partial plot, at any number of rows.

    It looks like ``geom_point``, and is what the partial stats draw by default.
    Size, opacity and shade adapt to the number of points unless they are set
    or mapped. Over 10,000 points become an image, at 300 dpi or more in PDF
    and SVG, with no point left out.

    Parameters
    ----------
    {layer}

    Notes
    -----
    {aesthetics}
    """

    DEFAULT_AES = {**geom_point.DEFAULT_AES, "color": "#333333"}
    DEFAULT_PARAMS: dict[str, Any] = LAYER_PARAMS
    CENSORED = True
    BUILD_ORDER = 2
    _count = 0

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        frame = rows.points(rows.views, names={*self.DEFAULT_AES, "x", "y", "group"})
        self._count = len(frame)
        return frame

    def defaults(self, mapped: Collection[str]) -> dict[str, Any]:
        free = self.DEFAULT_AES.keys() - self.aes_params.keys() - set(mapped)
        magnitude = np.log10(max(self._count, 1))
        size, alpha, grey = (
            float(np.interp(magnitude, _MAGNITUDES, v))
            for v in (_SIZES, _ALPHAS, _GREYS)
        )
        adapted: dict[str, Any] = {"alpha": alpha}
        if self.DEFAULT_AES["color"] != self.COLOR_ON_DARK:
            adapted["color"] = "#" + f"{round(grey * 255):02x}" * 3
        if {"size", "stroke", "shape", "fill"} <= free:
            adapted |= {"size": size, "stroke": 0.0}
        elif "size" in free:
            adapted |= {"size": 0.75 * size, "stroke": 0.25 * size}
        return self.DEFAULT_AES | adapted

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        from matplotlib.markers import MarkerStyle

        from ..drawing.cloud import VECTOR_MARKERS, Cloud
        from ..drawing.styles import compact, distinct, rgba
        from ..pipeline.panels import FILLED_SHAPES, SIZE_FACTOR

        codes, shapes = distinct(data["shape"])
        for code in np.unique(codes):
            rows = (
                data
                if len(codes) == 1
                else {k: v[codes == code] for k, v in data.items()}
            )
            stroke = compact(rows["stroke"])
            edges = faces = rgba(rows["color"], rows["alpha"])
            if shapes[code] in FILLED_SHAPES and (distinct(rows["fill"])[0] >= 0).any():
                faces = rgba(rows["fill"], rows["alpha"])
            # As in geom_point, a shape made of lines is stroked once, in its colour.
            is_lines = not MarkerStyle(shapes[code]).is_filled()
            cloud = Cloud(
                shapes[code],
                as_pixels=self._count > VECTOR_MARKERS,
                offsets=panel.xy(rows["x"], rows["y"]),
                offset_transform=panel.ax.transData,
                sizes=(compact(rows["size"]) + stroke) ** 2 * np.pi,
                linewidths=stroke * SIZE_FACTOR,
                facecolors="none" if is_lines else faces,
                edgecolors=edges,
                **panel.layering,
            )
            panel.ax.add_collection(cloud, autolim=False)
