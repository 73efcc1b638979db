"""Binned means of a partial plot, with intervals under the model's errors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, renumber, take, weighted, weighted_mean
from .covariance import estimate_covariance
from .errors import Unfittable, check_design_size
from .inference import quantile
from .least_squares import solve
from .partials import Partial


@dataclass
class Bins:
    x: Floats
    y: Floats
    margin: Floats
    count: Ints


def quantile_bins(x: Floats, weight: Floats | None, count: int) -> Ints:
    """
    Bins of equal weight, closed on the right, that never split a tie.

    >>> quantile_bins(np.array([1.0, 1, 1, 2, 3, 4]), None, 3).tolist()
    [0, 0, 0, 1, 2, 2]
    """
    order = None if weight is None else np.argsort(x)
    ordered = np.sort(x) if order is None else x[order]
    edges = ordered[np.diff(ordered, append=np.inf) > 0]
    if len(edges) > count:
        mass = (
            np.ones(len(x)) if weight is None else take(weight, order) / weight.mean()
        )
        cuts = np.arange(1, count) / count * (len(x) - 1) + 1e-9
        edges = ordered[np.searchsorted(mass.cumsum() - mass, cuts, side="right") - 1]
    return renumber(np.searchsorted(edges, x))


def binned_means(
    partial: Partial, rows: Ints | None, codes: Ints, level: float | None
) -> Bins:
    """
    Regress y on the bins' dummies and, on a raw x axis, on the controls too:
    that is what lets the bins show the true shape (Cattaneo et al., 2024).
    """
    fit = partial.fit
    x, y, weight = take(partial.x, rows), take(partial.y, rows), take(fit.weight, rows)
    count = np.bincount(codes)
    totals = count if weight is None else np.bincount(codes, weight)
    n_dummies, controls = len(count) - 1, partial.controls or []
    check_design_size(len(y), n_dummies + len(controls), "bins")
    system = np.zeros((len(y), len(controls) + n_dummies + 1), order="F")
    system[:, : len(controls)] = take(fit.design.matrix(controls), rows)
    later = np.flatnonzero(codes)
    system[later, len(controls) + codes[later] - 1] = 1
    system[:, -1] = y
    effects = fit.solution.effects if partial.controls is not None else None
    solution = solve(system, weight, True, effects.subset(rows) if effects else None)
    dummies = list(range(len(controls), len(controls) + n_dummies))
    if solution.is_entangled(dummies):
        raise Unfittable(
            f"The bins of `{partial.term}` cannot be told apart from the controls. "
            "Use fewer bins."
        )

    # Each bin is the mean of y plus its departure from the average bin.
    contrasts = np.zeros((len(count), len(controls) + n_dummies + 1))
    contrasts[:, dummies] = np.eye(len(count))[:, 1:] - solution.means[dummies]
    contrasts[:, -1] = 1
    heights = contrasts @ np.append(solution.coef, weighted_mean(y, weight))
    margin = np.full(len(count), np.nan)
    if level is not None and solution.n > solution.rank:
        covariance = estimate_covariance(solution, fit.errors.subset(rows))
        variance = ((contrasts @ np.nan_to_num(covariance.matrix)) * contrasts).sum(
            axis=1
        )
        margin = quantile(covariance.df, level) * np.sqrt(variance.clip(0))
        if fit.errors.kind != "iid" or fit.errors.clusters:
            margin[count == 1] = np.nan  # one row shows nothing of its variance
    return Bins(
        np.bincount(codes, weighted(x, weight)) / totals, heights, margin, count
    )
