"""Errors that are correlated within one or two sets of clusters."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...data.arrays import Floats, Ints, combine_codes, renumber, take
from ...data.refusals import Unfittable
from .vcov import Covariance, Scores, Vcov


class Clustered(Vcov):
    name = "clustered"

    def __init__(self, clusters: Sequence[Ints]) -> None:
        self._codes = clusters

    @cached_property
    def clusters(self) -> list[Ints]:
        return [renumber(codes) for codes in self._codes]

    @cached_property
    def n_clusters(self) -> int:  # type: ignore[override]
        return min(int(codes.max()) + 1 for codes in self.clusters)

    def subset(self, rows: Ints | None) -> Vcov:
        return self if rows is None else Clustered([take(c, rows) for c in self._codes])

    def estimate(self, scores: Scores) -> Covariance:
        first, *second = self.clusters
        rank = scores.rank_outside(self.clusters)
        scale = small_sample_factor(self.n_clusters, scores.n, rank)
        score = scores.score
        matrix = scores.sandwich(score, first)
        if second:
            matrix += scores.sandwich(score, second[0])
            matrix -= scores.sandwich(score, combine_codes(self.clusters))
            matrix = positive(matrix, scores.unit_covariance, scores.to_table())
        return scores.covariance(matrix * scale, self.n_clusters - 1)


def small_sample_factor(n_clusters: int, n: int, rank: float) -> float:
    if n_clusters < 2:
        raise Unfittable(
            "All rows are in a single cluster, and clustered errors need at "
            "least two. Cluster by another column, or use vcov='HC1'."
        )
    if n <= rank:
        raise Unfittable(
            f"There are too few rows for the model: {n} rows for {rank:.0f} "
            "parameters. Use fewer controls or more rows."
        )
    return n_clusters / (n_clusters - 1) * (n - 1) / (n - rank)


def positive(matrix: Floats, unit_covariance: Floats, to_table: Floats) -> Floats:
    """
    Set a two-way covariance's negative eigenvalues to zero, as fixest does:
    among the table's own coefficients.
    """
    size = len(to_table)
    block, units = matrix[:size, :size], np.sqrt(unit_covariance.diagonal()[:size])
    units = np.where(units > 0, units, 1)
    values = np.linalg.eigvalsh(block / np.outer(units, units))
    if not size or values[0] >= -1e-12 * values[-1]:
        return matrix
    values, vectors = np.linalg.eigh(to_table @ block @ to_table.T)
    root = np.linalg.solve(to_table, vectors * np.sqrt(values.clip(0)))
    matrix[:size, :size] = root @ root.T
    return matrix
