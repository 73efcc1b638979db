"""Weighted least squares from one QR, with redundant columns set aside."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data.arrays import Bools, Floats, Ints, blocks, weighted, weighted_mean
from .covariances.vcov import Scores
from .effects import TOLERANCE, Effects

#: The share of a column's spread that must be its own, as in R's lm
RANK_TOLERANCE = 1e-7
#: Variation below this share of a column's size is rounding error
ROUNDING = 2e-15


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


@dataclass(frozen=True)
class Net:
    """
    Columns net of the intercept and the effects, with what they were before.
    """

    matrix: Floats
    means: Floats
    spread: Floats
    #: The rounding error in each, and whether that is all there is to it
    noise: Floats
    constant: Bools
    weight: Floats | None
    intercept: bool
    effects: Effects | None

    def columns(self, which: list[int] | slice) -> Net:
        """
        A copy of some of them.
        """
        each = {
            n: getattr(self, n)[which] for n in ("means", "spread", "noise", "constant")
        }
        places = np.arange(len(self.means))[which]
        return replace(self, matrix=self.matrix.T[places].T, **each)


def solve(
    system: Floats,
    weight: Floats | None,
    intercept: bool,
    effects: Effects | None = None,
) -> Solution:
    """
    Regress the last column of `system` on the others, overwriting it.
    """
    return solve_net(net_of(system, weight, intercept, effects))


def net_of(
    system: Floats,
    weight: Floats | None,
    intercept: bool,
    effects: Effects | None,
    more: Floats | None = None,
) -> Net:
    """
    `more` has rows of unit weight that are already net, to go after the others.
    """
    means = np.zeros(system.shape[1])
    if intercept:
        for _ in range(2):  # the second pass removes the first's rounding error
            shift = weighted_mean(system, weight)
            system -= shift
            means += shift
    spread = _norms(system, weight)
    spread = spread if more is None else np.hypot(spread, _norms(more, None))
    total_weight = len(system) if weight is None else weight.sum()
    noise = ROUNDING * np.hypot(spread, means * np.sqrt(total_weight))
    constant = spread <= noise
    system[:, constant] = 0
    spread[constant] = 1
    if effects:
        effects.absorb(system)
    if more is not None:
        assert weight is not None
        system = np.vstack([system, np.where(constant, 0, more)])
        weight = np.append(weight, np.ones(len(more)))
    return Net(system, means, spread, noise, constant, weight, intercept, effects)


def solve_net(net: Net) -> Solution:
    spread, constant = net.spread, net.constant
    triangle = triangle_of(net.matrix, net.weight) / spread
    design, target = triangle[:, :-1], triangle[:, -1]
    # A column is told apart from the earlier ones only as well as they are stored.
    blur = np.where(constant, 0, net.noise / spread)[:-1]
    tolerance = np.maximum.accumulate(blur.clip(RANK_TOLERANCE))
    kept = _independent_columns(design, tolerance)
    size = design.shape[1]
    null_space = np.zeros((size, size - len(kept)))
    if len(kept) == size:
        basis, inverse = np.eye(len(design), size), np.linalg.inv(design[:size])
    else:
        basis, reduced = np.linalg.qr(design[:, kept])
        inverse, dropped = np.linalg.inv(reduced), np.setdiff1d(np.arange(size), kept)
        null_space[kept] = -inverse @ (basis.T @ design[:, dropped])
        null_space[abs(null_space) < 10 * tolerance[dropped]] = 0
        null_space[dropped, np.arange(len(dropped))] = 1
    root = np.zeros((size, len(kept)))
    root[kept] = inverse / spread[kept, None]
    coef = root @ (basis.T @ target) * spread[-1]

    within, residual = net.matrix[:, :-1], net.matrix[:, -1]
    residual -= within @ coef
    return Solution(
        within=within,
        means=net.means[:-1],
        spread=np.where(constant, 0, spread)[:-1],
        noise=net.noise[:-1],
        coef=coef,
        residual=_without_rounding(residual, net, abs(coef) @ net.noise[:-1]),
        weight=net.weight,
        root=root,
        null_space=null_space,
        intercept=net.intercept,
        effects=net.effects,
        level=net.means[-1],
        response_spread=spread[-1],
    )


def solve_again(solved: Solution, response: Net) -> Solution:
    """
    Another response on the same decomposition.
    """
    coef, residual = np.zeros_like(solved.coef), response.matrix[:, 0]
    for _ in range(2):  # the second step makes it as exact as a QR of its own
        pull = weighted(residual, solved.weight) @ solved.within
        step = solved.root @ (pull @ solved.root)
        residual -= solved.within @ step
        coef += step
    return replace(
        solved,
        coef=coef,
        residual=_without_rounding(residual, response, abs(coef) @ solved.noise),
        level=response.means[0],
        response_spread=response.spread[0],
    )


def _without_rounding(residual: Floats, net: Net, noise_of_fit: Any) -> Floats:
    """
    In a perfect fit, rounding error is no pattern to show.
    """
    unsolved = TOLERANCE * net.spread[-1] if net.effects else 0
    size = _norms(residual[:, None], net.weight)[0]
    if size <= 10 * (net.noise[-1] + noise_of_fit + unsolved):
        residual[:] = 0
    return residual


def _norms(matrix: Floats, weight: Floats | None) -> Floats:
    if weight is None:
        return np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
    return np.sqrt([(column * weight) @ column for column in matrix.T])


def triangle_of(system: Floats, weight: Floats | None) -> Floats:
    """
    The R of a QR decomposition, a block of rows at a time.
    """
    triangle = np.empty((0, system.shape[1]))
    for rows in blocks(*system.shape):
        block = system[rows]
        stacked = np.empty((len(triangle) + len(block), system.shape[1]), order="F")
        stacked[: len(triangle)] = triangle
        scale = 1.0 if weight is None else np.sqrt(weight[rows, None])
        np.multiply(block, scale, out=stacked[len(triangle) :])
        triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    return triangle


def _independent_columns(design: Floats, tolerance: Floats) -> Ints:
    """
    As in a regression table, of two redundant columns the later one goes.
    """
    n_rows, n_columns = design.shape
    if n_rows >= n_columns and (abs(design.diagonal()) > tolerance).all():
        return np.arange(n_columns)
    basis = np.empty((n_columns, n_rows))
    kept: list[int] = []
    for index, column in enumerate(design.T):
        span = basis[: len(kept)]
        for _ in range(2):
            column = column - (span @ column) @ span
        if (size := np.linalg.norm(column)) > tolerance[index]:
            basis[len(kept)] = column / size
            kept.append(index)
    return np.array(kept, dtype=np.intp)
