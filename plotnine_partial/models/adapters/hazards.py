"""A Cox result, from any library."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ...data.arrays import weighted, weighted_mean
from ..estimators.cox import CoxFit, FollowUp
from ..fit import Fit, Problem
from .reported import Reported

#: At a finite maximum, one more step moves no row's log hazard this far
_RUNAWAY_STEP = 0.05


@dataclass(kw_only=True)
class Hazards(Reported):
    follow_up: FollowUp
    strata_name: str = "strata"

    UNUSABLE = "with zero weight or at risk at no event"

    def __post_init__(self) -> None:
        follow_up, weight = self.follow_up, self.outcome.weight
        if not (follow_up.event.any() and np.isfinite(self.coef).all()):
            raise PlotnineError(
                "The Cox result has no estimates: its data has no events, or the "
                "fit failed. Check the event column, and drop collinear terms."
            )
        # The baseline hazard does the work of an intercept in each stratum.
        self.design.intercept = True
        if follow_up.strata is not None:
            self.effects = {self.strata_name: follow_up.strata}
        predictor = self.linear_predictor()
        self.predictor = predictor - weighted_mean(predictor, weight)
        self.expected = follow_up.expected_events(predictor, weight)
        if not (exposed := self.expected > 0).all():
            self.outcome = replace(
                self.outcome, weight=weighted(exposed.astype(float), weight)
            )

    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        expected = pick(self.expected)
        residual = pick(self.follow_up.event) / expected - 1
        working = pick(self.predictor) + residual
        weight = weighted(expected, problem.outcome.weight)
        solution = problem.solve(problem.system(working), weight)
        fit = self.as_fit(CoxFit, problem, solution, working)
        step = solution.within @ (solution.coef - fit.coef)
        if abs(step).max() > _RUNAWAY_STEP:
            raise PlotnineError(
                "The Cox fit did not converge to finite estimates. Usually a term "
                "orders the events perfectly, as a level with no events does. Drop "
                "or merge it."
            )
        return fit
