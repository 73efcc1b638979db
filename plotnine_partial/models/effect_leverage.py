"""The exact rank and leverage of fixed effects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..data.arrays import Floats, Ints

_RANK_TOLERANCE = 1e-10
_BLOCK_CELLS = 4_000_000


class EffectLeverage:
    """
    The largest factor is swept out by group means. What remains of the other
    factors' dummies has a Gram matrix small enough to factorize.
    """

    def __init__(self, factors: Sequence[Ints], weight: Floats | None) -> None:
        self.groups, *others = sorted(factors, key=lambda codes: -int(codes.max()))
        n = len(self.groups)
        self.weight = np.ones(n) if weight is None else weight
        self.totals = np.bincount(self.groups, self.weight)
        starts = np.cumsum([0] + [int(codes.max()) + 1 for codes in others])
        self.others = [
            codes.astype(np.intp) + start
            for codes, start in zip(others, starts, strict=False)
        ]
        self.rank = len(self.totals)
        if others:
            self._factorize(int(starts[-1]))

    def _factorize(self, size: int) -> None:
        from scipy import sparse
        from scipy.linalg import lapack

        def sums(rows: Ints, n_rows: int) -> sparse.csr_array:
            return sum(
                sparse.csr_array((self.weight, (rows, codes)), shape=(n_rows, size))
                for codes in self.others
            )

        gram = np.sum([sums(codes, size).toarray() for codes in self.others], axis=0)
        self.scale = np.sqrt(gram.diagonal())
        by_group = sums(self.groups, len(self.totals))
        self.group_means = sparse.csr_array(by_group.multiply(1 / self.totals[:, None]))
        gram -= (by_group.T @ self.group_means).toarray()
        gram /= np.outer(self.scale, self.scale)
        root, pivots, rank, _ = lapack.dpstrf(gram, tol=_RANK_TOLERANCE)
        # LAPACK tests its first pivot against zero, not against the tolerance.
        rank = rank if gram.diagonal().max() > _RANK_TOLERANCE else 0
        self.root, self.kept = root[:rank, :rank], pivots[:rank] - 1
        self.rank += rank

    @cached_property
    def leverage(self) -> Floats:
        share = 1 / self.totals[self.groups]
        if self.others and len(self.kept):
            share += self._swept_share()
        return self.weight * share

    def _swept_share(self) -> Floats:
        """
        (d - m)' G (d - m), for a row's dummies d and their group mean m.
        """
        from scipy.linalg import lapack

        size = len(self.scale)
        upper = np.triu(lapack.dpotri(self.root)[0])
        inverse = np.zeros((size, size))
        inverse[np.ix_(self.kept, self.kept)] = upper + np.triu(upper, 1).T
        inverse /= np.outer(self.scale, self.scale)
        share = np.zeros(len(self.groups))
        for first in self.others:
            for second in self.others:
                share += inverse[first, second]
        order = np.argsort(self.groups, kind="stable")
        step = max(_BLOCK_CELLS // size, 1)
        starts = np.arange(0, len(self.totals), step)
        blocks = np.split(order, np.searchsorted(self.groups[order], starts[1:]))
        for start, rows in zip(starts, blocks, strict=True):
            means = self.group_means[start : start + step]
            projected = means @ inverse
            local = self.groups[rows] - start
            share[rows] += np.ravel(means.multiply(projected).sum(axis=1))[local]
            for codes in self.others:
                share[rows] -= 2 * projected[local, codes[rows]]
        return share
