"""Local linear regression that takes any number of rows."""

from __future__ import annotations

import numpy as np

from ..data.arrays import Floats, repeated, take
from ..models.pooled import PooledScores

MIN_DISTINCT = 5
#: Up to this many rows each is used as it is; beyond, runs of neighbours are pooled
EXACT_ROWS = 2_000
_POOLS = 600
_GRID = 80


class Loess:
    """
    Cleveland's loess of degree 1, with tricube weights and no robustness steps,
    evaluated on a grid. Pooling leaves the neighbourhoods' widths exact.
    """

    def __init__(
        self,
        x: Floats,
        weight: Floats | None,
        span: float,
        copies: Floats | None = None,
    ) -> None:
        self.order = np.argsort(x)
        self.x = x[self.order]
        self.weight = np.ones(len(x)) if weight is None else take(weight, self.order)
        firsts = np.flatnonzero(np.diff(self.x, prepend=-np.inf))
        self.is_possible = len(firsts) >= MIN_DISTINCT
        if not self.is_possible:
            return
        # Even steps follow the tails, and quantiles the crowded middle.
        self.copies = copies
        every = repeated(self.x, take(copies, self.order))
        quantiles = every[np.linspace(0, len(every) - 1, _GRID // 2).astype(int)]
        self.grid = np.union1d(np.linspace(self.x[0], self.x[-1], _GRID), quantiles)
        self.starts = firsts if len(firsts) <= EXACT_ROWS else self._pool_starts()
        self.totals = np.add.reduceat(self.weight, self.starts)
        centres = np.add.reduceat(self.weight * self.x, self.starts) / self.totals
        operator = self._operator(centres, self._reach(span, every, self.x[firsts]))
        # In a gap, a line through a few close neighbours can shoot far off.
        is_steady = (abs(operator).sum(axis=1) < 2) | np.isin(self.grid, quantiles)
        self.grid, self.operator = self.grid[is_steady], operator[is_steady]

    def _pool_starts(self) -> np.ndarray:
        ranks = np.linspace(0, len(self.x) - 1, _POOLS).astype(int)
        edges = np.union1d(self.x[ranks], np.linspace(self.x[0], self.x[-1], _POOLS))
        return np.unique(np.searchsorted(self.x, edges))

    def _reach(self, span: float, every: Floats, distinct: Floats) -> Floats:
        size = max(int(len(every) * span + 1e-5), 1)
        # Under heavy ties the neighbourhood grows until it holds a line.
        return np.maximum(
            _distance_to_nearest(every, self.grid, size),
            _distance_to_nearest(distinct, self.grid, 3),
        )

    def _operator(self, centres: Floats, reach: Floats) -> Floats:
        """
        The weight of each pool's mean in the fit at each grid point.
        """
        offset = (centres - self.grid[:, None]) / reach[:, None]
        distance = abs(offset)
        kernel = (1 - distance * distance * distance).clip(0)
        kernel *= kernel * kernel * self.totals
        kernel /= kernel.sum(axis=1, keepdims=True)
        mean = (kernel * offset).sum(axis=1, keepdims=True)
        offset -= mean
        variance = (kernel * offset * offset).sum(axis=1, keepdims=True)
        return kernel * (
            1 - mean * offset / np.where(variance > 1e-12, variance, np.inf)
        )

    def smooth(self, y: Floats) -> Floats:
        return self._smooth_sorted(y[self.order])

    def _smooth_sorted(self, y: Floats) -> Floats:
        return self.operator @ (
            np.add.reduceat(self.weight * y, self.starts) / self.totals
        )

    def _residuals(self, y: Floats, curve: Floats) -> Floats:
        return y[self.order] - np.interp(self.x, self.grid, curve)

    def scores(
        self, y: Floats, curve: Floats, dispersion: float | None
    ) -> PooledScores:
        """
        What the curve's covariance is made from, in the rows' own order.
        """
        unit_variance = (self.operator**2 / self.totals).sum(axis=1)
        pools = self.x[self.starts]
        # n - 2 tr(L) + tr(L'L), with L interpolated from the grid
        after = np.searchsorted(self.grid, pools).clip(1, len(self.grid) - 1)
        share = (pools - self.grid[after - 1]) / np.diff(self.grid)[after - 1]
        each = np.arange(len(pools))
        own = (1 - share) * self.operator[after - 1, each] + share * self.operator[
            after, each
        ]
        spent = 2 * own.sum() - self.totals @ np.interp(pools, self.grid, unit_variance)
        codes, weight = np.empty(len(y), np.intp), np.empty(len(y))
        codes[self.order] = each.repeat(np.diff(self.starts, append=len(y)))
        weight[self.order] = self.weight
        residual = np.empty(len(y))
        residual[self.order] = self._residuals(y, curve)
        return PooledScores(
            codes, self.totals, self.operator, own.clip(0, 1), min(spent, len(y) - 1),
            residual, weight, self.copies, dispersion,
        )  # fmt: skip

    def spread(self, y: Floats, curve: Floats) -> Floats:
        """
        The local standard deviation about the curve.
        """
        squares = self._residuals(y, curve) ** 2
        # A local line through squares can dip below zero at the edges.
        floor = 0.01 * (self.weight @ squares) / self.weight.sum()
        return np.sqrt(
            np.maximum(self._smooth_sorted(squares), min(floor, np.median(squares)))
        )


def _distance_to_nearest(ordered: Floats, points: Floats, count: int) -> Floats:
    """
    From each point to its `count`-th nearest value.

    >>> _distance_to_nearest(np.array([0.0, 1, 3, 9]), np.array([0.0, 4]), 2).tolist()
    [1.0, 3.0]
    """
    lows, highs = ordered[: len(ordered) - count + 1], ordered[count - 1 :]
    best = np.searchsorted(lows + highs, 2 * points)
    windows = np.stack([best - 1, best]).clip(0, len(lows) - 1)
    return np.maximum(points - lows[windows], highs[windows] - points).min(axis=0)
