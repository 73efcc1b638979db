"""Partial residuals for when the other predictors are nonlinear in x."""

from __future__ import annotations

import numpy as np
from plotnine.exceptions import PlotnineError

from .. import values
from ..arrays import Floats
from ..errors import Unfittable
from ..fit import estimate
from .component import Component


def nonlinear_residuals(component: Component, method: str) -> Floats:
    """
    Mallows' augmented or Cook's CERES residuals: those of a larger model that
    has extra functions of x, which then count as part of the component.
    """
    fit, x = component.fit, component.x
    if component.slices:
        raise PlotnineError(
            f"method='{method}' is not defined for `{component.name}`, which is "
            "in an interaction. Use method='linear'."
        )
    if values.is_factor(component.variable) or len(np.unique(x)) < 3:
        # Its dummies already span every function of it.
        return component.at_points(fit.coef[component.columns]) + fit.residual
    if method == "augmented":
        extra = (x[:, None] - x.mean()) ** 2
    else:
        extra = _conditional_means(component)
    solution, _ = estimate(fit.design, fit.outcome, fit.solution.effects, extra)
    added = solution.coef[len(fit.coef) :]
    y = component.observed @ solution.coef[component.columns] + extra @ added
    if method == "augmented":  # from (x - mean)² to the textbook's x²
        y -= added[0] * x.mean() ** 2
    return y + solution.residual


def _conditional_means(component: Component) -> Floats:
    """
    Each other numeric column's loess on x, with R's defaults as in car.
    """
    from skmisc.loess import loess

    design, x = component.fit.design, component.x
    columns = [
        column
        for term in design.terms
        if not any(values.is_factor(design.variable(name)) for name in term.variables)
        for column in term.columns
        if column not in component.columns
    ]
    means = design.matrix(columns)
    for column in means.T:
        try:
            model = loess(x, column.copy(), span=0.75, degree=2)
            model.fit()
        except ValueError as error:
            raise Unfittable(
                f"`{component.name}` has too few distinct values for the loess "
                "that CERES needs. Use method='augmented'."
            ) from error
        column[:] = model.outputs.fitted_values
    return means
