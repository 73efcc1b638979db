"""The means of bins, with errors of the model's kind."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Floats, Ints, weighted
from ..data.refusals import Unfittable, check_design_size
from .covariances.vcov import Covariance, Scores, Vcov
from .effects import Effects
from .least_squares import solve
from .outcome import Outcome
from .pooled import PooledScores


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
    spent = size + controls.shape[1] + (sum(effects.sizes) if effects else 0)
    # With too few rows to estimate them again, the controls keep the model's slopes.
    if size < spent < len(codes):
        scores, contrasts, heights = _with_controls(points, codes, controls, effects)
    else:
        heights = np.bincount(codes, weighted(points.y, points.weight)) / totals
        contrasts = np.eye(size)
        scores = PooledScores(
            codes, totals, contrasts, np.ones(size), size, points.y - heights[codes],
            points.weight, points.copies, points.dispersion,
        )  # fmt: skip
    if vcov is None or vcov.n_clusters == 1 or scores.n <= scores.rank:
        return BinMeans(heights, None)
    covariance = vcov.estimate(scores)
    matrix = contrasts @ np.nan_to_num(covariance.matrix) @ contrasts.T
    if not vcov.pools_rows:  # one row shows nothing of its variance
        lone = np.bincount(codes, points.copies) == 1
        matrix[lone, lone] = np.nan
    return BinMeans(heights, Covariance(matrix, covariance.df))


def _with_controls(
    points: Outcome, codes: Ints, controls: Floats, effects: Effects | None
) -> tuple[Scores, Floats, Floats]:
    """
    Estimating the controls beside the bins is what lets the bins show the true
    shape (Cattaneo et al., 2024). A control that the bins determine is dropped.
    """
    n_dummies = int(codes.max())
    width = n_dummies + controls.shape[1]
    check_design_size(len(codes), width, "bins")
    system = np.zeros((len(codes), width + 1), order="F")
    later = np.flatnonzero(codes)
    system[later, codes[later] - 1] = 1
    system[:, n_dummies:-1], system[:, -1] = controls, points.y
    solution = solve(system, points.weight, True, effects)
    solution.copies, solution.dispersion = points.copies, points.dispersion
    if not all(map(solution.is_kept, range(n_dummies))):
        raise Unfittable(
            "The bins cannot be told apart from the fixed effects. Use fewer bins."
        )
    # Each bin is the mean of y plus its departure from the average bin.
    contrasts = np.zeros((n_dummies + 1, width + 1))
    contrasts[:, :n_dummies] = np.eye(n_dummies + 1)[:, 1:] - solution.means[:n_dummies]
    contrasts[:, -1] = 1
    return solution, contrasts, contrasts @ np.append(solution.coef, solution.level)
