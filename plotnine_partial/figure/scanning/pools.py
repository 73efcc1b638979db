"""Bins and smoothers of a scan, from the sums of its rows between edges of x."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from plotnine.exceptions import PlotnineError

from ...data.arrays import (
    Floats,
    Ints,
    combine_codes,
    edges_below,
    first_rows,
    renumber,
    take,
    weighted,
)
from ...data.refusals import check_cell_count
from ...data.scanning.scan import Summaries
from ...data.scanning.tally import Tally
from ...models.covariances.clustered import Clustered
from ...models.covariances.vcov import Vcov
from ...partials.loess import EXACT_ROWS
from ..axis import XAxis
from ..curves import bin_codes
from ..layer_rows import LayerRows
from ..pieces import Piece, Pieces
from ..portion import Portion
from .digest import Digest, Digested, kinds_of, segments_of
from .locator import Locator
from .stand_ins import StandIns, stand_ins

_SMOOTHERS_POOLS = 300


def bin_edges(piece: Piece, bins: Any) -> Floats:
    """
    Midway between the pilot's bins, where rounding cannot split a tie.
    """
    if np.ndim(bins):
        return np.asarray(bins, float)
    order = np.argsort(piece.portion.x)
    x, codes = piece.portion.x[order], bin_codes(piece, bins)[order]
    return ((x[1:] + x[:-1]) / 2)[np.diff(codes) > 0]


def smoother_edges(piece: Piece, axis: XAxis) -> Floats:
    x = np.unique(piece.portion.x)
    between = (x[1:] + x[:-1]) / 2
    if len(x) <= EXACT_ROWS:
        return between
    spaced = axis.forward(x)
    spaced = spaced[np.isfinite(spaced)]
    even = axis.backward(np.linspace(spaced.min(), spaced.max(), _SMOOTHERS_POOLS))
    return np.union1d(between[:: len(between) // _SMOOTHERS_POOLS], even)


def _is_robust(vcov: Vcov) -> bool:
    """
    Whether a row's variance counts by its weight squared.
    """
    return not (vcov.pools_rows or isinstance(vcov, Clustered))


class _Edges(NamedTuple):
    x: Floats
    #: Near the mean of y, so that its squares keep their digits
    origin: float = 0


class Pools(Digest):
    """
    The rows of a pool and cluster become two, with their weight, mean and variance.
    Those give the same heights and errors as the rows.
    """

    def __init__(
        self,
        rows: LayerRows,
        pieces: Pieces,
        edges_of: Callable[[Piece], Floats],
        has_errors: bool,
    ) -> None:
        shown = {*pieces.shared, *pieces.grouping}
        starting = {ae: code for ae, code in rows.starting.items() if ae in shown}
        late = {
            ae: code for ae, code in rows.late.items() if ae in shown or ae in rows.own
        }
        super().__init__(replace(rows, starting=starting, late=late))
        self.looks = [ae for ae in pieces.grouping if ae in starting]
        self.edges = {
            (piece.portion.key, kind): _Edges(
                edges_of(piece), piece.portion.along("y").mean()
            )
            for piece in pieces
            for kind, _ in self.pieces(self.rows, piece.portion)
        }
        self.shown = {key for key, _ in self.edges}
        #: For each portion, each cell's cluster and each cluster's codes
        self.clusters: dict[Any, tuple[Ints, list[Ints]]] = {}
        for portion in rows.portions if has_errors else ():
            vcov = portion.partial.fit.vcov
            if vcov.name in ("HC2", "HC3") and portion.weight is not None:
                raise PlotnineError(
                    f"On a scan with weights, {rows.name} has no {vcov.name} "
                    "intervals, which need each row's leverage. Use vcov='HC1', "
                    "or se=False."
                )
            if isinstance(vcov, Clustered):
                joint = combine_codes(vcov.clusters)
                firsts = first_rows(joint, int(joint.max()) + 1)
                self.clusters[portion.key] = joint, [c[firsts] for c in vcov.clusters]

    def pieces(self, rows: LayerRows, portion: Portion) -> list[tuple[int, Portion]]:
        kinds = kinds_of(rows, portion, self.looks, segments_of(portion)).rows()
        return [
            (k, portion if at is None else portion.subset(at))
            for k, at in kinds.items()
        ]

    def each_piece(self, rows: LayerRows) -> list[tuple[Any, Portion, _Edges]]:
        return [
            (
                key := (portion.key, kind),
                piece,
                self.edges.get(key, _Edges(np.empty(0))),
            )
            for portion in rows.portions
            if portion.key in self.shown
            for kind, piece in self.pieces(rows, portion)
        ]

    def of(self, batch: LayerRows) -> Summaries:
        summaries = {}
        for key, piece, edges in self.each_piece(batch):
            fit: Any = piece.partial.fit
            pools = edges_below(edges.x, piece.x)
            if piece.key in self.clusters:
                clusters = self.clusters[piece.key][0][take(fit.cells, piece.index)]
                pools += clusters * np.intp(len(edges.x) + 1)
            weight, copies = piece.weight, take(fit.outcome.copies, piece.index)
            y = piece.along("y") - edges.origin
            amounts = [
                weight,
                weighted(piece.x, weight),
                pulls := weighted(y, weight),
                pulls * y,
            ]
            if weight is not None:
                is_robust = _is_robust(fit.vcov)
                share = weight / (1 if copies is None else copies) if is_robust else 1
                amounts[3:] = [pulls * y * share, pulls * share, weight * share, copies]
            summaries[key] = Tally.of(pools, amounts)
        return summaries

    def merged(self, parts: list[Any], locate: Locator) -> Tally:
        tally = Tally.merged(parts)
        remedy = "Give the bins or smoother se=False, or use fewer bins."
        check_cell_count(
            len(tally.keys), len(tally.sums), "clusters times bins", remedy
        )
        return tally

    def drawn(self, summaries: Summaries, digested: Digested) -> LayerRows:
        rows = digested.outline(self.rows)
        portions = [
            self.pairs(piece, edges, summaries[key])
            for key, piece, edges in self.each_piece(rows)
        ]
        return replace(rows, portions=portions)

    def pairs(
        self, piece: Portion, edges: _Edges, tally: Tally, **given: Any
    ) -> StandIns:
        vcov = piece.partial.fit.vcov
        weight, across, pulls, squares, *weighted_sums = tally.sums
        linear, constant, copies = weighted_sums or (pulls, weight, weight)
        clusters, pools = np.divmod(tally.keys, len(edges.x) + 1)
        pools, mean = renumber(pools), pulls / weight
        squares = (squares - 2 * mean * linear + mean * mean * constant).clip(0)
        apart = np.sqrt(squares / weight * (copies / weight if _is_robust(vcov) else 1))
        x = (np.bincount(pools, across) / np.bincount(pools, weight))[pools]
        y = edges.origin + np.append(mean - apart, mean + apart)
        if piece.key in self.clusters:
            vcov = Clustered(
                [np.tile(c[clusters], 2) for c in self.clusters[piece.key][1]]
            )
        likes = np.zeros(len(y), int)
        x, weight, copies, pools = (
            np.tile(c, 2) for c in (x, weight / 2, copies / 2, pools)
        )
        return stand_ins(
            piece, piece.row[likes], take(piece.slice_codes, likes), x, y, weight,
            copies, vcov, bin=pools, **given,
        )  # fmt: skip
