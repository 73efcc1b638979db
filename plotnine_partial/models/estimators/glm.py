"""Generalized linear models, by iteratively reweighted least squares."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...data.arrays import Floats, weighted_mean
from ...data.refusals import Unfittable
from ..fit import Fit, Problem
from ..outcome import Outcome, is_family
from ..solution import Solution
from .absorbed_glm import AbsorbedSteps

MAX_ITERATIONS = 200
_HALVINGS = 40
#: The squared step at which to stop, as a share of the squared residuals
_TOLERANCE = 1e-15
#: A sound GLM's next step moves no row's linear predictor this far
_SEPARATION_STEP = 0.05
_WARM_START_ROWS = 20_000

#: From working residuals and weights, their fitted values: one step
Projection = Callable[[Floats, Floats], Floats]


class GlmFit(Fit):
    LACKS = {
        "shift": "a GLM, whose slope moves even with a control that is unrelated to x. "
        "Use a linear model."
    }

    @cached_property
    def _level(self) -> tuple[float, Floats, Floats]:
        """
        The effects count at their mean under the prior weights, not those of IRLS.
        """
        solution, outcome = self._solution, self.outcome
        if not solution.effects:
            return self._level_of(
                solution, len(self.covariance.matrix) > len(self.coef)
            )
        share = np.ones(len(outcome.y)) if outcome.weight is None else outcome.weight
        share = share / share.sum()
        lever = share / solution.weight
        left = lever[:, None].copy()
        solution.effects.absorb(left)
        beyond = share @ solution.within
        level = share @ (self.fitted - _offset(outcome)) - beyond @ self.coef
        means = share @ self.design.matrix(self.design.columns) - beyond
        moved = replace(solution, level=level, means=means, lever=lever - left[:, 0])
        return self._level_of(moved, False)

    def refit(self, extra: Floats) -> tuple[Floats, Floats]:
        predictor = maximize(self.problem, extra)
        solution, _ = linearize(self.problem, predictor, extra)
        return solution.coef, solution.residual


def fit_glm(problem: Problem) -> Fit:
    return GlmFit(problem, *linearize(problem, maximize(problem)))


def maximize(
    problem: Problem, extra: Floats | None = None, start: Floats | None = None
) -> Floats:
    """
    The linear predictor, offset included, of the highest likelihood.
    """
    outcome = problem.outcome
    outcome.check_support()
    linear = problem.least_squares(extra)
    if problem.effects:
        steps = AbsorbedSteps(linear.within @ linear.root, problem.effects)
        if (predictor := iterate(outcome, steps, start, MAX_ITERATIONS)) is None:
            raise unsound(outcome.name)
        return predictor
    # On an orthonormal basis, the normal equations are as good as a QR.
    basis = np.ones((len(outcome.y), linear.n_slopes + linear.intercept), order="F")
    root = linear.root * np.sqrt(linear.total_weight)
    np.matmul(linear.within, root, out=basis[:, : linear.n_slopes])
    if start is None and (stride := len(basis) // _WARM_START_ROWS) > 2:
        rows = np.arange(0, len(basis), stride)
        few = outcome.subset(rows)
        if (rough := iterate(few, _onto(basis[rows]), None, 20)) is not None:
            coef = np.linalg.lstsq(basis[rows], rough - _offset(few), rcond=None)[0]
            start = basis @ coef + _offset(outcome)
    predictor = None if start is None else iterate(outcome, _onto(basis), start, 8)
    if predictor is None:
        predictor = iterate(outcome, _onto(basis), None, MAX_ITERATIONS)
    if predictor is None:
        raise unsound(outcome.name)
    return predictor


def _onto(basis: Floats) -> Projection:
    def project(residual: Floats, weight: Floats) -> Floats:
        scaled = basis.T * weight
        return (
            basis @ np.linalg.lstsq(scaled @ basis, scaled @ residual, rcond=1e-15)[0]
        )

    return project


def _offset(outcome: Outcome) -> Floats | float:
    return 0.0 if outcome.offset is None else outcome.offset


def iterate(
    outcome: Outcome, project: Projection, start: Floats | None, limit: int
) -> Floats | None:
    """
    A step is halved until the means are possible and the deviance has not risen.
    """
    with np.errstate(all="ignore"):
        predictor = _first_guess(outcome, project) if start is None else start
        state = outcome.working(predictor)
        last = np.inf
        for _ in range(limit):
            mean, residual, weight = state
            if not (outcome.allows(mean) and np.isfinite(weight @ residual)):
                return None
            step = project(residual, weight)
            size = float((weight * step) @ step)
            noise = float((weight * residual) @ residual)
            # The next step will shrink as this one has, or faster.
            coming = size * size / last if size < last < np.inf else size
            if coming <= _TOLERANCE * noise + 1e-26 * (
                (weight * predictor) @ predictor
            ):
                return predictor + step
            # The deviance is costly, and steps that shrink fast do not need it.
            is_safe = size < min(0.01 * noise, 0.25 * last)
            ceiling = np.inf if is_safe else _deviance(outcome, mean) * (1 + 1e-10)
            for _ in range(_HALVINGS):
                state = outcome.working(predictor + step)
                if outcome.allows(state[0]) and (
                    is_safe or _deviance(outcome, state[0]) <= ceiling
                ):
                    break
                step /= 2
            else:
                return None
            predictor, last = predictor + step, size
    return None


def _first_guess(outcome: Outcome, project: Projection) -> Floats:
    """
    The fit to means near the data, moved towards a flat one until it is possible.
    """
    family, offset = outcome.family, _offset(outcome)
    flat = family.predict(
        np.full(len(outcome.y), weighted_mean(outcome.y, outcome.weight))
    )
    if not np.isfinite(flat[0]):
        return flat
    near = family.predict(family.starting_mu(outcome.y))
    _, residual, weight = outcome.working(near)
    guess = None
    if np.isfinite(weight @ (target := near - offset + residual)):
        guess = project(target, weight) + offset
        if outcome.allows(family.fitted(guess)):
            return guess
    if not np.isfinite((weight := outcome.working(flat)[2]).sum()):
        return flat
    flat = project(flat - offset, weight) + offset
    guess = flat if guess is None else guess
    for _ in range(_HALVINGS):
        if outcome.allows(family.fitted(guess)):
            break
        guess = (guess + flat) / 2
    return guess


def _deviance(outcome: Outcome, mean: Floats) -> float:
    weight = 1.0 if outcome.weight is None else outcome.weight
    return float(outcome.family.deviance(outcome.y, mean, weight))


def linearize(
    problem: Problem, predictor: Floats, extra: Floats | None = None
) -> tuple[Solution, Floats]:
    """
    Take one more step, and return it with the working response. At a maximum it
    stays put; under separation it runs on, however flat the likelihood is.
    """
    from statsmodels.genmod.families import links

    outcome, names = problem.outcome, problem.design.names
    with np.errstate(all="ignore"):
        mean, residual, weight = outcome.working(predictor)
    if not (outcome.allows(mean) and np.isfinite(weight @ residual) and weight.any()):
        raise unsound(outcome.name)
    working = predictor + residual
    solution = problem.solve(problem.system(working, extra), weight)
    has_units = isinstance(outcome.family.link, links.Power)
    limit = _SEPARATION_STEP * (np.ptp(working) if has_units else 1)
    step = abs(residual - solution.residual).max()
    if step > limit or _rests_on_certainties(problem, mean):
        reach = abs(solution.coef * np.ptp(solution.within, axis=0))[: len(names)]
        raise unsound(outcome.name, names[reach.argmax()] if names else None)
    return solution, working


def _rests_on_certainties(problem: Problem, mean: Floats) -> bool:
    """
    Whether some coefficient is set only by rows whose outcome is fitted as
    certain. IRLS then stands still because its arithmetic has saturated.
    """
    outcome = problem.outcome
    if not is_family(outcome.family, "Binomial", "Poisson", "NegativeBinomial"):
        return False
    unit = 1 if outcome.is_binomial else outcome.y.mean()
    uncertain = outcome.family.variance(mean) > 1e-9 * unit
    if uncertain.all() or not uncertain.any():
        return not uncertain.any()
    plain = replace(problem, effects=None)  # whose levels cannot have zero weight

    def rank(weight: Floats | None) -> int:
        return plain.solve(plain.system(outcome.y), weight).n_slopes

    return rank(uncertain.astype(float)) < rank(None)


def unsound(response: str, culprit: str | None = None) -> Unfittable:
    cause = f"`{culprit}` predicts" if culprit else "the terms predict"
    return Unfittable(
        f"The GLM for `{response}` did not converge to finite estimates. This "
        f"is usually separation: {cause} some outcomes perfectly. Drop or "
        "merge that term or those rows, or check the family and link."
    )
