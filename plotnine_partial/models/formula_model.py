"""The model that a formula gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import (
    Bools,
    Ints,
    combine_codes,
    find_sorted,
    repeated,
    selection,
    take,
)
from ..data.coding import Data, FormulaDesign, in_rows
from ..data.design import Design
from ..data.expressions import Evaluated, Expression, evaluate, numbers
from ..data.formula import Formula, Product, label, parse_groups, several_responses
from ..data.refusals import Unfittable, listing
from ..data.table import Table
from .covariances.classical import Classical
from .covariances.clustered import Clustered
from .covariances.given import Given
from .covariances.robust import Robust
from .covariances.vcov import Vcov
from .effects import Effects, drop_singletons
from .estimators.absorbed_glm import perfectly_predicted
from .estimators.choice import chosen_estimator
from .fit import Fit, Instruments, Problem
from .model import Model, Sample
from .outcome import Outcome, resolve_family
from .spec import ModelSpec
from .weights import with_weights


class FormulaModel(Model):
    """
    A formula, evaluated once and fitted to any set of rows.
    """

    SINGLETONS = "in singleton groups"

    def __init__(
        self,
        formula: Formula,
        spec: ModelSpec,
        weight: Expression | None,
        table: Table,
        outer: Mapping[str, Any],
    ) -> None:
        self.formula, self.spec, self.table, self.outer = formula, spec, table, outer
        self.weight = weight
        self.sources: set[str] = set()
        self._complete = np.ones(table.n_rows, bool)
        self._gaps: dict[str, int] = {}

        outcome = self._outcome()
        products = (*formula.terms, *formula.instruments)
        expressions = dict.fromkeys(e for product in products for e in product)
        self._unrestricted = {e: self._read(e) for e in expressions}
        self.absorbed = [self._codes(product) for product in formula.absorbed]
        clusters = [self._codes(p) for p in parse_groups(spec.cluster, table)]
        self.vcov = self._vcov(clusters)
        self.estimator = chosen_estimator(spec, formula, table, clusters, self._codes)
        if weight:
            given = numbers(self._read(weight), "weight")
            outcome = with_weights(
                outcome, weight.text, given, spec.weight_type, self._complete,
                isinstance(self.vcov, Classical),
            )  # fmt: skip
        elif spec.weight_type:
            raise PlotnineError("weight_type= needs weights. Map them: aes(weight=).")
        self.outcome, usable = outcome, self._complete
        if outcome.weight is not None:
            usable = usable & (outcome.weight > 0)
        self._settle(usable)

    def _settle(self, usable: Bools) -> None:
        if not usable.any():
            gaps = sorted(self._gaps, key=self._gaps.__getitem__, reverse=True)
            cause = f"a missing value in {listing(gaps)}" if gaps else "zero weight"
            raise PlotnineError(
                f"No rows are left to fit: every row has {cause}. Check those "
                "columns, or leave them out."
            )
        self.restrict(Sample(self._complete, usable))

    def _outcome(self) -> Outcome:
        response, misses = self.formula.response, self.formula.misses
        assert response is not None
        if any(response in product for product in self.formula.terms):
            raise PlotnineError(
                f"`{response.text}` is both the response and a term. "
                "Remove it from x or from the controls."
            )
        y, offset = numbers(self._read(response), "response"), None
        if self.spec.offset is not None:
            expression = Expression.of(self.spec.offset, self.table, "offset")
            offset = numbers(self._read(expression), "offset")
        outcome = Outcome(
            response.text, y, None, offset, *resolve_family(self.spec.family)
        )
        if misses is None:
            return outcome
        if not outcome.is_binomial:
            raise several_responses(f"{response.text} + {misses.text}")
        trials = y + numbers(self._read(misses), "response")
        if (trials < y).any() or (y < 0).any():
            raise PlotnineError(
                f"`{response.text} + {misses.text}` has a negative count. Recode it."
            )
        return replace(outcome, y=y / np.where(trials, trials, 1), weight=trials)

    def _vcov(self, clusters: list[Ints]) -> Vcov:
        spec = self.spec
        if len(clusters) > 2:
            raise PlotnineError("cluster= takes one or two columns. Drop the others.")
        if clusters:
            return Clustered(clusters)
        if isinstance(spec.vcov, pd.DataFrame):
            return Given(spec.vcov)
        usual = "iid" if spec.learner is None else "HC0"
        kind = spec.vcov or ("HC1" if spec.weight_type == "sampling" else usual)
        return Classical() if kind == "iid" else Robust(kind)

    def _read(self, expression: Expression, any_text: bool = False) -> Evaluated:
        evaluated = self._evaluate(expression, any_text)
        self.sources.update(evaluated.sources)
        if not evaluated.known.all():
            self._gaps[expression.text] = int((~evaluated.known).sum())
            self._complete &= evaluated.known
        return evaluated

    def _evaluate(self, expression: Expression, any_text: bool) -> Evaluated:
        return evaluate(expression, self.table, self.outer, any_text=any_text)

    def _codes(self, product: Product) -> Ints:
        columns = [self._read(expression, any_text=True).data for expression in product]
        if any(isinstance(column, pd.DataFrame) for column in columns):
            raise PlotnineError(f"`{label(product)}` is no factor. Name a column.")
        return combine_codes([values.group_codes(column) for column in columns])

    def restrict(self, sample: Sample, seen: Bools | None = None) -> None:
        if not sample.usable.any():
            raise PlotnineError(
                "No row is complete under every set of controls. Leave out the "
                "controls with the most missing values."
            )
        self.sample = sample
        seen = sample.usable if seen is None else seen
        self.evaluated = {
            e: replace(f, data=values.without_unused(f.data.where(seen)))
            if f.is_factor
            else f
            for e, f in self._unrestricted.items()
        }

    def uninformative(self, rows: Ints) -> tuple[str, Bools] | None:
        chosen = selection(rows, self.table.n_rows)
        factors = [take(codes, chosen) for codes in self.absorbed]
        if self.outcome.family is not None:
            written = [
                combine_codes(
                    [
                        take(values.codes_of(self.evaluated[e].data), chosen)
                        for e in term
                    ]
                )
                for term in self.formula.terms
                if all(self.evaluated[e].is_factor for e in term)
            ]
            lost = perfectly_predicted(self.outcome.subset(chosen), factors + written)
            if lost.any():
                return "in groups that are predicted perfectly", lost
        if (
            not factors
            or (
                keep := drop_singletons(factors, take(self.outcome.copies, chosen))
            ).all()
        ):
            return None
        return self.SINGLETONS, ~keep

    def design(self) -> Design:
        return self.designs(np.flatnonzero(self.sample.usable), None)[0]

    def instruments(self) -> Instruments | None:
        return self.designs(np.flatnonzero(self.sample.usable), None)[1]

    def fit(self, rows: Ints, candidates: Ints | None) -> Fit:
        design, instruments = self.designs(rows, candidates)
        chosen = selection(rows, self.table.n_rows)
        outcome, effects = self.outcome.subset(chosen), None
        if self.absorbed:
            names = [label(product) for product in self.formula.absorbed]
            factors = [take(codes, chosen) for codes in self.absorbed]
            effects = Effects(names, factors, outcome.weight)
        vcov = self.vcov.subset(chosen)
        return self.estimator(
            Problem(design, outcome, effects, vcov, rows, instruments)
        )

    def designs(
        self, rows: Ints, candidates: Ints | None
    ) -> tuple[FormulaDesign, Instruments | None]:
        if not len(rows):
            raise Unfittable(
                "There are too few rows for the model: none are complete, outside "
                "singleton groups and groups that are predicted perfectly "
                "(separation). Check for missing values, or use fewer terms."
            )
        # A GLM can lose its reference level with the groups that it drops.
        keep_reference = candidates is not None or self.outcome.family is not None
        chosen = selection(rows, self.table.n_rows)
        factors, data = dict(self.evaluated), {}
        for expression, factor in self.evaluated.items():
            local = chosen
            if any(factor.state.values()) and not (
                candidates is None and self.outcome.copies is None
            ):
                factor = factors[expression] = self._relearned(factor, candidates)
                local = (
                    chosen if candidates is None else find_sorted(candidates, rows)[1]
                )
            data[expression] = _in_sample(factor, local, keep_reference)
        given = factors, data, self.table, self.outer, chosen
        design = FormulaDesign(self.formula, *given)
        if not self.formula.instruments:
            return design, None
        first = FormulaDesign(self.formula.first_stage, *given)
        return design, Instruments.between(first, design)

    def _relearned(self, whole: Evaluated, candidates: Ints | None) -> Evaluated:
        """
        Splines and the like take their knots from the fit's own rows, as they
        would in a regression on those rows.
        """
        expression, table = whole.expression, self.table.part(whole.sources, candidates)
        state = None
        try:
            if (copies := take(self.outcome.copies, candidates)) is not None:
                rows = repeated(np.arange(len(copies)), np.nan_to_num(copies).clip(1))
                state = evaluate(expression, table.part(table, rows), self.outer).state
            part = evaluate(expression, table, self.outer, state)
        except PlotnineError as error:
            raise Unfittable(error.message) from error
        if (take(whole.known, candidates) & ~part.known).any():
            raise Unfittable(
                f"`{expression.text}` cannot be computed from these rows. "
                "Use a simpler term, or fit_by='plot'."
            )
        return part


def _in_sample(factor: Evaluated, rows: Ints | None, keep_reference: bool) -> Data:
    data = in_rows(factor, rows)
    # Where a panel lacks the reference level, a coefficient of the same
    # name must not silently compare with another level.
    if not isinstance(data, pd.Series) or (
        keep_reference and factor.contrasts is not None
    ):
        return data
    return values.without_unused(data, keep_first=keep_reference)
