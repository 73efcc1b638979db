from __future__ import annotations

from typing import Any

import numpy as np
from plotnine import geom_point

from .. import drawing
from ..docstrings import documented
from ..figure.layer_rows import Claims, LayerRows
from ..figure.scanning.cloud import Cloud
from ..figure.scanning.digest import Digest
from ..hooks.bases import LAYER_PARAMS, partial_geom
from ..hooks.ink import Ink
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks

# By the log10 of the number of points. A lone point stays visible at any count.
_MAGNITUDES = (1.5, 2.3, 3, 4, 5, 6)
_SIZES = (2.1, 1.7, 1.3, 0.9, 0.65, 0.55)
_ALPHAS = (0.85, 0.65, 0.45, 0.27, 0.24, 0.22)
_GREYS = (0.2, 0.25, 0.25, 0.15, 0.1, 0.1)


@documented
class geom_partial_point(partial_geom, geom_point):
    """
    The points of a partial plot, at any number of rows.

    It looks like ``geom_point``, and is what the partial stats draw by default.
    Size, opacity and shade adapt to the number of points unless they are set
    or mapped. Over 10,000 points become an image, at 300 dpi or more in PDF
    and SVG. Unless ``alpha`` is given it is shaded by density, so that its core
    and its lone points both show.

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

    def digest(self, rows: LayerRows) -> Digest | None:
        return Cloud(rows, self.DEFAULT_AES)

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        frame = rows.points(rows.portions, names={*self.DEFAULT_AES, "group"})
        free = self.DEFAULT_AES.keys() - self.aes_params.keys() - set(frame)
        magnitude = np.log10(
            frame["counts"].sum() if "counts" in frame else len(frame) or 1
        )
        size, alpha, grey = (
            float(np.interp(magnitude, _MAGNITUDES, v))
            for v in (_SIZES, _ALPHAS, _GREYS)
        )
        defaults: dict[str, Any] = {"alpha": alpha, "shaded": int("alpha" in free)}
        if (
            not ink.is_dark
        ):  # an opacity of the user's own is meant for geom_point's black
            defaults["color"] = "#" + f"{round(grey * 255 * ('alpha' in free)):02x}" * 3
        if {"size", "stroke", "shape", "fill"} <= free:
            defaults |= {"size": size, "stroke": 0.0}
        elif "size" in free:
            defaults |= {"size": 0.75 * size, "stroke": 0.25 * size}
        return Marks(frame, defaults)

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        drawing.marks.draw_points(data, panel)
