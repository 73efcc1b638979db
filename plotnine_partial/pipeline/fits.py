"""The fits of one build, each made once however many layers and panels use it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, TypeVar
from warnings import warn

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineWarning

from ..regression import partials
from ..regression.arrays import Ints, selection, take
from ..regression.errors import Unfittable
from ..regression.fit import Fit
from ..regression.model import without_singletons
from ..regression.partials import Partial
from .cells import Cells
from .source import Source
from .terms import Terms

T = TypeVar("T")
Unit = frozenset[int]


class Fits:
    """
    A unit is the set of cells that one regression is fitted to.
    """

    def __init__(
        self, source: Source, terms: Terms, cells: Cells, splitting: list[str]
    ) -> None:
        self.source, self.terms, self.cells = source, terms, cells
        self._codes = cells.units(splitting)
        self._made: dict[Any, Any] = {}
        self.count = 0
        self._singletons = np.zeros(source.table.n_rows, bool)

    def unit_of(self, cells: Collection[int]) -> Unit:
        members = np.isin(self._codes, self._codes[list(cells)])
        return frozenset(np.flatnonzero(members).tolist())

    def n_candidates(self, unit: Unit) -> int:
        rows = self.cells.rows(unit)
        return self.cells.n_rows if rows is None else len(rows)

    def partial(self, model: str, unit: Unit, term: str) -> Partial:
        return self._once((model, unit, term), lambda: self._partial(model, unit, term))

    def _once(self, key: Any, make: Callable[[], T]) -> T:
        if key not in self._made:
            try:
                self._made[key] = make()
            except Unfittable as error:
                self._made[key] = error
        if isinstance(self._made[key], Unfittable):
            raise self._made[key]
        return self._made[key]

    def _sample(self, candidates: Ints | None) -> Ints:
        usable = self.source.sample.usable
        rows = (
            np.flatnonzero(usable)
            if candidates is None
            else candidates[usable[candidates]]
        )
        factors = [f for model in self.source.models.values() for f in model.factors]
        kept = without_singletons(rows, factors)
        if len(kept) < len(rows):
            self._singletons[np.setdiff1d(rows, kept, assume_unique=True)] = True
        return kept

    def _fit(self, model: str, unit: Unit) -> Fit:
        candidates = self.cells.rows(unit)
        if self.cells.ids and unit.issuperset(self.cells.ids):
            candidates = None
        rows = self._once(unit, lambda: self._sample(candidates))
        fit = self.source.models[model].fit(rows, candidates)
        self.count += 1
        return fit

    def _partial(self, model: str, unit: Unit, term: str) -> Partial:
        fit = self._once((model, unit), lambda: self._fit(model, unit))
        spec = self.source.spec
        if model in self.source.raw_panels and spec.kind != "model_residual":
            spec = replace(spec, add_means=True)
        if spec.kind == "added_variable":
            return partials.added_variable(fit, term, spec.add_means)
        if spec.kind == "component_residual":
            return partials.component_residual(
                fit, term, self.terms.slices(model, term), spec
            )
        against = take(self.terms.outside, selection(fit.rows, self.cells.n_rows))
        if spec.against == "fitted":
            against = pd.Series(fit.fitted)
        return partials.model_residual(fit, term, spec.add_means, against)

    def warn_of_dropped_rows(self) -> None:
        sample = self.source.sample
        is_fitted = self.source.spec.is_fitted
        missing = (
            "not in the fitted model"
            if is_fitted
            else "with missing or infinite values"
        )
        counts = {
            missing: (~sample.complete).sum(),
            "with zero weight": (sample.complete & ~sample.usable).sum(),
            "in singleton groups": self._singletons.sum(),
        }
        if total := sum(counts.values()):
            reasons = ", ".join(f"{n:,} {reason}" for reason, n in counts.items() if n)
            rows = "row" if total == 1 else "rows"
            message = (
                f"stat_{self.source.spec.kind} : Removed {total:,} {rows}: {reasons}."
            )
            warn(message, PlotnineWarning, stacklevel=2)
