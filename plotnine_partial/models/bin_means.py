"""The means of bins, with errors of the model's kind."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.arrays import Floats, Ints, weighted
from ..data.refusals import Unfittable, check_design_size
from .covariances.vcov import Covariance, Scores, Vcov
from .effects import Effects
from .least_squares import solve
from .outcome import Outcome
from .pooled import PooledScores
from .solution import Solution


@dataclass(frozen=True)
class BinMeans:
    heights: Floats
    #: Of the heights; none if it was not asked for, or the rows cannot tell it
    covariance: Covariance | None


def bin_means(
    points: Outcome,
    codes: Ints,
    controls: Floats,
    effects: Effects | None,
    vcov: Vcov | None,
) -> BinMeans:
    totals = np.bincount(codes, points.weight).astype(float)
    size = len(totals)
    scores: Scores
    if are_joint(size, controls.shape[1], effects, len(codes)):
        system = joint_system(codes, size, controls, points.y)
        scores = solution = solve(system, points.weight, True, effects)
        solution.copies, solution.dispersion = points.copies, points.dispersion
        contrasts, heights = joint_heights(solution, size)
    else:
        heights = np.bincount(codes, weighted(points.y, points.weight)) / totals
        contrasts = np.eye(size)
        scores = PooledScores(
            codes, totals, contrasts, np.ones(size), size, points.y - heights[codes],
            points.weight, points.copies, points.dispersion,
        )  # fmt: skip
    if vcov is None or vcov.n_clusters == 1 or scores.n <= scores.rank:
        return BinMeans(heights, None)
    counts = np.bincount(codes, points.copies)
    return with_errors(heights, contrasts, vcov.estimate(scores), counts, vcov)


def with_errors(
    heights: Floats, contrasts: Floats, covariance: Covariance, counts: Any, vcov: Vcov
) -> BinMeans:
    matrix = contrasts @ np.nan_to_num(covariance.matrix) @ contrasts.T
    if not vcov.pools_rows:  # one row shows nothing of its variance
        matrix[counts == 1, counts == 1] = np.nan
    return BinMeans(heights, Covariance(matrix, covariance.df))


def are_joint(
    n_bins: int, n_controls: int, effects: Effects | None, n_rows: int
) -> bool:
    """
    With too few rows to estimate them again, the controls keep the model's slopes.
    """
    return (
        n_bins < n_bins + n_controls + (sum(effects.sizes) if effects else 0) < n_rows
    )


def joint_system(codes: Ints, n_bins: int, controls: Floats, y: Floats) -> Floats:
    """
    Estimating the controls beside the bins is what lets the bins show the true
    shape (Cattaneo et al., 2024). A control that the bins determine is dropped.
    """
    width = n_bins - 1 + controls.shape[1]
    check_design_size(len(codes), width, "bins")
    system = np.zeros((len(codes), width + 1), order="F")
    later = np.flatnonzero(codes)
    system[later, codes[later] - 1] = 1
    system[:, n_bins - 1 : -1], system[:, -1] = controls, y
    return system


def joint_heights(solution: Solution, n_bins: int) -> tuple[Floats, Floats]:
    """
    The contrasts that give the bins' heights, and those heights.
    """
    n_dummies = n_bins - 1
    if not all(map(solution.is_kept, range(n_dummies))):
        raise Unfittable(
            "The bins cannot be told apart from the fixed effects. Use fewer bins."
        )
    # Each bin is the mean of y plus its departure from the average bin.
    contrasts = np.zeros((n_bins, len(solution.coef) + 1))
    contrasts[:, :n_dummies] = np.eye(n_bins)[:, 1:] - solution.means[:n_dummies]
    contrasts[:, -1] = 1
    return contrasts, contrasts @ np.append(solution.coef, solution.level)
