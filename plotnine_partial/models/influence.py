"""How much each row matters to a fit."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..data.arrays import Floats
from .outcome import Outcome
from .solution import Solution


class Influence:
    """
    Deletion diagnostics, as R has them. For a GLM they are one-step, and under
    frequency weights they are those of one copy of a row.
    """

    def __init__(self, solution: Solution, outcome: Outcome, predictor: Floats) -> None:
        assert solution.leverage is not None
        self._solution, self._outcome, self._predictor = solution, outcome, predictor
        self.hat = solution.leverage
        self._dfbetas: dict[int, Floats] = {}
        self._slack = np.where(self.hat < 1, 1 - self.hat, np.nan)
        self._copies = 1 if solution.copies is None else solution.copies
        weight = 1 if solution.weight is None else solution.weight
        self._root_weight = np.sqrt(weight / self._copies)
        self._pearson = self._root_weight * solution.residual

    @cached_property
    def _deviance(self) -> Floats:
        outcome = self._outcome
        if outcome.family is None:
            return self._pearson
        weight = (1 if outcome.weight is None else outcome.weight) / self._copies
        mean = outcome.family.fitted(self._predictor)
        return outcome.family.resid_dev(outcome.y, mean, weight)

    @cached_property
    def _sigma_without_row(self) -> Floats | float:
        solution = self._solution
        squares = solution.residual_squares
        if self._outcome.family is not None:
            squares = (self._copies * self._deviance**2).sum()
        if not squares or (df := solution.n - solution.rank - 1) <= 0:
            return np.nan
        own = self._deviance**2 / self._slack
        return np.sqrt(np.maximum(squares - own, squares * 1e-16) / df)

    @cached_property
    def student(self) -> Floats:
        squares = self._deviance**2 + self.hat * self._pearson**2 / self._slack
        dispersion = self._solution.dispersion
        sigma = np.sqrt(dispersion) if dispersion else self._sigma_without_row
        # Under a falling link, the working residual has the other sign.
        return np.sign(self._deviance) * np.sqrt(squares) / sigma

    @cached_property
    def cooks_d(self) -> Floats:
        solution = self._solution
        variance = solution.dispersion or (
            solution.residual_squares / (solution.n - solution.rank) or np.nan
        )
        return self._pearson**2 * self.hat / (solution.rank * variance * self._slack**2)

    def dfbetas(self, column: int) -> Floats:
        if column not in self._dfbetas:
            solution = self._solution
            pull = solution.residualized(column) * self._root_weight * self._deviance
            scale = np.sqrt(solution.bread[column, column]) / self._sigma_without_row
            self._dfbetas = {column: pull * scale / self._slack}
        return self._dfbetas[column]
