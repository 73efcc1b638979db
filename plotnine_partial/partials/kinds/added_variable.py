"""x and y, each net of the other terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data import values
from ...data.arrays import Floats, first_rows
from ...data.design import Factor, Term
from ...data.names import Naming
from ...data.refusals import Unfittable
from ...data.variables import Variables
from ...models.fit import Fit
from ..kind import Focus, PlotKind, response_name
from ..lookup import columns_picked
from ..partial import Partial, straight_line

#: The characters that fit along the y axis of a single-column figure
LONGEST_TITLE = 32


@dataclass(frozen=True, eq=False)
class AddedVariable(PlotKind):
    NAME = "added_variable"
    ANY_TITLE = {"x": "Term | others", "y": "Outcome | others"}

    def terms(self, variables: Variables, names: Sequence[str] | None) -> list[str]:
        every = variables.design.names
        if names is None:
            return list(every)
        return [every[c] for name in names for c in columns_picked(variables, name)]

    def partial(self, fit: Fit, focus: Focus) -> Partial:
        name = focus.term
        if name not in fit.design.names:
            fit.require("other terms", f"A panel of `{name}`")
            raise Unfittable(
                f"`{name}` does not occur in these rows. Choose other terms."
            )
        column = fit.design.names.index(name)
        fit.check_shows(name, [column], as_sum=False)
        (slope,), (std_error,) = fit.contrast(np.ones((1, 1)), [column])
        points = fit.points(column)
        x, y, centre = points.x, points.y, (0.0, 0.0)
        if self.add_means:
            # Without an intercept the residuals keep a mean of their own.
            kept = 0.0 if fit.design.intercept else float(fit.mean(x))
            raw = fit.design.matrix([column])[:, 0]
            is_on_line = fit.outcome.link or fit.design.intercept
            level = fit.mean(fit.fitted if is_on_line else fit.outcome.y)
            kept_y = 0.0 if fit.design.intercept else float(fit.mean(y))
            centre = (float(fit.mean(raw)) - kept, float(level) - kept_y)
            x += centre[0]
            y += centre[1]

        def locate(rows: Fit, _: object) -> tuple[Floats, Floats, None]:
            points = rows.points(column)
            return points.x + centre[0], points.y + centre[1], None

        return Partial(
            fit, name, x, y, locate, straight_line(slope, std_error, centre),
            [column], [column], is_straight=True, pivot=centre[0], origin=centre,
            slope=lambda _: np.ones(1),
            signed_axes="xy", conditions=_conditions(fit, column),
        )  # fmt: skip

    def x_title(self, partial: Partial, name: Naming, others: str | None) -> str:
        fitted = ", fitted" * partial.fit.is_instrumented(partial.own[0])
        title = self._net_of(name(partial.term) + fitted, partial, name, others)
        where = at_conditions(partial, name)
        return f"{title}, {where}" if where else title

    def y_title(self, partial: Partial, name: Naming, others: str | None) -> str:
        return self._net_of(response_name(partial.fit, name), partial, name, others)

    def _net_of(
        self, title: str, partial: Partial, name: Naming, others: str | None
    ) -> str:
        fit, (column,) = partial.fit, partial.own
        if others:
            return f"{title} | {others}"
        terms = [term for term in fit.design.terms if term.columns != (column,)]
        labels = [term.label for term in terms] + fit.net_of
        if not labels:
            is_centred = fit.design.intercept and not self.add_means
            return f"{title} (centred)" if is_centred else title
        controls = " + ".join(map(name, labels))
        widest = max(len(name(partial.term)), len(response_name(fit, name)))
        is_unclear = any(column in term.columns for term in terms) or partial.conditions
        is_long = widest + 3 + len(controls) > LONGEST_TITLE
        return f"{title} | {'others' if is_long or is_unclear else controls}"


def at_conditions(partial: Partial, name: Naming) -> str:
    parts = [
        f"averaged over {name(code)}"
        if value is None
        else f"at {name(code)} = {name.level(str(value))}"
        for code, value in partial.conditions.items()
    ]
    return ", ".join(parts).replace(", at ", ", ")


def _conditions(fit: Fit, column: int) -> dict[str, object]:
    """
    Where the interactions that contain this coefficient's term vanish.
    """
    own = next(term for term in fit.design.terms if column in term.columns)
    larger = [t for t in fit.design.terms if set(t.factors) > set(own.factors)]
    conditions: dict[str, object] = {}
    for term in sorted(larger, key=lambda term: len(term.factors)):
        for factor in term.factors:
            if factor not in own.factors and factor.code not in conditions:
                conditions[factor.code] = (
                    _reference(fit, factor, term) if factor.is_categorical else 0
                )
    return conditions


def _reference(fit: Fit, factor: Factor, interaction: Term) -> object:
    levels = fit.design.levels(factor)
    codes, names = values.codes_of(levels), levels.cat.categories
    term = fit.variables.main_terms.get(factor, interaction)
    is_coded = fit.design.matrix(term.columns).any(axis=1)
    if factor in fit.variables.main_terms and is_coded.all():
        is_coded = fit.design.matrix(interaction.columns).any(axis=1)
    present = first_rows(codes, len(names)) >= 0
    uncoded = present & (np.bincount(codes, is_coded, len(names)) == 0)
    return names[uncoded.argmax()] if uncoded.any() else None
