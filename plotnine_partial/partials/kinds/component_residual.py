"""A variable against its component plus the residual."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from plotnine.exceptions import PlotnineError

from ...data import values
from ...data.arrays import Floats, take, weighted_mean
from ...data.refusals import MAX_CURVES, Unfittable, check_choice, check_count, listing
from ...models.fit import Fit
from ...models.model import Model
from ..ceres import nonlinear_residuals
from ..component import Component, typical
from ..kind import Focus, Naming, PlotKind, response_name
from ..partial import Curve, Partial
from ..slices import Slices, moderators_of, sliced

_TITLES = {
    "linear": "Component",
    "augmented": "Augmented component",
    "ceres": "CERES component",
}


@dataclass(frozen=True, eq=False)
class ComponentResidual(PlotKind):
    center: bool = False
    method: str = "linear"
    slices: Any = None

    NAME = "component_residual"

    def check(self) -> None:
        check_choice("method", self.method, _TITLES)
        if self.add_means:
            self.refuse(["center"], "add_means=True, which sets the height itself")
        if np.ndim(self.slices) == 0 and self.slices is not None:
            check_count("slices", self.slices, least=2, most=MAX_CURVES)
        elif self.slices is not None and not (
            len(self.slices) and all(isinstance(value, Real) for value in self.slices)
        ):
            raise PlotnineError("slices= takes a count, or a list of numbers.")

    def as_raw(self) -> Self:
        return self if self.center else super().as_raw()

    def foci(self, model: Model, terms: Sequence[str]) -> list[Focus]:
        variables = model.variables
        moderators = {term: moderators_of(variables, term) for term in terms}
        columns = {
            n: variables.values(n) for names in moderators.values() for n in names
        }
        numeric = [name for name, c in columns.items() if not values.is_factor(c)]
        if self.slices is not None and not numeric:
            raise PlotnineError(
                f"slices= needs a numeric moderator, and {listing(terms)} has none. "
                "Remove it, or add an interaction to the model."
            )
        if np.ndim(self.slices) and len(numeric) > 1:
            raise PlotnineError(
                f"One list of slices cannot serve {listing(numeric)}. Give slices= a "
                "count, or each moderator its own values with at=."
            )
        copies = take(model.outcome.copies, np.flatnonzero(model.sample.usable))
        held = {
            n: sliced(n, column, self.slices, copies) for n, column in columns.items()
        }
        return [
            Focus(term, Slices(term, [held[n] for n in names]) if names else None)
            for term, names in moderators.items()
        ]

    def partial(self, fit: Fit, focus: Focus) -> Partial:
        fit.require("partial residuals", "A component-plus-residual plot")
        component = Component(fit, focus.term, focus.slices)
        columns, own = component.columns, fit.estimable(component.own)
        fit.check_shows(focus.term, component.own)
        coef, centre = fit.coef[columns], fit.mean(component.observed)
        y = component.at_points() @ coef + fit.residual
        lift = 0.0
        if self.method != "linear":
            size = len(component.own)
            moved = nonlinear_residuals(component, self.method) - fit.residual
            moved -= component.observed[:, :size] @ coef[:size]
            # The line is still the model's, and runs through the points' mean.
            lift = float(weighted_mean(moved, fit.weight))
            y += moved - lift
        curve, shift = self._heights(component, centre, lift)
        y += shift
        edges, needs_observed_x = component.breaks()
        is_one_line = component.is_straight and not focus.slices
        kept = [component.own.index(column) for column in own]
        return Partial(
            fit,
            focus.term,
            x=component.x,
            y=y,
            curve=_checked(curve, focus.term),
            own=own,
            shown=fit.estimable(columns),
            axis=component.variable.iloc[:0],
            is_straight=component.is_straight,
            pivot=float(fit.mean(component.x)) if is_one_line else None,
            origin=(
                None,
                0.0 if self._is_bare(component) else float(centre @ coef + shift),
            ),
            edges=edges,
            needs_observed_x=needs_observed_x,
            slices=focus.slices,
            slice_codes=component.slice_codes,
            slope=(lambda code: component.slope(code)[kept])
            if component.has_slope
            else None,
            controls=fit.estimable([c for c in fit.design.columns if c not in columns]),
        )

    def _is_bare(self, component: Component) -> bool:
        """
        Whether the heights are a factor's coefficients as they are.
        """
        return component.is_factor and not (self.center or self.add_means)

    def _heights(
        self, component: Component, centre: Floats, lift: float
    ) -> tuple[Curve, float]:
        """
        The curve, and how far it lies above the bare component.
        """
        fit, columns = component.fit, component.columns
        mean = float(centre @ fit.coef[columns])
        if self.add_means:
            row = np.zeros(len(fit.coef))
            for term in fit.design.terms:
                if term not in component.terms:
                    row[list(term.columns)] = typical(fit, term)
            offset = 0.0 if fit.outcome.offset is None else fit.mean(fit.outcome.offset)

            def predicted(x: Floats, slice_code: int) -> tuple[Floats, Floats]:
                rows = np.tile(row, (len(x), 1))
                rows[:, columns] = component.at(x, slice_code)
                height, std_error = fit.predict(rows)
                return height + offset, std_error

            return predicted, float(fit.predict(row[None])[0][0] + offset)

        origin = 0 if self._is_bare(component) else centre
        level = 0.0 if self.center or component.is_factor else mean + lift

        def contrast(x: Floats, slice_code: int) -> tuple[Floats, Floats]:
            height, std_error = fit.contrast(
                component.at(x, slice_code) - origin, columns
            )
            return height + level, std_error

        return contrast, -mean if self.center else lift

    def y_title(self, partial: Partial, name: Naming, others: str | None) -> str:
        return f"{_TITLES[self.method]} + residual ({response_name(partial.fit, name)})"


def _checked(curve: Curve, term: str) -> Curve:
    def checked(x: Floats, slice_code: int) -> tuple[Floats, Floats]:
        heights, std_errors = curve(x, slice_code)
        if np.isnan(heights).all():
            raise Unfittable(
                f"The terms in `{term}` have no value where its moderators are held. "
                "Hold them at values that occur in these rows."
            )
        return heights, std_errors

    return checked
