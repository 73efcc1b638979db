"""Read any batch as the pilot was read: its models, and each fit's rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...data.arrays import Ints, weighted
from ...data.coding import FormulaDesign
from ...data.refusals import Unfittable, attempt
from ...data.scanning.keys import Groups
from ...data.table import Table
from ...models.fit import Problem
from ...models.formula_model import FormulaModel
from ...models.scanning.batch_model import BatchModel, factors_of, rows_of
from ...models.scanning.fit import ScanFit, Whole, fit_in
from ...models.scanning.moments import Moments, Rows
from ..cells import Cells, Unit
from ..plan import Faceting, cell_columns
from ..request import Request
from ..subjects import Subject

Key = tuple[int, Unit]


class Reader:
    """
    Its models go by number, as it is copied to wherever the engine runs.
    """

    def __init__(
        self,
        request: Request,
        faceting: Faceting,
        subjects: Mapping[str, Subject],
        cells: Cells,
        units: Sequence[Unit],
    ) -> None:
        self.request, self.faceting, self.cells = request, faceting, cells
        peers: dict[Any, Any] = {
            s.model: s.peers or (s.model,) for s in subjects.values()
        }
        self.models: list[FormulaModel] = list(peers)
        self.peers = [[self.models.index(m) for m in each] for each in peers.values()]
        self.factors = [factors_of(each) for each in peers.values()]
        self.designs: dict[Key, FormulaDesign | Unfittable] = {
            (number, unit): attempt(self._design, model, unit)
            for number, model in enumerate(self.models)
            for unit in units
        }
        groups = self.groups(request.table)
        firsts = [
            0 if (r := cells.rows([c])) is None else r[0]
            for c in range(len(cells.facets))
        ]
        self.cell_keys = groups.keys[groups.codes[firsts]]

    def _design(self, model: FormulaModel, unit: Unit) -> FormulaDesign:
        candidates = None if self.cells.is_whole(unit) else self.cells.rows_of(unit)
        return model.designs(model.sample.among(candidates), candidates)[0]

    def groups(self, table: Table) -> Groups:
        facets, groups = cell_columns(self.request.on(table), self.faceting)
        return Groups([*facets.values(), *groups.values()], table.n_rows)

    def regression_rows(self, table: Table) -> dict[Key, Rows]:
        batch = Batch(self, table)
        made = {key: batch.rows(key) for key in self.designs}
        return {key: each[1] for key, each in made.items() if each}

    def summarize(self, table: Table) -> dict[Any, Any]:
        batch = Batch(self, table)
        summaries: dict[Any, Any] = {}
        for number in range(len(self.models)):
            sample = batch.sample(number)
            complete = np.count_nonzero(sample.complete)
            lost = [table.n_rows - complete, complete - np.count_nonzero(sample.usable)]
            summaries["lost", number] = np.array(lost)
        for key in self.designs:
            rows, offsets = batch.in_cells(self.cells.members(key[1])), 0.0
            if made := batch.rows(key):
                summaries[key], outcome = Moments.of(made[1]), made[0].outcome
                if outcome.offset is not None:
                    offsets = weighted(outcome.offset, outcome.weight).sum()
            size = table.n_rows if rows is None else len(rows)
            summaries["totals", key] = np.array([size, offsets])
        return summaries


@dataclass(frozen=True)
class Batch:
    reader: Reader
    table: Table

    @cached_property
    def _models(self) -> list[BatchModel]:
        return [BatchModel(model, self.table) for model in self.reader.models]

    @cached_property
    def _by_cell(self) -> dict[int, Ints | None]:
        return self.reader.groups(self.table).rows()

    def sample(self, number: int) -> Any:
        first, *others = (self._models[n].sample for n in self.reader.peers[number])
        for other in others:
            first &= other
        return first

    def in_cells(self, cells: Iterable[int]) -> Ints | None:
        """
        The positions of these cells' rows, or `None` for all.
        """
        keys = set(self.reader.cell_keys[list(cells)].tolist()) & self._by_cell.keys()
        if len(keys) == len(self._by_cell):
            return None
        parts: list[Any] = [self._by_cell[key] for key in keys]
        return np.sort(np.concatenate([np.empty(0, int), *parts]), kind="stable")

    def rows(self, key: Key) -> tuple[Problem, Rows] | None:
        (number, unit), reader = key, self.reader
        rows = self.sample(number).among(self.in_cells(reader.cells.members(unit)))
        if isinstance(design := reader.designs[key], Unfittable) or not len(rows):
            return None
        columns = {
            product: column
            for peer in reader.peers[number]
            for product, column in self._models[peer].factors.items()
        }
        problem = self._models[number].problem(design, rows)
        return problem, rows_of(problem, [columns[p] for p in reader.factors[number]])

    def fit(self, key: Key, whole: Whole) -> ScanFit | None:
        made = self.rows(key)
        return fit_in(whole, *made) if made else None
