from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from plotnine import geom_point
from plotnine.exceptions import PlotnineError

from .. import drawing
from ..data.refusals import MAX_BINS, check_count
from ..docstrings import documented
from ..figure.bin_aesthetics import is_of_bins, per_bin_aesthetics, with_bin_aesthetics
from ..figure.curves import bin_curves
from ..figure.layer_rows import Claims, LayerRows
from ..figure.pieces import Parts, Pieces
from ..figure.scanning.digest import Digest
from ..figure.scanning.joint_bins import Bins
from ..figure.scanning.pools import bin_edges
from ..hooks.bases import LAYER_PARAMS
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks
from .curves import DENSE_ROWS, curve_geom


@documented
class geom_partial_bins(curve_geom):
    """
    Means in bins of equal weight, with intervals under the model's errors.

    On added-variable axes this is the classic binned scatter plot. On
    component-plus-residual axes the bins are estimated together with the controls,
    so they show the true shape. Tied values stay in one bin. For a figure of bins
    alone, give the whole-figure geom ``points=False``.

    Parameters
    ----------
    {layer}
    bins : int or list of float, optional
        The number of bins, or their edges. The default is 20, or fewer to leave
        five rows in each. No bin straddles a jump of the model's curve.
    se : bool, default True
        Draw the intervals.
    level : float, optional
        Their confidence level. The default is that of the plot's band.

    Notes
    -----
    A number mapped on this layer gives each bin its rows' mean, and
    ``after_stat("count")`` their count.

    {aesthetics}
    """

    DEFAULT_AES = {
        "alpha": 1,
        "color": "black",
        "shape": "o",
        "size": 1.5,
        "stroke": 0.45,
    }
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "bins": None,
        "se": True,
        "level": None,
    }
    legend_key_size = staticmethod(geom_point.legend_key_size)

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        data["fill"] = None
        return geom_point.draw_legend(data, da, lyr)

    def check(self) -> None:
        bins = self.params["bins"]
        if np.ndim(bins) == 0:
            check_count("bins", 1 if bins is None else bins)
            return
        edges = np.asarray(bins)
        if (
            edges.dtype.kind not in "iuf"
            or edges.ndim > 1
            or not len(edges)
            or not (np.diff(edges) > 0).all()
        ):
            raise PlotnineError("bins= takes a count, or a list of increasing numbers.")

    def _pieces(self, rows: LayerRows, varying: set[str]) -> Pieces:
        bins, portions = self.params["bins"], rows.portions
        count = len(bins) - 1 if np.ndim(bins) else bins or 1
        check_count("bins", count, least=0, most=MAX_BINS)
        if self.is_default:  # a factor's own estimates are its bins
            portions = [p for p in portions if rows.display.bins and not p.is_on_factor]
        shown = self.aesthetics_shown(rows) - varying
        return Pieces(rows, shown, portions, by_group=True)

    def digest(self, rows: LayerRows) -> Digest:
        varying = per_bin_aesthetics(rows)
        for ae in varying:
            if not is_of_bins(rows, ae):
                raise PlotnineError(
                    f"On a scan, the bins' {ae} cannot be a mean of their rows. Map it "
                    "to a factor, or to after_stat('count')."
                )
        edges = partial(bin_edges, bins=self.params["bins"])
        return Bins(rows, self._pieces(rows, varying), edges, self.params["se"])

    def binned(self, rows: LayerRows) -> tuple[Pieces, Parts]:
        varying, has_errors = per_bin_aesthetics(rows), self.params["se"]
        pieces = self._pieces(rows, varying)
        if self.is_default:
            has_errors = all(piece.portion.partial.has_intervals for piece in pieces)
        level = self.level(rows) if has_errors else None
        parts, members = bin_curves(pieces, self.params["bins"], level)
        return pieces, with_bin_aesthetics(rows, varying, parts, members)

    def claim(self, rows: LayerRows) -> Marks:
        pieces, parts = self.binned(rows)
        places: dict[int, list[Any]] = {}
        for piece, bins in [] if rows.draws_points else parts:
            # Nobody asked for default bins, so a raw axis keeps its whole curve.
            if self.is_default and "x" not in piece.portion.partial.signed_axes:
                continue
            places.setdefault(piece.portion.panel, []).extend(bins["x"])
        around = {n: rows.axis.span_around(np.array(x)) for n, x in places.items()}
        spans = {panel: span for panel, span in around.items() if span}
        for _, bins in parts:
            bins["cased"] = rows.draws_points and bins["count"].sum() > DENSE_ROWS
        return Marks(pieces.frame(parts), claims=Claims(spans=spans))

    def draw_curve(self, curve: Columns, look: dict[str, Any], panel: Panel) -> None:
        colours = drawing.styles.rgba(curve["color"], curve["alpha"])
        shape, stroke = look["shape"], look["stroke"]
        drawing.marks.draw_ranges(
            curve, colours, shape, curve["size"], stroke, panel, look["cased"]
        )
