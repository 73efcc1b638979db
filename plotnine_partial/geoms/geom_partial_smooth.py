from __future__ import annotations

from functools import partial
from typing import Any

from .. import drawing
from ..data.refusals import check_fraction
from ..docstrings import documented
from ..figure.curves import smooth_curves
from ..figure.layer_rows import Claims, LayerRows
from ..figure.pieces import Pieces
from ..figure.scanning.digest import Digest
from ..figure.scanning.pools import Pools, smoother_edges
from ..hooks.bases import LAYER_PARAMS
from ..hooks.ink import Ink
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks
from .curves import curve_geom


@documented
class geom_partial_smooth(curve_geom):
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
        Draw a pointwise band. It has the model's ``vcov`` and ``cluster``.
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
    COLOR_ON_DARK = "#FFB000"
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "span": 2 / 3,
        "se": False,
        "level": None,
        "spread": False,
    }

    def check(self) -> None:
        check_fraction("span", self.params["span"], allow_one=True)

    def _pieces(self, rows: LayerRows) -> Pieces:
        portions = [portion for portion in rows.portions if not portion.is_on_factor]
        if self.is_default:
            portions = [p for p in portions if "smoother" not in p.partial.fit.LACKS]
        return Pieces(rows, self.aesthetics_shown(rows), portions, by_group=True)

    def digest(self, rows: LayerRows) -> Digest:
        edges = partial(smoother_edges, axis=rows.axis)
        return Pools(rows, self._pieces(rows), edges, self.params["se"])

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        pieces = self._pieces(rows)
        span, spread = self.params["span"], self.params["spread"]
        level = self.level(rows) if self.params["se"] else None
        parts = smooth_curves(pieces, rows.axis, claims.spans, span, level, spread)
        return Marks(pieces.frame(parts))

    def draw_curve(self, curve: Columns, look: dict[str, Any], panel: Panel) -> None:
        if "ymin" in curve:
            drawing.marks.draw_band(curve, look, panel)
        drawing.marks.draw_line(curve["x"], curve["y"], look, panel)
        thin = {**look, "size": 0.6 * look["size"], "linetype": "solid"}
        for side in ("lower", "upper") if "lower" in curve else ():
            drawing.marks.draw_line(curve["x"], curve[side], thin, panel)
