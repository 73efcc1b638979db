from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any
from warnings import warn

import numpy as np
from plotnine import geom_point
from plotnine.exceptions import PlotnineWarning

from ..docstrings import documented
from ..pipeline.bases import LAYER_PARAMS
from . import curves

if TYPE_CHECKING:
    import pandas as pd

    from ..pipeline.layer_rows import LayerRows
    from ..pipeline.panels import Panel
    from ..pipeline.pieces import Piece, Pieces
    from ..pipeline.view import View

_ROWS_PER_BIN = 5


@documented
class geom_partial_bins(curves.curve_geom):
    """
    Means in bins of equal weight, with intervals under the model's errors.

    On added-variable axes this is the classic binned scatter plot. On
    component-plus-residual axes the bins are estimated together with the controls,
    so they show the true shape. Tied values stay in one bin. For a figure of bins
    alone, give the whole-figure geom ``points=False``.

    Parameters
    ----------
    {layer}
    bins : int, optional
        The number of bins. The default is 20, or fewer to leave five rows in each.
    se : bool, default True
        Draw the intervals.
    level : float, optional
        Their confidence level. The default is that of the plot's band.

    Notes
    -----
    {aesthetics}
    """

    DEFAULT_AES = {
        "alpha": 1,
        "color": "black",
        "shape": "o",
        "size": 1.8,
        "stroke": 0.45,
    }
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "bins": None,
        "se": True,
        "level": None,
    }
    BUILD_ORDER = 0
    INK = ("y", "ymin", "ymax")
    legend_key_size = staticmethod(geom_point.legend_key_size)

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        data["fill"] = None
        return geom_point.draw_legend(data, da, lyr)

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        pieces, parts = self.binned(rows)
        for piece, bins in parts if not rows.context.draws_points else ():
            rows.axis.stop_curves_near(piece.view.panel, bins["x"])
        return pieces.frame(parts)

    def binned(
        self, rows: LayerRows
    ) -> tuple[Pieces, list[tuple[Piece, dict[str, Any]]]]:
        from ..pipeline.pieces import Pieces
        from ..regression.errors import (
            MAX_BINS,
            Unfittable,
            check_count,
        )

        level = self.level(rows.context) if self.params["se"] else None
        if (bins := self.params["bins"]) is not None:
            check_count("bins", bins, most=MAX_BINS)
        parts = []
        pieces = Pieces(rows, ("color", "shape", "group"), by_group=True)
        for parent, together in groupby(pieces, lambda piece: piece.parent):
            try:
                parts += self._bin(parent, list(together), level)
            except Unfittable as error:
                warn(
                    f"geom_partial_bins : {error.message}",
                    PlotnineWarning,
                    stacklevel=2,
                )
        return pieces, parts

    def _bin(
        self, view: View, pieces: list[Piece], level: float | None
    ) -> list[tuple[Piece, dict[str, Any]]]:
        """
        Each piece has bins of its own, but all are estimated in one regression.
        """
        from ..regression.arrays import take
        from ..regression.bins import binned_means, quantile_bins

        codes, starts = np.empty(len(view), np.intp), [0]
        for piece in pieces:
            part = piece.view
            count = self.params["bins"] or min(max(len(part) // _ROWS_PER_BIN, 2), 20)
            weight = take(view.partial.fit.outcome.weight, part.index)
            own = quantile_bins(
                part.x, weight, len(part) if view.is_on_factor else count
            )
            codes[slice(None) if piece.rows is None else piece.rows] = own + starts[-1]
            starts.append(starts[-1] + int(own.max()) + 1)
        bins = binned_means(
            view.partial,
            view.index,
            codes,
            level,
        )
        columns: dict[str, Any] = {
            "x": bins.x,
            "y": bins.y,
            "ymin": bins.y - bins.margin,
            "ymax": bins.y + bins.margin,
            "count": bins.count,
        }
        parts = []
        for piece, start, stop in zip(pieces, starts, starts[1:], strict=False):
            own_columns = {name: values[start:stop] for name, values in columns.items()}
            own_columns["x"] = own_columns["x"] + view.lanes.get(piece.slice_code, 0)
            parts.append((piece, own_columns))
        return parts

    def draw_curve(
        self, curve: dict[str, Any], look: dict[str, Any], panel: Panel
    ) -> None:
        from ..drawing.styles import one_rgba
        from ..pipeline.panels import SIZE_FACTOR

        colour = one_rgba(look["color"], look["alpha"])
        curves.draw_intervals(curve, colour, look["stroke"] * SIZE_FACTOR, panel)
        curves.draw_estimates(
            curve, colour, look["shape"], look["size"] * SIZE_FACTOR, panel
        )
