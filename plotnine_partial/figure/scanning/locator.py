"""Partial coordinates for any of a scan's rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...data import values
from ...data.arrays import find_sorted, selection
from ...data.table import Table
from ...models.scanning.fit import ScanFit
from ..layer_rows import LayerRows
from ..plan import Plan
from ..portion import Portion
from .reader import Batch, Key, Reader


class Locator(NamedTuple):
    plan: Plan
    reader: Reader
    #: On the pilot
    portions: Sequence[Portion]

    def __call__(self, table: Table) -> list[Portion]:
        batch, cells, located = Batch(self.reader, table), self.plan.cells, []
        fits: dict[Key, ScanFit | None] = {}
        partials: dict[Any, Any] = {}
        for portion in self.portions:
            subject, pilot = self.plan.subjects[portion.subject], portion.partial
            assert isinstance(pilot.fit, ScanFit)
            number = self.plan.models.index(subject.model)
            key = number, cells.unit_of(list(portion.cells))
            if key not in fits:
                fits[key] = batch.fit(key, pilot.fit.whole)
            if (fit := fits[key]) is None:
                continue
            if pilot not in partials:
                if (outside := subject.focus.outside) is not None:
                    request = self.plan.request.on(table)
                    column = request.column(request.mapped("x"), any_text=True)  # type: ignore[arg-type]
                    outside = values.like(column, outside)
                x, y, codes = pilot.locate(fit, outside)
                partials[pilot] = replace(pilot, fit=fit, x=x, y=y, slice_codes=codes)
            index = None
            if (rows := batch.in_cells(portion.cells)) is not None:
                index = selection(find_sorted(fit.rows, rows)[1], len(fit.rows))
            moved = replace(portion, partial=partials[pilot], index=index, offset=None)
            if len(moved := self._in_its_slices(moved).without_lost()):
                located.append(moved)
        return located

    def _in_its_slices(self, portion: Portion) -> Portion:
        if "slice" not in portion.keys or "slice" in self.plan.table:
            return portion
        of_cells = values.codes_of(self.plan.cells.facets["slice"])[list(portion.cells)]
        return portion.subset(np.flatnonzero(np.isin(portion.slice_codes, of_cells)))  # type: ignore[arg-type]


def on_table(rows: LayerRows, table: Table, portions: Sequence[Portion]) -> LayerRows:
    """
    The layer, as if this were the plot's data.
    """
    plan = replace(rows.plan, request=rows.plan.request.on(table))
    return replace(rows, plan=plan, table=table, portions=portions)
