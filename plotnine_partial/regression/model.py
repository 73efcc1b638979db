"""What the plot needs of a model, and the model that a formula gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from . import glm, values
from .arrays import Bools, Ints, combine_codes, selection, take
from .coding import FormulaDesign
from .covariance import ErrorModel, estimate_covariance
from .design import Design
from .effects import Effects, drop_singletons
from .errors import Unfittable, listing
from .expressions import Evaluated, Expression, evaluate, numbers, subtable
from .fit import Fit, estimate
from .formula import Formula, Product, label, parse_groups
from .spec import Spec
from .table import Table


@dataclass
class Sample:
    """
    The rows of the plot's data that a model can use.
    """

    complete: Bools
    #: Complete, and of positive weight
    usable: Bools

    def __and__(self, other: Sample) -> Sample:
        return Sample(self.complete & other.complete, self.usable & other.usable)


class Model(Protocol):
    response: str
    sample: Sample
    #: The data's columns that decide where a row is drawn
    sources: set[str]
    #: The codes of absorbed factors whose singletons are still to be dropped
    factors: list[Ints]

    def design(self) -> Design:
        """The design on all usable rows."""

    def fit(self, rows: Ints, candidates: Ints | None) -> Fit:
        """
        Fit to `rows`, which are what is usable of `candidates` (none for all).
        """


class FormulaModel:
    """
    A formula, evaluated once and fitted to any set of rows.
    """

    def __init__(
        self,
        formula: Formula,
        spec: Spec,
        weight: Expression | None,
        offset: Expression | None,
        table: Table,
        outer: Mapping[str, Any],
    ) -> None:
        assert formula.response is not None
        self.formula, self.spec, self.table, self.outer = formula, spec, table, outer
        self.response = formula.response.text
        self.family = glm.resolve_family(spec.family)
        if self.family and formula.absorbed:
            raise PlotnineError(
                "A GLM cannot absorb fixed effects. Put them among the "
                f"controls instead, as C({label(formula.absorbed[0])})."
            )
        if any(formula.response in product for product in formula.terms):
            raise PlotnineError(
                f"`{self.response}` is both the response and a term. "
                "Remove it from x or from the controls."
            )
        self.sources: set[str] = set()
        self._complete = np.ones(table.n_rows, bool)
        self._gaps: dict[str, int] = {}

        self.y = numbers(self._read(formula.response), "response")
        expressions = dict.fromkeys(e for product in formula.terms for e in product)
        self.evaluated = {e: self._read(e) for e in expressions}
        self.weight = numbers(self._read(weight), "weight") if weight else None
        self.offset = numbers(self._read(offset), "offset") if offset else None
        self.factors = [self._codes(product) for product in formula.absorbed]
        self.clusters = [self._codes(p) for p in parse_groups(spec.cluster, table)]
        if len(self.clusters) > 2:
            raise PlotnineError("cluster= takes one or two columns. Drop the others.")

        usable = self._complete
        if weight and self.weight is not None:
            if (usable & (self.weight < 0)).any():
                raise PlotnineError(
                    f"The weight `{weight.text}` has negative values, such as "
                    f"{np.nanmin(self.weight):g}. Use weights of zero or more."
                )
            usable = usable & (self.weight > 0)
        self.sample = Sample(self._complete, usable)
        if not usable.any():
            gaps = sorted(self._gaps, key=self._gaps.__getitem__, reverse=True)
            cause = f"a missing value in {listing(gaps)}" if gaps else "zero weight"
            raise PlotnineError(
                f"No rows are left to fit: every row has {cause}. Check those "
                "columns, or leave them out."
            )

    def restrict(self, sample: Sample) -> None:
        """
        Keep to the rows that all of a plot's models can use, and their levels.
        """
        if not sample.usable.any():
            raise PlotnineError(
                "No row is complete under every set of controls. Leave out the "
                "controls with the most missing values."
            )
        self.sample = sample
        for factor in self.evaluated.values():
            if factor.is_factor:
                factor.data = values.without_unused(factor.data.where(sample.usable))

    def _read(self, expression: Expression, any_text: bool = False) -> Evaluated:
        evaluated = evaluate(expression, self.table, self.outer, any_text=any_text)
        self.sources.update(evaluated.sources)
        if not evaluated.known.all():
            self._gaps[expression.text] = int((~evaluated.known).sum())
            self._complete &= evaluated.known
        return evaluated

    def _codes(self, product: Product) -> Ints:
        columns = [self._read(expression, any_text=True).data for expression in product]
        if any(isinstance(column, pd.DataFrame) for column in columns):
            raise PlotnineError(f"`{label(product)}` is no factor. Name a column.")
        return combine_codes([values.group_codes(column) for column in columns])

    def design(self) -> Design:
        rows = selection(np.flatnonzero(self.sample.usable), self.table.n_rows)
        builder = FormulaDesign(
            self.formula, self.evaluated, self.table, self.outer, rows, False
        )
        return builder.build()

    def fit(self, rows: Ints, candidates: Ints | None) -> Fit:
        if not len(rows):
            reason = " once singleton groups are dropped" if self.factors else ""
            raise Unfittable(
                f"There are too few rows for the model: none are complete{reason}. "
                "Check for missing values, or use fewer terms."
            )
        chosen = selection(rows, self.table.n_rows)
        outcome = glm.Outcome(
            self.response,
            take(self.y, chosen),
            take(self.weight, chosen),
            take(self.offset, chosen),
            self.family,
        )
        if self.family:
            glm.check_support(outcome)
        factors = self._relearned(candidates)
        design = FormulaDesign(
            self.formula,
            factors,
            self.table,
            self.outer,
            chosen,
            candidates is not None,
        ).build()
        effects = None
        if self.factors:
            names = [label(product) for product in self.formula.absorbed]
            effects = Effects(
                names, [take(f, chosen) for f in self.factors], outcome.weight
            )
        solution, working = estimate(design, outcome, effects)
        errors = ErrorModel(
            self.spec.vcov, tuple(self.clusters), glm.fixed_dispersion(self.family)
        ).subset(chosen)
        covariance = estimate_covariance(solution, errors)
        return Fit(design, outcome, solution, errors, covariance, rows, working)

    def _relearned(self, candidates: Ints | None) -> dict[Expression, Evaluated]:
        """
        Splines and the like take their knots from the panel's own rows, as
        they would in a regression on those rows.
        """
        factors = dict(self.evaluated)
        for expression, whole in self.evaluated.items():
            if candidates is not None and whole.state:
                columns = {name: self.table[name] for name in whole.sources}
                try:
                    part = evaluate(
                        expression, subtable(columns, candidates), self.outer
                    )
                except PlotnineError as error:
                    raise Unfittable(error.message) from error
                if (whole.known[candidates] & ~part.known).any():
                    raise Unfittable(
                        f"`{expression.text}` cannot be computed from these rows. "
                        "Use a simpler term, or fit_by='plot'."
                    )
                data = part.data.set_axis(candidates).reindex(range(self.table.n_rows))
                factors[expression] = replace(part, data=data)
        return factors


def without_singletons(rows: Ints, factors: Sequence[Ints]) -> Ints:
    if not factors or not len(rows):
        return rows
    chosen = selection(rows, len(factors[0]))
    keep = drop_singletons([take(codes, chosen) for codes in factors])
    return rows if keep.all() else rows[keep]
