"""A solved least squares, and what follows from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Floats, Ints, blocks, weighted
from .covariances.vcov import Scores
from .effects import Effects


@dataclass
class Solution(Scores):
    """
    Its covariances are those of the coefficients and, last, of `level`.
    """

    #: The design, net of the intercept and the fixed effects
    within: Floats
    means: Floats
    #: Each column's weighted norm before the effects were absorbed
    spread: Floats
    #: And the rounding error in it
    noise: Floats
    coef: Floats
    residual: Floats
    weight: Floats | None
    #: L with L L' = (X'WX)^-1; zero in the rows of redundant columns
    root: Floats
    #: The combinations of unit-norm columns that vanish
    null_space: Floats
    intercept: bool
    effects: Effects | None
    #: The response's mean and norm
    level: float
    response_spread: float
    copies: Floats | None = None
    dispersion: float | None = None
    #: Each row's part in `level`, for a unit of weight, where the parts differ
    lever: Floats | None = None

    @property
    def n_slopes(self) -> int:
        return int(self.root.shape[1])

    @property
    def rank(self) -> int:
        return self.n_slopes + (self.effects.rank if self.effects else self.intercept)

    @cached_property
    def bread(self) -> Floats:
        return self.root @ self.root.T

    @cached_property
    def total_weight(self) -> float:
        return float(len(self.residual) if self.weight is None else self.weight.sum())

    def rank_outside(self, clusters: Sequence[Ints]) -> int:
        effects = self.effects
        fixed = effects.rank_outside(clusters) if effects else self.intercept
        return self.n_slopes + fixed

    @cached_property
    def unit_covariance(self) -> Floats:
        matrix = np.pad(self.bread, (0, 1))
        matrix[-1, -1] = self.intercept / self.total_weight
        if self.lever is not None:
            matrix[-1, -1] = weighted(self.lever, self.weight) @ self.lever
        return matrix

    def sandwich(self, score: Floats, codes: Ints | None = None) -> Floats:
        bread = self.unit_covariance
        if codes is not None:
            influence = bread @ self.score_sums(score, codes)
            return influence @ influence.T
        matrix, in_level = np.zeros_like(bread), self._in_level(score)
        for rows in blocks(*self.within.shape):
            parts = [self.within[rows] * score[rows, None], in_level[rows, None]]
            influence = np.hstack(parts) @ bread
            matrix += influence.T @ influence
        return matrix

    def score_sums(self, score: Floats, codes: Ints, size: int = 0) -> Floats:
        """
        A row for each coefficient and the level, and a column for each code.
        """
        codes = codes.astype(np.intp, copy=False)
        sums = [np.bincount(codes, column * score, size) for column in self.within.T]
        return np.array([*sums, np.bincount(codes, self._in_level(score), size)])

    def _in_level(self, score: Floats) -> Floats:
        if self.lever is None:
            return score
        return score * self.lever / self.unit_covariance[-1, -1]

    def to_table(self) -> Floats:
        size = len(self.coef) + bool(self.intercept and not self.effects)
        matrix = np.eye(size)
        if size > len(self.coef):
            matrix[-1, :-1] = -self.means
        return matrix

    def is_kept(self, column: int) -> bool:
        return bool(self.root[column].any())

    def is_entangled(self, columns: Sequence[int]) -> bool:
        """
        Whether any of these columns takes part in a redundancy.
        """
        return bool(self.null_space[list(columns)].any())

    def residualized(self, column: int) -> Floats:
        """
        The residual of one column on all the others.
        """
        direction = self.bread[:, column]
        return self.within @ (direction / direction[column])

    @cached_property
    def leverage(self) -> Floats | None:
        """
        The hat values of the dummy-variable regression, if within reach.
        """
        if self.effects and not self.effects.exact:
            return None
        hat = np.empty(len(self.residual))
        for rows in blocks(*self.within.shape):
            scaled = self.within[rows] @ self.root
            hat[rows] = np.einsum("ij,ij->i", scaled, scaled)
        if self.intercept and not self.effects:
            hat += 1 / self.total_weight
        if self.weight is not None:
            hat *= self.weight
        if self.effects:
            hat += self.leverage_of_effects()
        if self.copies is not None:
            hat /= self.copies
        hat[hat > 1 - 1e-9] = 1
        return hat

    def leverage_of_effects(self) -> Floats:
        assert self.effects and self.effects.exact  # noqa: PT018
        return self.effects.exact.leverage
