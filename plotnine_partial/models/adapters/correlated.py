"""A result whose errors are correlated between rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...data.arrays import Floats
from ..estimators.whitened import WhitenedFit, solve_whitened
from ..estimators.whitening import Operator
from ..fit import Fit, Problem
from .reported import Reported


@dataclass(kw_only=True)
class Correlated(Reported):
    #: Leaves the rows uncorrelated, with variances inverse to their weights
    whiten: Operator
    kind: type[WhitenedFit] = WhitenedFit

    UNUSABLE = "with zero weight or used only as lags"

    def residual_and_weight(self) -> tuple[Floats, Floats | None]:
        outcome, predictor = self.outcome, self.linear_predictor()
        if outcome.family is None:
            return outcome.y - predictor, outcome.weight
        return outcome.working(predictor)[1:]

    def shown_residual(self, residual: Floats) -> Floats:
        return residual

    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        design, (residual, weight) = self.design, self.residual_and_weight()
        system = np.column_stack(
            [
                design.held[:, design.slopes],
                design.held @ self.coef + residual,
                np.ones(len(residual)),
            ]
        )
        # Taking out a row keeps the digits of a column far from zero.
        origin = system[0, :-1] * design.intercept
        system[:, :-1] -= origin
        system = pick(self.whiten(system))
        constant = system[:, -1] if design.intercept else None
        return self.as_fit(
            self.kind,
            problem,
            solve_whitened(system[:, :-1], constant, origin, pick(weight)),
            pick(self.linear_predictor() + residual),
            row_residual=pick(self.shown_residual(residual)),
        )
