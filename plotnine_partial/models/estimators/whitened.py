"""Generalized least squares: the plain kind, on rows made uncorrelated."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data.arrays import Floats, weighted
from .. import identification
from ..fit import Fit
from ..least_squares import solve
from ..solution import Solution
from .lacks import as_fitted


@dataclass(eq=False, kw_only=True)
class WhitenedFit(Fit):
    """
    Added-variable points are whitened. Partial residuals are not, as they must
    stay beside their own x.
    """

    row_residual: Floats

    LACKS = as_fitted("a model with correlated errors")

    @property
    def residual(self) -> Floats:
        return self.row_residual


class GlsFit(WhitenedFit):
    LACKS = WhitenedFit.LACKS | {
        "residual intervals": "a GLS model, whose residuals are correlated in no "
        "known groups. Use se=False, or geom_added_variable()."
    }


class MixedFit(WhitenedFit):
    LACKS = as_fitted("a mixed model") | {
        "residual intervals": "a mixed model, whose conditional residuals leave out "
        "the variation between groups. Use se=False, or geom_added_variable()."
    }


def solve_whitened(
    system: Floats, constant: Floats | None, origin: Floats, weight: Floats | None
) -> Solution:
    """
    `system` was whitened after `origin` was taken from it. `constant` is a column
    of ones, whitened too, if the model has an intercept.
    """
    means = origin
    if constant is not None:
        lever = weighted(constant, weight)
        shift = lever @ system / (lever @ constant)
        system -= np.outer(constant, shift)
        means = origin + shift
    solution = replace(
        solve(system, weight, intercept=False),
        intercept=constant is not None,
        means=means[:-1],
        level=means[-1],
    )
    identification.check_rows(solution)
    return solution
