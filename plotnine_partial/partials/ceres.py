"""Partial residuals for when the other predictors are nonlinear in x."""

from __future__ import annotations

import numpy as np
from plotnine.exceptions import PlotnineError

from ..data.arrays import Floats
from ..data.refusals import Unfittable
from .component import Component
from .slices import moderators_of


def nonlinear_residuals(component: Component, method: str) -> Floats:
    """
    Mallows' augmented or Cook's CERES residuals: those of a larger model that
    has extra functions of x, which then count as part of the component.
    """
    fit, x = component.fit, component.x
    fit.require("refit", f"method='{method}'")
    if moderators_of(fit.variables, component.name):
        raise PlotnineError(
            f"method='{method}' is not defined for `{component.name}`, which is "
            "in an interaction. Use method='linear'."
        )
    own = component.observed[:, : len(component.own)]
    if component.is_factor or len(np.unique(x)) < 3:
        # Its dummies already span every function of it.
        return own @ fit.coef[component.own] + fit.residual
    if method == "augmented":
        extra = (x[:, None] - x.mean()) ** 2
    else:
        extra = _conditional_means(component)
    coef, residual = fit.refit(extra)
    added = coef[len(fit.coef) :]
    y = own @ coef[component.own] + extra @ added
    if method == "augmented":  # from (x - mean)² to the textbook's x²
        y -= added[0] * x.mean() ** 2
    return y + residual


def _conditional_means(component: Component) -> Floats:
    """
    Each other numeric column's loess on x, with R's defaults as in car.
    """
    from skmisc.loess import loess

    design, x = component.fit.design, component.x
    columns = [
        column
        for term in design.terms
        if not any(factor.is_categorical for factor in term.factors)
        for column in term.columns
        if column not in component.own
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
