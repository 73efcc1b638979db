"""Two-stage least squares."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...data.arrays import Floats
from ...data.refusals import Unfittable, listing
from ..covariances.vcov import Covariance
from ..fit import Fit, Problem
from ..identification import check_rows
from ..least_squares import Net, solve_net
from ..outcome import Outcome
from ..solution import Solution

_NO_REFIT = "an IV model, whose larger model would need more instruments. Remove it."


@dataclass(eq=False)
class InstrumentalFit(Fit):
    """
    Its points are those of the second stage. Its residuals and errors are the
    structural ones, which use the endogenous terms as they are.
    """

    #: By endogenous column
    first_stages: dict[int, Solution] = field(default_factory=dict)
    #: The first stages' design and, last, the response, net of the effects
    net: Net | None = None

    LACKS = {
        "influence": "an IV model. Rank by `residual`.",
        "refit": _NO_REFIT,
        "shift": "an IV model, as the parts would not add up. Compare its panels.",
    }

    @cached_property
    def residual(self) -> Floats:
        unexplained = (s.residual * self.coef[c] for c, s in self.first_stages.items())
        return self._solution.residual - sum(unexplained)

    @cached_property
    def _scores(self) -> Solution:
        return replace(self._solution, residual=self.residual)

    def is_instrumented(self, column: int) -> bool:
        return column in self.first_stages

    def check_residuals(self, name: str, columns: list[int]) -> None:
        if self.first_stages.keys() & set(columns):
            raise Unfittable(
                f"`{name}` is endogenous: an IV model's residuals are correlated with "
                "it, so they do not scatter about its line. Use geom_added_variable()."
            )

    def statistics(self, columns: list[int]) -> dict[str, float]:
        if len(columns) != 1 or columns[0] not in self.first_stages:
            return {}
        if not self.vcov.serves_points:
            return {"first_stage_f": np.nan}
        assert self.problem.instruments is not None
        stage = self.stage(columns[0])
        test = stage.test(stage.estimable(self.problem.instruments.excluded))
        return {
            "first_stage_f": test.statistic / (test.size if np.isinf(test.df) else 1)
        }

    def stage(self, column: int | None) -> Fit:
        """
        The first stage of an endogenous column, or else the reduced form.
        """
        problem, outcome = self.problem, self.outcome
        assert problem.instruments is not None
        assert self.net is not None
        if not self.vcov.serves_points:
            raise Unfittable(
                f"The stages have no errors under the model's {self.vcov.name} "
                "covariance, which covers its second stage alone. Use robust or "
                "clustered errors."
            )
        if column is None:
            solution = problem.solved(solve_net(self.net.columns(slice(None))))
        else:
            solution, x = self.first_stages[column], self.design.matrix([column])[:, 0]
            outcome = Outcome(
                self.design.names[column], x, outcome.weight, copies=outcome.copies
            )
        errors = self.vcov.estimate(solution)
        if np.isinf(self.covariance.df):
            errors = Covariance(errors.matrix, np.inf)
        stage = replace(problem, design=problem.instruments.design, outcome=outcome)
        return Fit(stage, solution, outcome.y, errors)


def two_stages(problem: Problem) -> tuple[Solution, dict[int, Solution], Net]:
    """
    Every column is absorbed once, for all the stages.
    """
    instruments, design = problem.instruments, problem.design
    assert instruments is not None
    first, endogenous = instruments.design, instruments.endogenous
    width = len(first.names)
    problem.check_varies()
    net = problem.net(
        replace(problem, design=first).system(
            problem.outcome.y, design.matrix(endogenous)
        ),
        problem.outcome.weight,
    )
    places = {column: width + number for number, column in enumerate(endogenous)}
    stages = {
        column: problem.solved(solve_net(net.columns([*range(width), place])))
        for column, place in places.items()
    }
    order = [places.get(c) or first.names.index(n) for c, n in enumerate(design.names)]
    second = net.columns([*order, -1])
    for column, stage in stages.items():
        check_rows(stage)
        second.matrix[:, column] -= stage.residual
    solution = problem.solved(solve_net(second))
    if lost := [design.names[c] for c in endogenous if solution.is_entangled([c])]:
        raise Unfittable(
            f"The instruments do not identify {listing(lost)}: net of the controls and "
            "effects, there must be one for each endogenous column, and each must move "
            "it. Add instruments, or drop controls that determine them."
        )
    return solution, stages, net.columns([*range(width), -1])


def fit_instrumental(problem: Problem) -> Fit:
    solution, stages, net = two_stages(problem)
    return InstrumentalFit(problem, solution, problem.outcome.y, None, stages, net)
