"""Least squares."""

from __future__ import annotations

from ..fit import Fit, Problem


def fit_linear(problem: Problem) -> Fit:
    return Fit(problem, problem.least_squares(), problem.outcome.y)
