"""The negative binomial with its shape estimated, as R's glm.nb."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data.arrays import Floats
from ..fit import Fit, Problem
from ..outcome import Outcome
from .glm import GlmFit, linearize, maximize, unsound

_MOST_ROUNDS = 60
#: The shape's range. At the top, the model is Poisson to eight digits.
_LOG_SHAPES = (-12.0, 18.0)


def fit_negative_binomial(problem: Problem) -> Fit:
    from statsmodels.genmod.families import NegativeBinomial

    log_shape, predictor = _LOG_SHAPES[1], None
    for _ in range(_MOST_ROUNDS):
        outcome = replace(
            problem.outcome, family=NegativeBinomial(alpha=np.exp(-log_shape))
        )
        problem = replace(problem, outcome=outcome)
        predictor = maximize(problem, start=predictor)
        mean = np.exp(predictor)
        last, log_shape = log_shape, _best_log_shape(outcome, mean)
        # Near a Poisson the shape is hardly determined, and hardly matters.
        before, after = 1 + mean.max() * np.exp([-last, -log_shape])
        if abs(after / before - 1) < 1e-7:
            return GlmFit(problem, *linearize(problem, predictor))
    raise unsound(outcome.name)


def _best_log_shape(outcome: Outcome, mean: Floats) -> float:
    from scipy import optimize, special

    y = outcome.y
    weight = np.ones(len(y)) if outcome.weight is None else outcome.weight
    counts, codes = np.unique(y, return_inverse=True)
    totals = np.bincount(codes, weight)

    def slope(log_shape: float) -> float:
        shape = np.exp(log_shape)
        of_counts = totals @ (special.digamma(counts + shape) - special.digamma(shape))
        return of_counts + weight @ (
            (mean - y) / (mean + shape) - np.log1p(mean / shape)
        )

    # Beyond this the slope is rounding error, and the variance that of a Poisson.
    highest = min(np.log(1e4 * mean.max()), _LOG_SHAPES[1])
    if slope(highest) >= 0:
        return _LOG_SHAPES[1]
    return float(optimize.brentq(slope, _LOG_SHAPES[0], highest, xtol=1e-10))
