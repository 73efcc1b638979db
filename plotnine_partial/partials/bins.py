"""Binned means of a partial plot."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..data.arrays import Floats, Ints, edges_below, renumber, repeated, take, weighted
from .partial import Partial


def quantile_bins(
    x: Floats, weight: Floats | None, count: int, are_copies: bool = False
) -> Ints:
    """
    Bins of equal weight, closed on the right, that never split a tie.

    >>> quantile_bins(np.array([1.0, 1, 1, 2, 3, 4]), None, 3).tolist()
    [0, 0, 0, 1, 2, 2]
    """
    order = None if weight is None else np.argsort(x)
    ordered, weight = np.sort(x) if order is None else x[order], take(weight, order)
    edges = ordered[np.diff(ordered, append=np.inf) > 0]
    if len(edges) > count:
        if are_copies:
            ordered, weight = repeated(ordered, weight), None
        cuts: Any = np.arange(1, count) / count * (len(ordered) - 1) + 1e-9
        if weight is not None:
            mass = weight / weight.mean()
            cuts = np.searchsorted(mass.cumsum() - mass, cuts, side="right") - 1
        edges = ordered[cuts.astype(int)]
    return bins_between(x, edges)


def bins_between(x: Floats, edges: Any) -> Ints:
    return renumber(edges_below(edges, x))


def binned_means(
    partial: Partial, rows: Ints | None, codes: Ints, level: float | None
) -> dict[str, Any]:
    fit = partial.fit
    x, weight = take(partial.x, rows), take(fit.weight, rows)
    means = fit.bin_means(
        take(partial.y, rows), codes, rows, partial.controls, level is not None
    )
    y, errors = means.heights, means.covariance
    margin = np.nan if errors is None or level is None else errors.margins(level)
    bins = {
        "x": np.bincount(codes, weighted(x, weight)) / np.bincount(codes, weight),
        "y": y,
        "ymin": y - margin,
        "ymax": y + margin,
        "count": np.bincount(codes, take(fit.outcome.copies, rows)).astype(int),
    }
    return partial.shown_as(bins)
