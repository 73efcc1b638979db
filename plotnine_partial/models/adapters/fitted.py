"""A fitted result, aligned with the plot's rows."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ...data.arrays import Floats, Ints, take
from ...data.design import Design
from ...data.matching import NoMatch, locate
from ...data.names import columns_named
from ...data.table import Table
from ..effects import Effects
from ..fit import Fit, Instruments, Problem
from ..model import Model, Sample
from .reported import Reported


class FittedModel(Model):
    """
    The estimates and covariance are the result's own. Only the geometry of
    the design is computed here.
    """

    INCOMPLETE = "not in the fitted model"

    def __init__(self, reported: Reported, table: Table) -> None:
        self.reported, design, outcome = reported, reported.design, reported.outcome
        self.sources = {
            *columns_named(outcome.name, design.table),
            *(
                name
                for term in design.terms
                for f in term.factors
                for name in f.sources
            ),
            *reported.sources,
        }
        self.unusable = reported.UNUSABLE
        positions = self._locate(table)
        positive = outcome.weight is None or outcome.weight > 0
        self._order: Ints | None = None
        if not (np.all(positive) and (np.diff(positions) > 0).all()):
            order = np.argsort(positions)
            self._order = order[np.broadcast_to(positive, len(order))[order]]
        self._rows = take(positions, self._order)
        self.sample = Sample(np.zeros(table.n_rows, bool), np.zeros(table.n_rows, bool))
        self.sample.complete[positions] = True
        self.sample.usable[self._rows] = True

        def spread(column: Floats | None) -> Floats:
            whole = np.ones(table.n_rows)
            whole[positions] = 1 if column is None else column
            return whole

        given = [n for n in ("offset", "copies") if getattr(outcome, n) is not None]
        per_row: dict[str, Any] = {
            n: spread(getattr(outcome, n)) for n in ("y", "weight", *given)
        }
        self.outcome = replace(outcome, **per_row)

    def _locate(self, table: Table) -> Ints:
        if table is self.reported.design.table:
            return np.arange(table.n_rows)
        try:
            return locate(self.reported.design.table, table, self.sources)
        except NoMatch as reason:
            raise PlotnineError(
                f"The model's rows are not found in the plot's data: {reason}. "
                "Give ggplot() the data that the model was fitted to."
            ) from None

    def design(self) -> Design:
        return self.reported.design.in_rows(self._order)

    def instruments(self) -> Instruments | None:
        return self.reported.instruments(self._pick)

    def _pick(self, per_row: Any) -> Any:
        return take(per_row, self._order)

    def fit(self, rows: Ints, candidates: Ints | None) -> Fit:
        reported, order = self.reported, self._order
        outcome, effects = reported.outcome.subset(order), None
        if reported.effects:
            factors = [take(codes, order) for codes in reported.effects.values()]
            effects = Effects(list(reported.effects), factors, outcome.weight)
        vcov = reported.vcov.subset(order)
        problem = Problem(self.design(), outcome, effects, vcov, self._rows)
        return reported.restate(problem, self._pick)
