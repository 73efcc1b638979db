"""The one kind of fit that every source of a model becomes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints
from .covariance import Covariance, ErrorModel
from .design import Design
from .effects import Effects
from .errors import Unfittable
from .glm import Outcome, fixed_dispersion, linear_predictor, unsound
from .least_squares import Solution, solve

#: A sound GLM's next IRLS step moves no row's linear predictor this far
_SEPARATION_STEP = 0.05


@dataclass
class Fit:
    design: Design
    outcome: Outcome
    solution: Solution
    errors: ErrorModel
    covariance: Covariance
    #: The sample's positions in the plot's data
    rows: Ints
    #: The response on the link scale: fitted value plus residual
    working_response: Floats

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def coef(self) -> Floats:
        return self.solution.coef

    @property
    def residual(self) -> Floats:
        return self.solution.residual

    @property
    def weight(self) -> Floats | None:
        return self.solution.weight

    @cached_property
    def fitted(self) -> Floats:
        return self.working_response - self.residual


def system_of(design: Design, extra: Floats | None = None) -> Floats:
    """
    The design's columns, any extra ones, and a last one left for the response.
    """
    width = len(design.names)
    n_extra = 0 if extra is None else extra.shape[1]
    system = design.matrix(design.columns, n_extra + 1)
    if extra is not None:
        system[:, width:-1] = extra
    return system


def estimate(
    design: Design,
    outcome: Outcome,
    effects: Effects | None,
    extra: Floats | None = None,
) -> tuple[Solution, Floats]:
    """
    Fit the model. Returns its solution and its working response.
    """
    _check_varies(outcome)
    system = system_of(design, extra)
    system[:, -1] = outcome.y
    if outcome.offset is not None:
        system[:, -1] -= outcome.offset
    linear = solve(system, outcome.weight, design.intercept, effects)
    _check_rows(linear)
    if outcome.family is None:
        return linear, outcome.y
    # An orthonormal basis spares statsmodels any trouble with scale or rank.
    basis = linear.within @ (linear.root * np.sqrt(linear.total_weight))
    if design.intercept:
        basis = np.column_stack([np.ones(len(basis)), basis])
    predictor = linear_predictor(basis, outcome)
    return linearize(design, outcome, predictor, extra)


def linearize(
    design: Design,
    outcome: Outcome,
    predictor: Floats,
    extra: Floats | None = None,
) -> tuple[Solution, Floats]:
    """
    Take one more IRLS step. At a maximum it stays put; under separation it
    runs on, however flat the likelihood has become.
    """
    with np.errstate(all="ignore"):
        residual, weight = outcome.working(predictor)
    if not (np.isfinite(residual).all() and np.isfinite(weight).all() and weight.any()):
        raise unsound(outcome.name)
    working = predictor + residual
    system = system_of(design, extra)
    system[:, -1] = working - (0 if outcome.offset is None else outcome.offset)
    solution = solve(system, weight, design.intercept)
    step = abs(residual - solution.residual).max()
    unit = 1 if outcome.link else np.ptp(working)
    if step > _SEPARATION_STEP * unit or _rests_on_certainties(
        design, outcome, predictor
    ):
        reach = abs(solution.coef * np.ptp(solution.within, axis=0))[
            : len(design.names)
        ]
        raise unsound(
            outcome.name, design.names[reach.argmax()] if len(reach) else None
        )
    return solution, working


def _rests_on_certainties(design: Design, outcome: Outcome, predictor: Floats) -> bool:
    """
    Whether some coefficient is set only by rows whose outcome is fitted as
    certain. IRLS then stands still because its arithmetic has saturated.
    """
    if not fixed_dispersion(outcome.family):
        return False
    with np.errstate(over="ignore"):
        uncertain = outcome.family.variance(outcome.family.fitted(predictor)) > 1e-9
    if uncertain.all() or not uncertain.any():
        return not uncertain.any()

    def rank(weight: Floats | None) -> int:
        system = system_of(design)
        system[:, -1] = 0
        return solve(system, weight, design.intercept).n_slopes

    return rank(uncertain.astype(float)) < rank(None)


def _check_varies(outcome: Outcome) -> None:
    if len(outcome.y) > 1 and np.ptp(outcome.y) == 0:
        raise Unfittable(
            f"The response `{outcome.name}` is constant, so there is nothing to "
            "explain. Choose another y, or other rows."
        )


def _check_rows(solution: Solution) -> None:
    most = solution.n_slopes + (sum(solution.effects.sizes) if solution.effects else 1)
    # The exact rank of the effects is costly, and seldom needed for this.
    if solution.n <= most and solution.n <= solution.rank:
        needed = max(solution.rank, len(solution.coef) + solution.intercept)
        raise Unfittable(
            f"There are too few rows for the model: {solution.n} complete rows "
            f"for {needed} parameters. Use fewer controls or more rows."
        )
