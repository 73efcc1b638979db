"""A variable against its component plus the residual."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, weighted_mean
from ..fit import Fit
from ..focus import check_component
from ..slices import Slices
from ..spec import Spec
from .component import Component
from .nonlinear import nonlinear_residuals
from .partial import Partial


def component_residual(fit: Fit, name: str, slices: Slices, spec: Spec) -> Partial:
    component = Component(fit, name, slices)
    check_component(fit, name, component.own)
    columns = component.columns
    coef = fit.coef[columns]
    covariance = np.nan_to_num(fit.covariance.matrix[np.ix_(columns, columns)])
    centre = weighted_mean(component.observed, fit.weight)
    if spec.method == "linear":
        y = component.at_points(coef) + fit.residual
        mean = centre @ coef
    else:
        y = nonlinear_residuals(component, spec.method)
        mean = weighted_mean(y, fit.weight)
    level = 0.0 if spec.center else mean
    if spec.add_means:
        level = weighted_mean(fit.working_response, fit.weight)
    y += level - mean

    def curve(x: Floats, slice_code: int) -> tuple[Floats, Floats]:
        centred = component.at(x, slice_code) - centre
        variance = ((centred @ covariance) * centred).sum(axis=1)
        return level + centred @ coef, np.sqrt(variance.clip(0))

    def kept(candidates: list[int]) -> list[int]:
        return sorted(column for column in candidates if fit.solution.is_kept(column))

    return Partial(
        fit,
        name,
        x=component.x,
        y=y,
        curve=curve,
        own=kept(component.own),
        shown=kept(columns),
        axis=component.variable.iloc[:0],
        pivot=float(centre[0]) if component.is_straight else None,
        slices=slices or None,
        slice_codes=component.slice_codes,
        controls=kept([c for c in fit.design.columns if c not in columns]),
    )
