"""What a fitted result says of itself, in one form for every library."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ...data.arrays import Floats, Ints, weighted
from ...data.held_design import HeldDesign
from ..covariances.vcov import Covariance, Vcov
from ..estimators.glm import GlmFit, linearize
from ..fit import Fit, Instruments, Problem
from ..outcome import Outcome
from ..solution import Solution

#: How far, in standard errors, an optimizer may stop short of the maximum
_SLACK = 0.02


@dataclass
class Reported:
    """
    Everything is in the order of the result's own rows. An estimator that is
    neither least squares nor a GLM overrides `restate`.
    """

    design: HeldDesign
    outcome: Outcome
    #: In the order of the held matrix's columns, any intercept among them
    coef: Floats
    covariance: Floats
    df: float
    vcov: Vcov
    effects: dict[str, Ints] = field(default_factory=dict)
    #: Other columns of the data that the fit used
    sources: list[str] = field(default_factory=list)
    #: The linear predictor with its offset and effects, if it has effects
    predictor: Floats | None = None

    #: How a row of zero weight comes about
    UNUSABLE: ClassVar[str] = "with zero weight"

    def linear_predictor(self) -> Floats:
        if self.predictor is not None:
            return self.predictor
        offset = self.outcome.offset
        return self.design.held @ self.coef + (0 if offset is None else offset)

    def instruments(self, pick: Callable[[Any], Any]) -> Instruments | None:
        return None

    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        """
        `pick` takes the problem's rows from an array in the result's order.
        """
        if problem.outcome.family is None:
            return self.as_fit(Fit, problem, problem.least_squares(), problem.outcome.y)
        predictor = pick(self.linear_predictor())
        return self.as_fit(GlmFit, problem, *linearize(problem, predictor))

    def as_fit(
        self,
        kind: type[Fit],
        problem: Problem,
        solution: Solution,
        working: Floats,
        slack: float = _SLACK,
        **more: Any,
    ) -> Fit:
        """
        The result's own estimates, on a solution that must agree with them.
        """
        slopes, constant = self.design.slopes, self.design.constant
        coef = self.coef[slopes]
        gap = solution.within @ (solution.coef - coef)
        allowed = slack**2 * solution.residual_squares / solution.n
        rounding = 1e-14 * ((solution.coef * solution.spread) ** 2).sum()
        if gap @ weighted(gap, solution.weight) > allowed + rounding:
            raise PlotnineError(
                "The result's coefficients are not the best fit to its data: it "
                "is penalized, constrained or has not converged. Fit it again "
                "with a plain .fit(), and a larger maxiter if it has one."
            )
        residual = solution.residual + (gap if solution.residual.any() else 0)
        solution = replace(solution, coef=coef, residual=residual)
        rows = np.eye(len(self.coef))[slopes]
        if not self.effects:  # then its intercept gives the level too
            centre = np.zeros(len(self.coef))
            centre[slopes] = solution.means
            centre[constant] = self.design.held[0, constant]
            rows, solution.level = np.vstack([rows, centre]), float(centre @ self.coef)
        covariance = Covariance(rows @ self.covariance @ rows.T, self.df)
        return kind(problem, solution, working, covariance, **more)


def group_codes(groups: Any) -> list[Ints]:
    frame = pd.DataFrame(np.asarray(groups))
    return [pd.factorize(frame[column])[0] for column in frame]
