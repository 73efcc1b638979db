"""A variable against its component plus the residual."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial as bind
from numbers import Real
from typing import Any, Self

import numpy as np
from plotnine.exceptions import PlotnineError

from ...data import values
from ...data.arrays import Floats, Ints, weighted_mean
from ...data.names import Naming
from ...data.refusals import MAX_CURVES, Unfittable, check_choice, check_count, listing
from ...models.fit import Fit
from ...models.model import Model
from .. import heights, response
from ..ceres import nonlinear_residuals
from ..component import Component
from ..holding import held_at, position
from ..kind import Focus, PlotKind, of_response, response_name
from ..lookup import variable_named
from ..partial import Partial
from ..shape_tests import interaction_test, nonlinear_test
from ..slices import Moderator, Slices, moderators_of, sliced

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
    reference: Any = None
    at: Mapping[str, Any] | None = None
    scale: str = "link"

    NAME = "component_residual"

    def check(self) -> None:
        check_choice("method", self.method, _TITLES)
        check_choice("scale", self.scale, ("link", "response"))
        if self.reference is not None:
            self.refuse(["center", "add_means"], "reference=, which sets the height")
        elif self.add_means:
            self.refuse(["center"], "add_means=True, which sets the height")
        elif self.scale == "response":
            raise PlotnineError("scale='response' needs add_means=True or reference=.")
        if not isinstance(self.at, Mapping | None):
            raise PlotnineError(
                "at= takes a dict, as in {'age': 50, 'sex': ['F', 'M']}."
            )
        if np.ndim(self.slices) == 0 and self.slices is not None:
            check_count("slices", self.slices, least=2, most=MAX_CURVES)
        elif self.slices is not None and not (
            len(self.slices) and all(isinstance(value, Real) for value in self.slices)
        ):
            raise PlotnineError("slices= takes a count, or a list of numbers.")

    def as_raw(self) -> Self:
        return self if self.center or self.reference is not None else super().as_raw()

    def foci(self, model: Model, terms: Sequence[str]) -> list[Focus]:
        outcome, variables = (
            model.outcome.subset(np.flatnonzero(model.sample.usable)),
            model.variables,
        )
        moderators = {term: moderators_of(variables, term) for term in terms}
        every = list(dict.fromkeys(n for names in moderators.values() for n in names))
        asked = [
            held_at(variables, outcome.offset, *each)
            for each in (self.at or {}).items()
        ]
        self._check_have_effect(asked, terms, every)
        held = {moderator.name: moderator for moderator in asked}
        free = {name: variables.values(name) for name in every if name not in held}
        self._check_slices(
            [n for n, c in free.items() if not values.is_factor(c)], terms
        )
        held |= {n: sliced(n, c, self.slices, outcome.copies) for n, c in free.items()}
        scale = None
        if self.scale == "response":
            written = response.unwritten(outcome.name, outcome.y, variables.design)
            is_level = self.reference is None
            make = response.own_units if is_level else response.against_reference
            scale = make(outcome, written)
        foci = []
        for term, names in moderators.items():
            names = [*names, *(m.name for m in asked if m.name not in [term, *names])]
            slices = Slices(term, [held[name] for name in names]) if names else None
            foci.append(
                Focus(term, slices, None, self._reference(model, term, terms), scale)
            )
        return foci

    def _check_have_effect(
        self, asked: list[Moderator], terms: Sequence[str], moderators: list[str]
    ) -> None:
        for moderator in asked:
            name = moderator.name
            if [name] == list(terms):
                cause = "is x itself, and cannot be held"
            elif self.reference is not None and name not in moderators:
                cause = "is in no interaction with x, so it cancels against reference="
            elif moderator.offsets is not None and not self.add_means:
                cause = "sets the offset, which only add_means=True shows"
            else:
                continue
            raise PlotnineError(f"`{name}` {cause}. Remove it from at=.")

    def _check_slices(self, numeric: list[str], terms: Sequence[str]) -> None:
        if self.slices is not None and not numeric:
            raise PlotnineError(
                f"slices= needs a numeric moderator that at= does not hold, and "
                f"{listing(terms)} has none. Remove it."
            )
        if np.ndim(self.slices) and len(numeric) > 1:
            raise PlotnineError(
                f"One list of slices cannot serve {listing(numeric)}. Give slices= a "
                "count, or each moderator its own values with at=."
            )

    def _reference(self, model: Model, term: str, terms: Sequence[str]) -> float | None:
        given, variables = self.reference, model.variables
        if given is None:
            return None
        if isinstance(given, Mapping):
            given = {variable_named(variables, n): v for n, v in given.items()}.get(
                term
            )
        elif len(terms) > 1:
            given = None
        if given is None:
            raise PlotnineError(
                f"reference= has no value for `{term}`. Give it a dict with one for "
                "each term, or pick terms with facet_term(terms=)."
            )
        return position(
            variables.values(term), given, f"reference={given!r} for `{term}`"
        )

    def partial(self, fit: Fit, focus: Focus) -> Partial:
        fit.require(
            "partial residuals", f"A component-plus-residual plot of `{focus.term}`"
        )
        component = Component(fit, focus.term, focus.slices)
        columns, own = component.columns, fit.estimable(component.own)
        fit.check_residuals(focus.term, component.own)
        fit.check_shows(focus.term, component.own)
        coef = fit.coef[columns]
        moved, lift = None, 0.0
        if self.method != "linear":
            size = len(component.own)
            moved = nonlinear_residuals(component, self.method) - fit.residual
            moved -= component.observed[:, :size] @ coef[:size]
            # The line is still the model's, and runs through the points' mean.
            lift = float(weighted_mean(moved, fit.weight))
        if focus.reference is not None:
            height = heights.from_reference(component, focus.reference)
        elif self.add_means:
            height = heights.predicted(component)
        else:
            height = (
                heights.centred(component)
                if self.center
                else heights.bare(component, lift)
            )
        slices, scale = focus.slices, focus.scale
        shown = slices if slices and slices.shown else None

        def locate(rows: Fit, _: object) -> tuple[Floats, Floats, Ints | None]:
            x, matrix, codes = component.at_points(rows)
            y = matrix @ coef + rows.residual
            y += height.shifts[0 if codes is None else codes.clip(0)]
            return x, y, codes if shown else None

        x, y, codes = locate(fit, None)
        y = y if moved is None else y + (moved - lift)
        if np.isnan(y).any():
            raise Unfittable(
                f"The terms in `{focus.term}` have no value at the reference, or where "
                "the other variables are held. Choose values that these rows span."
            )
        edges, needs_observed_x = component.breaks()
        moderators = moderators_of(fit.variables, focus.term) if slices else []
        kept = [component.own.index(column) for column in own]
        return Partial(
            fit,
            focus.term,
            x=x,
            y=y,
            locate=locate,
            curve=height.curve,
            own=own,
            shown=fit.estimable(columns),
            axis=component.variable.iloc[:0],
            is_straight=component.is_straight,
            pivot=height.pivot,
            origin=(None, height.baseline),
            edges=edges,
            needs_observed_x=needs_observed_x,
            slices=shown,
            slice_codes=codes,
            slope=(lambda code: component.slope(code)[kept])
            if component.has_slope
            else None,
            controls=fit.estimable([c for c in fit.design.columns if c not in columns]),
            conditions={
                m.name: m.texts[0]
                for m in (slices.moderators if slices else [])
                if m.name in moderators and not m.is_shown
            },
            tests={
                "interaction": bind(interaction_test, component),
                "nonlinear": bind(nonlinear_test, component),
            },
            scale=scale,
            signed_axes="" if scale and not scale.is_difference else "y",
        )

    def y_title(self, partial: Partial, name: Naming, others: str | None) -> str:
        if scale := partial.scale:
            return scale.title.format(name(scale.name))
        title = f"{_TITLES[self.method]} + residual"
        return of_response(title, response_name(partial.fit, name))

    def y_title_of_fit(self, partial: Partial, name: Naming, others: str | None) -> str:
        response = response_name(partial.fit, name)
        if partial.scale:
            return self.y_title(partial, name, others)
        if self.reference is not None:
            return f"Difference in {response}"
        if self.add_means:
            return f"Predicted {response}"
        return of_response("Component", response)
