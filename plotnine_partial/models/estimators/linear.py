"""Least squares."""

from __future__ import annotations

import numpy as np

from ..fit import Fit, Problem
from ..least_squares import solve_again
from ..solution import Solution


def fit_linear(problem: Problem) -> Fit:
    return Fit(problem, problem.least_squares(), problem.outcome.y)


class SharedDecomposition:
    """
    Fits models that differ only in their response.
    """

    def __init__(self) -> None:
        self._last: tuple[Problem, Solution] | None = None

    def __call__(self, problem: Problem) -> Fit:
        if self._last is None or not np.array_equal(self._last[0].rows, problem.rows):
            self._last = problem, problem.least_squares()
            return Fit(*self._last, problem.outcome.y)
        first, solved = self._last
        problem.check_varies()
        outcome = problem.outcome
        response = outcome.y - (0 if outcome.offset is None else outcome.offset)
        net = first.net(response[:, None], first.outcome.weight)
        return Fit(problem, solve_again(solved, net), outcome.y)
