"""What the fit, the smoother and the bins share."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from plotnine import geom_path

from ..figure.layer_rows import LayerRows
from ..hooks.bases import partial_geom
from ..hooks.panels import Panel, runs
from ..hooks.roles import Columns

#: So many points hide a line or an estimate that has no white edge
DENSE_ROWS = 3_000


class curve_geom(partial_geom):
    """
    Here `alpha` and `fill` belong to the band, as in geom_smooth.
    """

    REQUIRED_AES = {"x", "y"}
    MARKS_POINTS = False
    legend_key_size = staticmethod(geom_path.legend_key_size)
    #: Whether a whole-figure geom added it, and lent it its mapping
    is_part = False

    def asked(self) -> Collection[str]:
        return () if self.is_part else super().asked()

    def aesthetics_shown(self, rows: LayerRows) -> set[str]:
        """
        An inherited size or opacity is meant for the points.
        """
        return (
            self.DEFAULT_AES.keys() - ({"size", "alpha", "stroke"} - set(rows.own))
        ) | {"group"}

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        data["alpha"] = 1
        return geom_path.draw_legend(data, da, lyr)

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        order = np.argsort(data["group"], kind="stable")
        columns = {name: np.asarray(values)[order] for name, values in data.items()}
        curves = [
            {name: values[rows] for name, values in columns.items()}
            for _, rows in runs(columns["group"])
        ]
        looks = [{name: values[0] for name, values in c.items()} for c in curves]
        self.draw_curves(list(zip(curves, looks, strict=True)), panel)

    def draw_curves(self, curves: list[tuple[Columns, Columns]], panel: Panel) -> None:
        for curve, look in curves:
            self.draw_curve(curve, look, panel)

    def draw_curve(self, curve: Columns, look: dict[str, Any], panel: Panel) -> None:
        raise NotImplementedError
