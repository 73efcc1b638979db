"""Each piece's fitted curve, smoother and bins, as drawn and as tabulated."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from warnings import warn

import numpy as np
from plotnine.exceptions import PlotnineWarning

from ..data.arrays import Ints, take
from ..data.refusals import Unfittable
from ..partials.bins import binned_means, bins_between, quantile_bins
from ..partials.smoother import smoothed
from .axis import UNBOUNDED, Span, XAxis
from .pieces import Parts, Piece, Pieces

_ROWS_PER_BIN = 5
_DEFAULT_BINS = 20


def fit_curves(
    pieces: Pieces, axis: XAxis, spans: Mapping[int, Span], level: float
) -> Parts:
    parts = []
    for piece in pieces:
        partial = piece.portion.partial
        if len(
            x := axis.grid(piece.portion, spans.get(piece.portion.panel, UNBOUNDED))
        ):
            y, std_error = partial.curve(x, piece.slice_code)
            margin = partial.fit.covariance.quantile(level) * std_error
            curve = {"x": x, "y": y, "ymin": y - margin, "ymax": y + margin}
            parts.append((piece, partial.shown_as(curve)))
    return parts


def smooth_curves(
    pieces: Pieces,
    axis: XAxis,
    spans: Mapping[int, Span],
    span: float,
    level: float | None,
    spread: bool,
) -> Parts:
    parts = []
    for piece in pieces:
        portion = piece.portion
        spaced = axis.forward(portion.x)
        if not (shown := np.isfinite(spaced)).all():
            portion, spaced = portion.subset(np.flatnonzero(shown)), spaced[shown]
        if not (
            curve := smoothed(
                portion.partial, portion.index, spaced, span, level, spread
            )
        ):
            continue
        low, high = spans.get(portion.panel, UNBOUNDED)
        if (inside := (curve["x"] >= low) & (curve["x"] <= high)).any():
            curve["x"] = axis.backward(curve["x"])
            parts.append((piece, {name: c[inside] for name, c in curve.items()}))
    return parts


def bin_codes(piece: Piece, bins: Any) -> Ints:
    portion, outcome = piece.portion, piece.portion.partial.fit.outcome
    if portion.bins is not None:
        return portion.bins
    if np.ndim(bins):
        return bins_between(portion.x, bins)
    copies = take(outcome.copies, portion.index)
    n_rows = (len(portion) if copies is None else copies.sum()) / piece.share
    count = bins or min(max(int(n_rows + 0.5) // _ROWS_PER_BIN, 2), _DEFAULT_BINS)
    count = len(portion) if portion.is_on_factor else max(round(count * piece.share), 1)
    if copies is not None:
        return quantile_bins(portion.x, copies, count, are_copies=True)
    return quantile_bins(portion.x, take(outcome.weight, portion.index), count)


def bin_curves(
    pieces: Pieces, bins: Any, level: float | None
) -> tuple[Parts, list[Ints]]:
    """
    The bins, and for each part the bin of each of its rows.
    """
    parts, members = [], []
    for piece in pieces:
        portion, codes = piece.portion, bin_codes(piece, bins)
        portion.partial.fit.require("bins", "A mean of bins")
        if level is not None:
            portion.partial.require_intervals("a bin's interval")
        try:
            parts.append(
                (piece, binned_means(portion.partial, portion.index, codes, level))
            )
            members.append(codes)
        except Unfittable as error:
            warn(f"geom_partial_bins : {error.message}", PlotnineWarning, stacklevel=2)
    return parts, members
