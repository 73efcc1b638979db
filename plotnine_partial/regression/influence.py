"""How much each row matters to a fit."""

from __future__ import annotations

import numpy as np

from .arrays import Floats, Ints, take, weighted
from .fit import Fit


class Influence:
    """
    Deletion diagnostics for some rows of a fit. For a GLM they are one-step:
    those of the last weighted least-squares step.
    """

    def __init__(self, fit: Fit, rows: Ints | None) -> None:
        self.fit = fit
        self.residual = take(fit.residual, rows)
        self.weight = take(fit.weight, rows)
        leverage = fit.solution.leverage
        unknown = np.full(len(self.residual), np.nan)
        self.hat = unknown if leverage is None else take(leverage, rows)

    @property
    def _slack(self) -> Floats:
        return np.where(self.hat < 1, 1 - self.hat, np.nan)

    def _variance(self, leave_out: bool) -> Floats | float:
        solution = self.fit.solution
        if self.fit.errors.dispersion or solution.leverage is None:
            return self.fit.errors.dispersion or np.nan
        squares, df = solution.residual_squares, solution.n - solution.rank
        if not squares or df <= leave_out:
            return np.nan
        if not leave_out:
            return squares / df
        own = weighted(self.residual**2, self.weight) / self._slack
        return np.maximum(squares - own, squares * 1e-16) / (df - 1)

    def student(self) -> Floats:
        root_weight = None if self.weight is None else np.sqrt(self.weight)
        scale = np.sqrt(self._variance(leave_out=True) * self._slack)
        return weighted(self.residual, root_weight) / scale

    def cooks_d(self) -> Floats:
        if self.fit.solution.leverage is None:
            return self.hat
        scale = self.fit.solution.rank * self._variance(leave_out=False)
        squares = weighted(self.residual**2, self.weight)
        return squares * self.hat / (scale * self._slack**2)

    def dfbetas(self, column: int, residualized: Floats) -> Floats:
        scale = np.sqrt(self.fit.solution.bread[column, column] / self._variance(True))
        return weighted(residualized * self.residual, self.weight) * scale / self._slack
