from __future__ import annotations

from typing import Any

import numpy as np

from .. import drawing
from ..docstrings import documented
from ..figure.curves import fit_curves
from ..figure.layer_rows import Claims, LayerRows
from ..figure.pieces import Pieces
from ..hooks.bases import LAYER_PARAMS
from ..hooks.ink import Ink
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks
from .curves import DENSE_ROWS, curve_geom

_FEW_CURVES = 100


@documented
class geom_partial_fit(curve_geom):
    """
    The model's own line, curve or level estimates, with their confidence band.

    Nothing is refitted to the points: the slope is the coefficient, and the band
    has the model's covariance and degrees of freedom. On a residual plot this is
    the zero line.

    Parameters
    ----------
    {layer}
    se : bool, default True
        Draw the band.
    level : float, default 0.95
        Its confidence level.

    Notes
    -----
    ``alpha`` and ``fill`` style the band, which otherwise takes the line's colour.
    A mapped aesthetic applies only where it is constant along each curve.

    {aesthetics}
    """

    DEFAULT_AES = {
        "alpha": 0.2,
        "color": "#0072B2",
        "fill": None,
        "linetype": "solid",
        "size": 0.75,
    }
    COLOR_ON_DARK = "#8FD3FF"
    DEFAULT_PARAMS: dict[str, Any] = {**LAYER_PARAMS, "se": True, "level": 0.95}

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        pieces = Pieces(rows, self.aesthetics_shown(rows), every_slice=True)
        parts = fit_curves(pieces, rows.axis, claims.spans, self.level(rows))
        for piece, curve in parts:
            portion = piece.portion
            if not self.params["se"] or portion.partial.is_rule:
                del curve["ymin"], curve["ymax"]
            is_dots = portion.is_on_factor or len(curve["x"]) == 1
            curve["form"] = (
                "rule" if portion.partial.is_rule else "levels" if is_dots else "line"
            )
            # Points of the line's own colour hide it as much as a dense cloud does.
            is_hidden = len(portion) > DENSE_ROWS or "color" in pieces.shared or is_dots
            curve["cased"] = is_hidden and rows.draws_points and not ink.is_dark
        return Marks(pieces.frame(parts))

    def draw_curves(self, curves: list[tuple[Columns, Columns]], panel: Panel) -> None:
        kinds = {(look["form"], look["linetype"]) for _, look in curves}
        if len(curves) > _FEW_CURVES and kinds == {("line", "solid")}:
            drawing.marks.draw_bundle(curves, panel)
        else:
            super().draw_curves(curves, panel)

    def draw_curve(self, curve: Columns, look: dict[str, Any], panel: Panel) -> None:
        marks, has_line = drawing.marks, look["linetype"] != "none"
        if look["form"] == "levels":
            colour = drawing.styles.rgba(curve["color"], np.ones(1))
            shape, size = "o" if has_line else None, 0.6 + 2.5 * look["size"]
            marks.draw_ranges(
                curve, colour, shape, size, look["size"], panel, look["cased"]
            )
            return
        if "ymin" in curve:
            marks.draw_band(curve, look, panel)
        if has_line and look["form"] == "rule":
            marks.draw_rule(curve["x"][-1], curve["y"][-1], "y", look, panel)
        elif has_line:
            marks.draw_line(curve["x"], curve["y"], look, panel, look["cased"])
