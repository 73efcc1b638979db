"""The lines that mean "no effect", which whole-figure geoms add."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import drawing
from ..figure.layer_rows import Claims, LayerRows
from ..figure.pieces import Piece, Pieces
from ..hooks.bases import LAYER_PARAMS
from ..hooks.ink import Ink
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks
from .curves import curve_geom


class zero_lines_geom(curve_geom):
    DEFAULT_AES = {"alpha": 1, "color": "#8c8c8c", "linetype": "solid", "size": 0.3}
    DEFAULT_PARAMS: dict[str, Any] = LAYER_PARAMS
    COLOR_ON_DARK = "#d9d9d9"

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        pieces = Pieces(rows, (), by_slice=False, by_segment=False)
        lines: dict[Any, tuple[Piece, dict[str, Any]]] = {}
        for piece in pieces:
            portion = piece.portion
            x, y = portion.partial.origin
            place = {"x": portion.x[:1] if x is None else [x], "y": y}
            place = portion.partial.shown_as(place | {"y": np.array([y])})
            axes = "y" if x is None else "yx"
            lines[portion.panel, x, y] = piece, place | {"axes": axes}
        return Marks(pieces.frame(list(lines.values())))

    def draw_curve(self, curve: Columns, look: dict[str, Any], panel: Panel) -> None:
        drawing.marks.draw_guides(look["x"], look["y"], look["axes"], look, panel)
