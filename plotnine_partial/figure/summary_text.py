"""A term's rows of the regression table, as text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from plotnine.exceptions import PlotnineError

from ..partials.kinds.added_variable import at_conditions
from ..partials.lookup import columns_picked
from .estimates import estimate_row, slope_rows
from .layer_rows import LayerRows
from .portion import Portion
from .rounding import fixed
from .summary_fields import (
    NAMED_TESTS,
    OF_ONE_ESTIMATE,
    Fields,
    fields_in,
    fields_of_estimate,
    fields_of_test,
    fill,
)
from .summary_markup import as_text, check_mathtext, italic
from .titles import naming

_MOST_LINES = 8
_ESTIMATE = "b = {estimate} (SE {std_error})"


@dataclass
class Summary:
    """
    Of a portion's own term, unless `term` names another.
    """

    rows: LayerRows
    portion: Portion
    term: str | None
    level: float
    #: Whether the text is mathtext
    parse: bool = False

    def __post_init__(self) -> None:
        self.partial, self.name = self.portion.partial, naming(self.rows.plan)
        self.fit, self.columns = self.partial.fit, self.partial.own
        if self.term is not None:
            picked = columns_picked(self.fit.variables, self.term)
            self.fit.check_shows(self.term, picked, as_sum=len(picked) > 1)
            self.columns = self.fit.estimable(picked)

    @cached_property
    def slopes(self) -> dict[str, dict[str, float]]:
        """
        The one estimate under an empty name, or else one for each slice.
        """
        if len(self.columns) == 1 and (self.term or not self.partial.slices):
            return {"": estimate_row(self.fit, self.columns, self.level)}
        slices, found = self.partial.slices, slope_rows(self.portion, self.level)
        if self.term or not (self.partial.conditions or slices):
            return {}
        labels = slices.labels(self.name) if slices else [""]
        return {labels[code]: row for code, row in found.items()}

    def text(self, template: str | None, error: float | None = None) -> str:
        groups = list(self.rows.plan.cells.groups)
        names = [f"{self.name(name)} = {self.portion.keys[name]}" for name in groups]
        if template is None:
            lines = self._default(bool(groups), error)
        elif {*OF_ONE_ESTIMATE, "slice"} & set(fields_in(template)):
            lines = self._each(template, error)
        else:
            lines = [fill(template, self._whole(template), self.parse)]
        text = self._plain(f"{', '.join(names)}: ") * bool(names) + "\n".join(lines)
        if self.parse:
            check_mathtext(text)
        return text

    def _plain(self, text: str) -> str:
        return as_text(text) if self.parse else text

    def _styled(self, template: str) -> str:
        return italic(template) if self.parse else template

    def _line(self, template: str, fields: Fields) -> str:
        return fill(self._styled(template), fields, self.parse)

    def _default(self, is_brief: bool, error: float | None) -> list[str]:
        partial, lead = self.partial, "{term}: " if self.term else ""
        end = (
            ", {p}, n = {n}"
            if is_brief
            else "\n{p}, n = {n}\npartial R² = {partial_r2}"
        )
        notes = []
        if len(self.columns) == 1 and self.fit.is_instrumented(self.columns[0]):
            end = end.replace(
                "partial R² = {partial_r2}", "first-stage F = {first_stage_f}"
            )
        if not (self.term or (self.columns and self.rows.plan.request.kind.SHOWS_TERM)):
            lines = [self._line("n = {n}", self._common(""))]
        elif list(self.slopes) == [""]:
            lines = self._each(self._styled(lead + _ESTIMATE + end), error)
        elif 0 < len(self.slopes) <= _MOST_LINES:
            has_test = "interaction_p" in self._common("{interaction_p}")
            last = (
                "Interaction: {interaction_test}, {interaction_p}\n" * has_test
                + "n = {n}"
            )
            lines = [
                *self._each(self._styled(_ESTIMATE + ", {p}"), error),
                self._line(last, self._common(last)),
            ]
        else:
            lines = [self._line("{test}" + end, self._whole(""))]
            notes.append(f"joint test of {self.name(self.term or partial.term)}")
        if partial.conditions and self.slopes and not self.term:
            notes.append(at_conditions(partial, self.name))
        if self.portion.index is not None and len(self.rows.portions) > 1:
            notes.append("one fit for all panels")
        return [*lines, *(self._plain(f"({note})") for note in notes)]

    @cached_property
    def estimates(self) -> dict[str, dict[str, float]]:
        """
        Each slice's slope, or else each level's coefficient.
        """
        fit, each = self.fit, self.slopes
        is_levels = all(
            any(factor.is_categorical for factor in term.factors)
            for term in fit.design.terms
            if set(term.columns) & set(self.columns)
        )
        if not each and is_levels and 0 < len(self.columns) <= 2 * _MOST_LINES:
            each = {
                self.name(fit.design.names[c]): estimate_row(fit, [c], self.level)
                for c in self.columns
            }
        return each

    def _each(self, template: str, error: float | None) -> list[str]:
        if not (each := self.estimates):
            raise PlotnineError(
                f"format= asks for one estimate, but `{self.term or self.partial.term}`"
                f" has {len(self.columns)} coefficients. Use {{test}} and {{p}} for "
                "their joint test, or name one with term=."
            )
        common = self._common(template)
        is_named = len(each) > 1 and "slice" not in fields_in(template)
        return [
            self._plain(f"{label}: ") * is_named
            + fill(
                template,
                common | fields_of_estimate(row, error) | {"slice": (None, label)},
                self.parse,
            )
            for label, row in each.items()
        ]

    def _whole(self, template: str) -> Fields:
        fields = self._common(template)
        if len(self.slopes) == 1:
            return fields | fields_of_estimate(next(iter(self.slopes.values())), None)
        return fields | (
            fields_of_test(self.fit.test(self.columns)) if self.columns else {}
        )

    def _common(self, template: str) -> Fields:
        fit, clusters = self.fit, self.fit.vcov.n_clusters
        fields: Fields = {
            "n": (fit.n, f"{fit.n:,}"),
            "term": (None, self.name(self.term or self.partial.term)),
            "vcov": (None, fit.vcov.name),
        }
        fields |= {"n_clusters": (clusters, f"{clusters:,}")} if clusters else {}
        if "{first_stage_f" in template:
            fields |= {
                n: (v, fixed(v, 1)) for n, v in fit.statistics(self.columns).items()
            }
        for name in NAMED_TESTS:
            make = self.partial.tests.get(name)
            if f"{{{name}_" in template and make and (test := make()):
                parts = fields_of_test(test)
                fields |= {
                    f"{name}_{part}": parts[part] for part in ("test", "p", "p_value")
                }
        return fields


def shared_errors(summaries: Sequence[Summary]) -> list[float | None]:
    """
    For each, the error to round by: one for all that have a term and a response
    in common.
    """
    keys = [(s.term or s.partial.term, s.fit.outcome.name) for s in summaries]
    together: dict[tuple[str, str], list[Summary]] = {}
    for key, summary in zip(keys, summaries, strict=True):
        together.setdefault(key, []).append(summary)
    shared = {}
    for key, alike in together.items():
        if len(alike) == 1:
            continue
        found = (row["std_error"] for each in alike for row in each.estimates.values())
        if errors := [error for error in found if 0 < error < np.inf]:
            # One nearly exact fit must not give the others a string of digits.
            shared[key] = max(min(errors), float(np.median(errors)) / 10)
    return [shared.get(key) for key in keys]
