"""A result of two-stage least squares, whichever library fitted it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...data.held_design import HeldDesign
from ..estimators.instrumental import InstrumentalFit, two_stages
from ..fit import Fit, Instruments, Problem
from .reported import Reported


@dataclass(kw_only=True)
class ReportedInstrumental(Reported):
    #: The exogenous terms and the instruments
    first_stage: HeldDesign

    def instruments(self, pick: Callable[[Any], Any]) -> Instruments:
        rows = pick(np.arange(self.first_stage.n_rows))
        return Instruments.between(self.first_stage.in_rows(rows), self.design)

    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        problem = replace(problem, instruments=self.instruments(pick))
        solution, stages, net = two_stages(problem)
        y = problem.outcome.y
        return self.as_fit(
            InstrumentalFit, problem, solution, y, first_stages=stages, net=net
        )
