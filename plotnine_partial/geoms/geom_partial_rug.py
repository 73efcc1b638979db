from __future__ import annotations

from typing import Any

import pandas as pd
from plotnine import geom_rug
from plotnine.exceptions import PlotnineError

from .. import drawing
from ..data.refusals import check_fraction
from ..docstrings import documented
from ..figure.layer_rows import Claims, LayerRows
from ..figure.scanning.cloud import Cloud
from ..figure.scanning.digest import Digest
from ..hooks.bases import LAYER_PARAMS, partial_geom
from ..hooks.ink import Ink
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks


@documented
class geom_partial_rug(partial_geom):
    """
    A rug that stays fast on millions of rows.

    ``geom_rug`` follows into partial coordinates too, but draws tick by tick.

    Parameters
    ----------
    {layer}
    sides : str, default "bl"
        Any of ``t``, ``r``, ``b`` and ``l``.
    length : float, default 0.03
        The ticks' length, as a share of the panel.

    Notes
    -----
    {aesthetics}
    """

    DEFAULT_AES = {"alpha": 0.5, "color": "#333333", "size": 0.3}
    DEFAULT_PARAMS: dict[str, Any] = {**LAYER_PARAMS, "sides": "bl", "length": 0.03}
    CENSORED = True

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        data["linetype"] = "solid"
        return geom_rug.draw_legend(data, da, lyr)

    def check(self) -> None:
        check_fraction("length", self.params["length"])
        sides = self.params["sides"]
        if not (isinstance(sides, str) and sides and set(sides) <= set("trbl")):
            raise PlotnineError("sides= takes any of the letters t, r, b and l.")

    def digest(self, rows: LayerRows) -> Digest:
        return Cloud(rows, self.DEFAULT_AES)

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        return Marks(rows.points(rows.portions, names=self.DEFAULT_AES))

    def handle_na(self, data: pd.DataFrame) -> pd.DataFrame:
        return data  # a row outside one axis's limits keeps its tick on the other

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        drawing.marks.draw_rug(data, self.params["sides"], self.params["length"], panel)
