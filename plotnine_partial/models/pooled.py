"""Estimates that mix the means of pools of rows, as bins and a smoother do."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Floats, Ints
from .covariances.vcov import Scores


@dataclass
class PooledScores(Scores):
    #: Each row's pool, and each pool's total weight
    pools: Ints
    totals: Floats
    #: The share of each pool's mean in each estimate
    operator: Floats
    #: The share of each pool's mean in its own fitted value
    own_share: Floats
    spent: float
    residual: Floats
    weight: Floats | None
    copies: Floats | None
    dispersion: float | None

    @property
    def rank(self) -> float:
        return self.spent

    @property
    def leverage(self) -> Floats:
        share = (self.own_share / self.totals)[self.pools]
        hat = share * (1 if self.weight is None else self.weight)
        hat /= 1 if self.copies is None else self.copies
        return np.where(hat > 1 - 1e-9, 1, hat)

    @cached_property
    def unit_covariance(self) -> Floats:
        return (self.operator / self.totals) @ self.operator.T

    def sandwich(self, score: Floats, codes: Ints | None = None) -> Floats:
        from scipy import sparse

        bread, size = self.operator / self.totals, len(self.totals)
        if codes is None:
            return (bread * np.bincount(self.pools, score**2, size)) @ bread.T
        shape = (int(codes.max()) + 1, size)
        sums = sparse.coo_array((score, (codes, self.pools)), shape=shape)
        sums = sums.toarray() if shape[0] * size <= len(score) else sums.tocsr()
        if shape[0] <= 4 * size:
            influence = sums @ bread.T
            return influence.T @ influence
        return bread @ ((sums.T @ sums) @ bread.T)
