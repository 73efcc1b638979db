from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..docstrings import documented
from ..pipeline.bases import LAYER_PARAMS
from . import curves

if TYPE_CHECKING:
    import pandas as pd

    from ..pipeline.axis import Axis
    from ..pipeline.layer_rows import LayerRows
    from ..pipeline.panels import Panel
    from ..pipeline.view import View


@documented
class geom_partial_smooth(curves.curve_geom):
    """
    A weighted local linear smoother (loess) of the points.

    Where it leaves the model's line, the model has the wrong shape. There is one
    for each colour or line type. It is left out on a factor, and where x has
    fewer than five distinct values.

    Parameters
    ----------
    {layer}
    span : float, default 2/3
        The share of the rows in each neighbourhood.
    se : bool, default False
        Draw a pointwise band. It takes the points as independent.
    level : float, optional
        The band's confidence level. The default is that of the model's band.
    spread : bool, default False
        Draw lines one local standard deviation above and below the smoother.

    Notes
    -----
    ``alpha`` and ``fill`` style the band.

    {aesthetics}
    """

    DEFAULT_AES = {
        "alpha": 0.15,
        "color": "#D55E00",
        "fill": None,
        "linetype": "dashed",
        "size": 0.75,
    }
    INK = ("y", "lower", "upper")
    COLOR_ON_DARK = "#FFB000"
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "span": 2 / 3,
        "se": False,
        "level": None,
        "spread": False,
    }

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        from ..pipeline.pieces import Pieces
        from ..regression.errors import check_fraction

        check_fraction("span", self.params["span"], allow_one=True)
        views = [view for view in rows.views if not view.is_on_factor]
        pieces = Pieces(rows, curves.LINE_AESTHETICS, views, by_group=True)
        smoothed = [
            (piece, self._smooth(piece.view, rows.axis, self.level(rows.context)))
            for piece in pieces
        ]
        return pieces.frame([(piece, curve) for piece, curve in smoothed if curve])

    def _smooth(self, view: View, axis: Axis, level: float) -> dict[str, Any]:
        from ..regression.inference import quantile
        from ..regression.loess import Loess

        spaced = axis.forward(view.x)
        if not (shown := np.isfinite(spaced)).all():
            view, spaced = view.subset(np.flatnonzero(shown)), spaced[shown]
        loess = Loess(spaced, view.weight, self.params["span"])
        if not loess.is_possible:
            return {}
        y = loess.smooth(view.y)
        curve = {"x": axis.backward(loess.grid), "y": y}
        if self.params["se"]:
            std_error, df = loess.std_error(view.y, y)
            margin = quantile(df, level) * std_error
            curve |= {"ymin": y - margin, "ymax": y + margin}
        if self.params["spread"]:
            spread = loess.spread(view.y, y)
            curve |= {"lower": y - spread, "upper": y + spread}
        low, high = axis.crop(view, loess.grid[0], loess.grid[-1])
        inside = (loess.grid >= low) & (loess.grid <= high)
        return (
            {name: values[inside] for name, values in curve.items()}
            if inside.any()
            else {}
        )

    def draw_curve(
        self, curve: dict[str, Any], look: dict[str, Any], panel: Panel
    ) -> None:
        if "ymin" in curve:
            curves.draw_band(curve["x"], curve["ymin"], curve["ymax"], look, panel)
        curves.draw_line(curve["x"], curve["y"], look, panel)
        thin = {**look, "size": 0.6 * look["size"], "linetype": "solid"}
        for side in ("lower", "upper") if "lower" in curve else ():
            curves.draw_line(curve["x"], curve[side], thin, panel)
