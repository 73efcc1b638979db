"""Fixed effects: absorbed from columns, never built as dummies."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from ..data.arrays import Bools, Floats, Ints, renumber
from ..data.refusals import Unfittable
from .effect_leverage import EffectLeverage

TOLERANCE = 1e-10
MAX_ITERATIONS = 5_000
#: The levels, beside those of the largest factor, up to which leverage is exact
MAX_EXACT_LEVELS = 2_000
_BATCH_CELLS = 10_000_000
#: Rows enough to show, as a rule, that a factor is not nested
_GLANCE = 20_000


def drop_singletons(factors: Sequence[Ints], copies: Floats | None = None) -> Bools:
    """
    The rows that are left once no level of any factor has just one.

    >>> drop_singletons([np.array([0, 0, 1, 1]), np.array([0, 0, 0, 1])]).tolist()
    [True, True, False, False]
    """
    keep = np.ones(len(factors[0]), bool)
    counts = [np.bincount(codes, copies) for codes in factors]
    if not any((count == 1).any() for count in counts):
        return keep
    # The sum of a level's row numbers names its last row without a search.
    numbers = np.arange(len(keep), dtype=float)
    numbers *= 1 if copies is None else copies == 1
    sums = [np.bincount(codes, numbers) for codes in factors]
    lone = [total[count == 1] for total, count in zip(sums, counts, strict=True)]
    while len(rows := np.unique(np.concatenate(lone)).astype(np.intp)):
        keep[rows] = False
        lone = []
        for codes, total, count in zip(factors, sums, counts, strict=True):
            levels = codes[rows]
            np.subtract.at(count, levels, 1)
            np.subtract.at(total, levels, rows)
            lone.append(total[levels[count[levels] == 1]])
    return keep


class Effects:
    """
    The absorbed factors of one sample, under its weights.
    """

    def __init__(
        self, names: Sequence[str], factors: Sequence[Ints], weight: Floats | None
    ) -> None:
        self.names = list(names)
        self.factors = [renumber(codes) for codes in factors]
        self._codes = np.array(self.factors, np.uint32)
        self.sizes = [int(codes.max()) + 1 for codes in self.factors]
        self.weight = weight

    def subset(self, rows: Ints | None) -> Effects:
        if rows is None:
            return self
        weight = None if self.weight is None else self.weight[rows]
        return Effects(self.names, [codes[rows] for codes in self.factors], weight)

    def reweighted(self, weight: Floats | None) -> Effects:
        other = copy(self)
        other.weight = weight
        vars(other).pop("exact", None)
        return other

    def absorb(self, matrix: Floats, tolerance: float = TOLERANCE) -> None:
        """
        Replace each column by its residual on the effects.
        """
        import within

        solver = within.Solver(self._codes.T, self.weight)
        options = within.LsmrOptions(tol=tolerance, maxiter=MAX_ITERATIONS)
        width = max(_BATCH_CELLS // len(matrix), 1)
        for start in range(0, matrix.shape[1], width):
            batch = matrix[:, start : start + width]
            result = solver.solve_batch(batch, options)
            if not all(result.converged):
                raise Unfittable(
                    f"Absorbing `{' + '.join(self.names)}` did not converge in "
                    f"{MAX_ITERATIONS:,} iterations. Look for extreme weights, "
                    "or absorb fewer factors."
                )
            batch[:] = result.demeaned

    @cached_property
    def exact(self) -> EffectLeverage | None:
        if sum(self.sizes) - max(self.sizes) > MAX_EXACT_LEVELS:
            return None
        return EffectLeverage(self.factors, self.weight)

    @cached_property
    def rank(self) -> int:
        """
        The degrees of freedom that the effects use, the intercept included.
        """
        if len(self.factors) > 2 and self.exact:
            return self.exact.rank
        # Exact for two factors; for more, it can only overcount.
        redundant = [0] * len(self.factors)
        for i, j in itertools.combinations(range(len(self.factors)), 2):
            redundant[j] = max(redundant[j], self._connected_sets(i, j))
        return sum(self.sizes) - sum(redundant)

    def rank_outside(self, clusters: Sequence[Ints]) -> int:
        """
        fixest's count for clustered errors, which leaves out nested factors.
        """
        return 1 + sum(
            size - 1
            for codes, size in zip(self.factors, self.sizes, strict=True)
            if not any(_is_nested(codes, size, cluster) for cluster in clusters)
        )

    def _connected_sets(self, i: int, j: int) -> int:
        from scipy.sparse import coo_array, csgraph

        # Link each level of one factor to one of its partners' levels: the
        # graph then has the smaller factor's size, and few distinct edges.
        if self.sizes[i] < self.sizes[j]:
            i, j = j, i
        large, small, size = self.factors[i], self.factors[j], self.sizes[j]
        partner = np.empty(self.sizes[i], small.dtype)
        partner[large] = small
        linked = partner[large]
        moves = linked != small
        edges = (np.ones(moves.sum(), bool), (linked[moves], small[moves]))
        graph = coo_array(edges, shape=(size, size))
        return int(csgraph.connected_components(graph, directed=False)[0])


def _is_nested(codes: Ints, size: int, cluster: Ints) -> bool:
    cluster_of_level = np.empty(size, cluster.dtype)
    if len(codes) > _GLANCE and not _is_nested(
        codes[:_GLANCE], size, cluster[:_GLANCE]
    ):
        return False
    cluster_of_level[codes] = cluster
    return bool((cluster_of_level[codes] == cluster).all())
