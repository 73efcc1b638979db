from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from plotnine import geom_rug
from plotnine.exceptions import PlotnineError

from ..docstrings import documented
from ..pipeline.bases import LAYER_PARAMS, Columns, partial_geom

if TYPE_CHECKING:
    import pandas as pd

    from ..pipeline.layer_rows import LayerRows
    from ..pipeline.panels import Panel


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
    REQUIRED_AES = {"x", "y"}
    DEFAULT_PARAMS: dict[str, Any] = {**LAYER_PARAMS, "sides": "bl", "length": 0.03}
    CENSORED = True
    _count = 0

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        data["linetype"] = "solid"
        return geom_rug.draw_legend(data, da, lyr)

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        from ..regression.errors import check_fraction

        check_fraction("length", self.params["length"])
        if set(self.params["sides"]) - set("trbl"):
            raise PlotnineError("sides= takes any of the letters t, r, b and l.")
        frame = rows.points(rows.views, names=self.DEFAULT_AES)
        self._count = len(frame)
        return frame

    def handle_na(self, data: pd.DataFrame) -> pd.DataFrame:
        return data  # a row outside one axis's limits keeps its tick on the other

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        from ..drawing.cloud import VECTOR_MARKERS, Rug
        from ..drawing.styles import compact, rgba
        from ..pipeline.panels import SIZE_FACTOR

        sides, ax = self.params["sides"], panel.ax
        for side in (
            sides.translate(str.maketrans("tblr", "rlbt"))
            if panel.is_flipped
            else sides
        ):
            offsets = panel.xy(data["x"], data["y"])
            offsets[:, int(side in "bt")] = np.float64(side in "tr")
            rug = Rug(
                side,
                self.params["length"],
                as_pixels=self._count > VECTOR_MARKERS,
                offsets=offsets,
                offset_transform=ax.get_xaxis_transform()
                if side in "bt"
                else ax.get_yaxis_transform(),
                linewidths=compact(data["size"]) * SIZE_FACTOR,
                edgecolors=rgba(data["color"], data["alpha"]),
                **panel.layering,
            )
            ax.add_collection(rug, autolim=False)
