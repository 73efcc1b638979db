"""The questions that every fitted model answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from ..data.arrays import Floats, Ints, weighted_mean
from ..data.basis import basis
from ..data.design import Design, Term
from ..data.refusals import Unfittable
from ..data.variables import Variables
from . import identification
from .bin_means import BinMeans, bin_means
from .covariances.vcov import Covariance, Vcov
from .effects import Effects
from .inference import Test, quadratic_form, wald_test
from .influence import Influence
from .least_squares import Net, net_of, solve_net
from .outcome import Outcome
from .solution import Solution


@dataclass(frozen=True)
class Instruments:
    #: The exogenous terms and the instruments
    design: Design
    #: The instruments' columns there, and the endogenous ones in the model's design
    excluded: list[int]
    endogenous: list[int]

    @classmethod
    def between(cls, first: Design, second: Design) -> Instruments:
        def only(design: Design, other: Design) -> list[int]:
            return [c for c, name in enumerate(design.names) if name not in other.names]

        return cls(first, only(first, second), only(second, first))


@dataclass(frozen=True)
class Problem:
    """
    What an estimator is given: a model on one sample.
    """

    design: Design
    outcome: Outcome
    effects: Effects | None
    vcov: Vcov
    #: The sample's positions in the plot's data, in order
    rows: Ints
    instruments: Instruments | None = None

    def system(self, response: Floats, extra: Floats | None = None) -> Floats:
        """
        The design's columns, any extra ones, and the response less the offset.
        """
        n_extra = 0 if extra is None else extra.shape[1]
        system = self.design.matrix(self.design.columns, spare=n_extra + 1)
        if extra is not None:
            system[:, -1 - n_extra : -1] = extra
        system[:, -1] = response
        if self.outcome.offset is not None:
            system[:, -1] -= self.outcome.offset
        return system

    def net(self, system: Floats, weight: Floats | None) -> Net:
        effects = self.effects
        if effects and weight is not effects.weight:
            effects = effects.reweighted(weight)
        return net_of(system, weight, self.design.intercept, effects)

    def solved(self, solution: Solution) -> Solution:
        solution.copies, solution.dispersion = (
            self.outcome.copies,
            self.outcome.dispersion,
        )
        return solution

    def solve(self, system: Floats, weight: Floats | None) -> Solution:
        return self.solved(solve_net(self.net(system, weight)))

    def check_varies(self) -> None:
        if len(self.outcome.y) > 1 and np.ptp(self.outcome.y) == 0:
            raise Unfittable(
                f"The response `{self.outcome.name}` is constant, so there is nothing "
                "to explain. Choose another y, or other rows."
            )

    def least_squares(self, extra: Floats | None = None) -> Solution:
        """
        The linear fit, which also shows whether there is anything to fit.
        """
        self.check_varies()
        solution = self.solve(self.system(self.outcome.y, extra), self.outcome.weight)
        identification.check_rows(solution)
        return solution


@dataclass(frozen=True)
class Points:
    """
    Rows whose weighted slope through the origin is a coefficient.
    """

    x: Floats
    y: Floats


@dataclass(eq=False)
class Fit:
    """
    An estimator restated as the weighted least squares that has its coefficients.
    One that needs more overrides the answers that differ.
    """

    problem: Problem
    _solution: Solution
    #: The response on the link scale: fitted value plus residual
    working_response: Floats
    #: What another library reported, which then stands in place of our own
    reported: Covariance | None = None

    #: For what it cannot give ("influence", "refit" and so on), the reason
    LACKS: ClassVar[dict[str, str]] = {}

    def __post_init__(self) -> None:
        problem = self.problem
        self.design, self.outcome = problem.design, problem.outcome
        self.rows, self.vcov = problem.rows, problem.vcov
        self.effect_names = problem.effects.names if problem.effects else []
        self.coef, self.n = self._solution.coef, self._solution.n
        self.covariance = self.reported or self.vcov.of_model(self.design, self._scores)

    @property
    def _scores(self) -> Solution:
        """
        What the errors are estimated from.
        """
        return self._solution

    @property
    def net_of(self) -> list[str]:
        """
        What the points are net of, beside the design's other terms.
        """
        return self.effect_names

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.design)

    @property
    def residual(self) -> Floats:
        """
        What a partial residual adds to its component.
        """
        return self._solution.residual

    @property
    def weight(self) -> Floats | None:
        """
        How much each point counts.
        """
        return self._solution.weight

    @cached_property
    def fitted(self) -> Floats:
        return self.working_response - self.residual

    def dropped_from(self, n_rows: int) -> int:
        return n_rows - len(self.rows)

    def mean(self, values: Floats) -> Floats:
        return weighted_mean(values, self.outcome.weight)

    def basis(self, term: Term, at: pd.DataFrame) -> Floats:
        return basis(self.variables, term, at)

    def contrast(self, rows: Floats, columns: Sequence[int]) -> tuple[Floats, Floats]:
        """
        `L b` and its standard error, where `rows` is L in these columns.
        """
        return _combined(rows, self.coef, self.covariance.matrix, list(columns))

    def predict(self, rows: Floats) -> tuple[Floats, Floats]:
        """
        The predictor, less the offset, at rows of the design, and its standard
        error. Absorbed effects count at their mean.
        """
        level, origin, matrix = self._level
        rows = np.column_stack([rows - origin, np.ones(len(rows))])
        return _combined(rows, np.append(self.coef, level), matrix, slice(None))

    @cached_property
    def _level(self) -> tuple[float, Floats, Floats]:
        """
        The predictor at some row, that row, and its covariance with the slopes.
        """
        return self._level_of(
            self._scores, len(self.covariance.matrix) > len(self.coef)
        )

    def _level_of(
        self, solution: Solution, is_known: bool
    ) -> tuple[float, Floats, Floats]:
        size = len(self.coef)
        matrix = self.covariance.matrix
        if not is_known:  # as where the report has no intercept
            own = self.vcov.estimate(solution).matrix
            matrix = np.block([[matrix[:size, :size], own[:-1, -1:]], [own[-1:]]])
        return solution.level, solution.means, matrix

    def test(self, columns: Sequence[int]) -> Test:
        """
        Whether all of these coefficients are zero.
        """
        return self.test_contrasts(np.eye(len(columns)), columns)

    def test_contrasts(self, rows: Floats, columns: Sequence[int]) -> Test:
        block, estimates = np.ix_(columns, columns), rows @ self.coef[list(columns)]
        explained = quadratic_form(
            estimates, rows @ self._solution.bread[block] @ rows.T
        )
        total = explained + self._solution.residual_squares
        return wald_test(
            estimates,
            rows @ self.covariance.matrix[block] @ rows.T,
            self.covariance.df,
            explained / total if total else np.nan,
        )

    def residualized(self, column: int) -> Floats:
        """
        One column net of the other terms.
        """
        return self._solution.residualized(column)

    def points(self, column: int) -> Points:
        x = self.residualized(column)
        y = self.coef[column] * x
        y += self._solution.residual
        return Points(x, y)

    def estimable(self, columns: Sequence[int]) -> list[int]:
        """
        Those of these columns that were not dropped as redundant.
        """
        return sorted(column for column in columns if self._solution.is_kept(column))

    def unique(self, columns: Sequence[int]) -> list[int]:
        """
        Those whose coefficient is the same whichever redundant column is dropped.
        """
        return [c for c in columns if not self._solution.is_entangled([c])]

    def check_shows(self, name: str, columns: list[int], as_sum: bool = True) -> None:
        """
        Refuse coefficients, or their sum, that the data cannot tell.
        """
        identification.check(self.design, self._solution, name, columns, as_sum)
        identification.check_errors(self.design, self.covariance, columns)
        identification.check_left_to_explain(
            self.outcome.name, self._solution, name, self.estimable(columns)
        )

    def check_residuals(self, name: str, columns: list[int]) -> None:
        """Refuse to draw residuals against a term whose line they do not follow."""

    def is_instrumented(self, column: int) -> bool:
        return False

    def statistics(self, columns: list[int]) -> dict[str, float]:
        """
        What else this estimator's table reports of a term.
        """
        return {}

    def require(self, ability: str, asker: str) -> None:
        if reason := self.LACKS.get(ability):
            raise Unfittable(f"{asker} is not defined for {reason}")

    @cached_property
    def influence(self) -> Influence | None:
        if "influence" in self.LACKS or self._solution.leverage is None:
            return None
        return Influence(self._solution, self.outcome, self.fitted)

    def refit(self, extra: Floats) -> tuple[Floats, Floats]:
        """
        The coefficients and residuals of the model with more columns.
        """
        solution = self.problem.least_squares(extra)
        return solution.coef, solution.residual

    def bin_means(
        self,
        y: Floats,
        codes: Ints,
        rows: Ints | None,
        controls: list[int] | None,
        with_errors: bool,
    ) -> BinMeans:
        """
        The mean of y in each bin of these rows. With `controls`, it is estimated
        together with those columns and the effects.
        """
        controls = None if "refit" in self.LACKS else controls
        outcome = replace(self.outcome, weight=self.weight).subset(rows)
        vcov = self.vcov.subset(rows) if with_errors else None
        effects = self._solution.effects if controls is not None else None
        matrix = self.design.matrix(controls or [], rows)
        effects = effects.subset(rows) if effects else None
        return bin_means(replace(outcome, y=y), codes, matrix, effects, vcov)


def _combined(
    rows: Floats, coef: Floats, matrix: Floats, columns: list[int] | slice
) -> tuple[Floats, Floats]:
    block = np.nan_to_num(matrix[columns][:, columns])
    variance = ((rows @ block) * rows).sum(axis=1)
    return rows @ coef[columns], np.sqrt(variance.clip(0))
