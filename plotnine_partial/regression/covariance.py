"""Classical, robust and clustered covariances of a least-squares solution."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from plotnine.exceptions import PlotnineError

from .arrays import Floats, Ints, blocks, combine_codes, renumber, take, weighted
from .effects import MAX_EXACT_LEVELS
from .errors import Unfittable
from .least_squares import Solution

KINDS = ("iid", "HC0", "HC1", "HC2", "HC3")


@dataclass(frozen=True)
class ErrorModel:
    kind: str = "iid"
    clusters: tuple[Ints, ...] = ()
    #: The residual variance, where a GLM's family fixes it
    dispersion: float | None = None

    def subset(self, rows: Ints | None) -> ErrorModel:
        return replace(self, clusters=tuple(take(c, rows) for c in self.clusters))


@dataclass(frozen=True)
class Covariance:
    #: Of the coefficients and, last, the mean of the response
    matrix: Floats
    #: Infinite where intervals take the normal quantile
    df: float


def estimate_covariance(solution: Solution, errors: ErrorModel) -> Covariance:
    bread = np.pad(solution.bread, (0, 1))
    bread[-1, -1] = solution.intercept / solution.total_weight
    if errors.clusters:
        clusters = [renumber(codes) for codes in errors.clusters]
        matrix, df = _clustered(solution, bread, clusters)
    else:
        df = solution.n - solution.rank
        if errors.kind == "iid":
            matrix = bread * (errors.dispersion or solution.residual_squares / df)
        else:
            matrix = _robust(solution, bread, errors.kind)
    return Covariance(matrix, np.inf if errors.dispersion else df)


def _robust(solution: Solution, bread: Floats, kind: str) -> Floats:
    if kind not in KINDS:
        raise PlotnineError(
            f"Intervals cannot be computed here under the model's {kind} "
            "covariance. Use se=False."
        )
    score = weighted(solution.residual, solution.weight)
    undefined = np.zeros(len(bread), bool)
    if kind == "HC1":
        score = score * np.sqrt(solution.n / (solution.n - solution.rank))
    elif kind != "HC0":
        hat = solution.leverage
        if hat is None:
            raise PlotnineError(
                f"{kind} needs exact leverage, which is out of reach when the "
                f"absorbed factors beside the largest have over "
                f"{MAX_EXACT_LEVELS:,} levels. Use vcov='HC1' or cluster=."
            )
        exact = hat == 1
        score = score / np.where(exact, np.inf, 1 - hat) ** (
            0.5 if kind == "HC2" else 1
        )
        # A row of leverage 1 says nothing of its own variance, which
        # matters only to the coefficients that rest on it.
        pull = solution.within[exact] @ solution.bread
        reach = weighted(pull.T**2, take(solution.weight, np.flatnonzero(exact)))
        undefined[:-1] = reach.sum(axis=1) > 1e-10 * solution.bread.diagonal()
    matrix = np.zeros_like(bread)
    for rows in blocks(*solution.within.shape):
        scores = np.column_stack(
            [solution.within[rows] * score[rows, None], score[rows]]
        )
        influence = scores @ bread
        matrix += influence.T @ influence
    matrix[undefined, undefined] = np.nan
    return matrix


def _clustered(
    solution: Solution, bread: Floats, clusters: list[Ints]
) -> tuple[Floats, int]:
    fewest = min(int(codes.max()) + 1 for codes in clusters)
    if fewest < 2:
        raise Unfittable(
            "All rows are in a single cluster, and clustered errors need at "
            "least two. Cluster by another column, or use vcov='HC1'."
        )
    score = weighted(solution.residual, solution.weight)

    def sandwich(codes: Ints) -> Floats:
        codes = codes.astype(np.intp, copy=False)
        sums = [np.bincount(codes, column * score) for column in solution.within.T]
        influence = bread @ np.array([*sums, np.bincount(codes, score)])
        return influence @ influence.T

    matrix = sandwich(clusters[0])
    if len(clusters) == 2:
        matrix += sandwich(clusters[1]) - sandwich(combine_codes(clusters))
        matrix = _positive(matrix, solution)
    effects = solution.effects
    k = solution.n_slopes + (
        effects.rank_outside(clusters) if effects else solution.intercept
    )
    if solution.n <= k:
        raise Unfittable(
            f"There are too few rows for the model: {solution.n} rows for {k} "
            "parameters. Use fewer controls or more rows."
        )
    scale = fewest / (fewest - 1) * (solution.n - 1) / (solution.n - k)
    return matrix * scale, fewest - 1


def _positive(matrix: Floats, solution: Solution) -> Floats:
    """
    Set a two-way covariance's negative eigenvalues to zero, as fixest does:
    among the table's own coefficients, so with the intercept for the mean.
    """
    size = len(matrix) - bool(solution.effects or not solution.intercept)
    spread = np.append(solution.spread, np.sqrt(solution.total_weight))[:size]
    block = matrix[:size, :size]
    values = np.linalg.eigvalsh(block * np.outer(spread, spread))
    if not size or values[0] >= -1e-12 * values[-1]:
        return matrix
    to_table = np.eye(size)
    if size == len(matrix):
        to_table[-1, :-1] = -solution.means
    values, vectors = np.linalg.eigh(to_table @ block @ to_table.T)
    root = np.linalg.solve(to_table, vectors * np.sqrt(values.clip(0)))
    matrix[:size, :size] = root @ root.T
    return matrix
