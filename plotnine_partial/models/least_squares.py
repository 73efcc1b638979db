"""Weighted least squares from one QR, with redundant columns set aside."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.arrays import Bools, Floats, Ints, blocks, weighted, weighted_mean
from .effects import TOLERANCE, Effects
from .solution import Solution

#: The share of a column's spread that must be its own, as in R's lm
RANK_TOLERANCE = 1e-7
#: Variation below this share of a column's size is rounding error
ROUNDING = 2e-15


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
