"""The heights that a component can be drawn at, each with its own band."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Floats
from .component import Component, typical
from .partial import Curve


@dataclass(frozen=True)
class Heights:
    curve: Curve
    #: In each slice, how far the curve lies above the bare component
    shifts: Floats
    #: The height that means "no effect"
    baseline: float
    pivot: float | None = None


def bare(component: Component, lift: float) -> Heights:
    """
    A factor's coefficients. A number's level means nothing, so its band is centred.
    """
    if component.is_factor:
        return _from(component, np.zeros_like(component.centre), 0.0)
    mean = component.centre @ component.fit.coef[component.columns]
    return _from(component, component.centre, float(mean) + lift, _middle(component))


def centred(component: Component) -> Heights:
    return _from(component, component.centre, 0.0, _middle(component))


def from_reference(component: Component, reference: float) -> Heights:
    codes = np.arange(component.n_slices)
    origins = component.at(np.full(len(codes), reference), codes)
    return _from(component, origins, 0.0, reference)


def _from(
    component: Component, origins: Floats, level: float, pivot: float | None = None
) -> Heights:
    fit, columns = component.fit, component.columns
    origins = np.broadcast_to(origins, (component.n_slices, len(columns)))

    def curve(x: Floats, code: int) -> tuple[Floats, Floats]:
        rise, std_error = fit.contrast(component.at(x, code) - origins[code], columns)
        return level + rise, std_error

    return Heights(curve, level - origins @ fit.coef[columns], level, pivot)


def _middle(component: Component) -> float | None:
    is_one_line = component.is_straight and not component.slices
    return float(component.fit.mean(component.x)) if is_one_line else None


def predicted(component: Component) -> Heights:
    """
    With the other columns and the offset at their means, unless they are held.
    """
    fit, columns = component.fit, component.columns
    fit.require("level", "A prediction")
    others = np.zeros(len(fit.coef))
    for term in fit.design.terms:
        if term not in component.terms:
            others[list(term.columns)] = typical(fit, term)
    offsets = component.slices.offsets() if component.slices else None
    if offsets is None:
        mean = 0.0 if fit.outcome.offset is None else fit.mean(fit.outcome.offset)
        offsets = np.full(component.n_slices, mean)

    def curve(x: Floats, code: int) -> tuple[Floats, Floats]:
        rows = np.tile(others, (len(x), 1))
        rows[:, columns] = component.at(x, code)
        height, std_error = fit.predict(rows)
        return height + offsets[code], std_error

    shifts = fit.predict(others[None])[0] + offsets
    baseline = shifts.mean() + component.centre @ fit.coef[columns]
    return Heights(curve, shifts, float(baseline), _middle(component))
