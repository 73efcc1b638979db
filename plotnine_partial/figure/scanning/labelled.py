"""The rows of a scan that may get a label."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ...data.arrays import Ints
from ...data.scanning.scan import Summaries
from ..label_choice import choose_rows
from ..layer_rows import LayerRows
from .digest import Digested, Kept
from .locator import on_table


class Labelled(Kept):
    def __init__(self, rows: LayerRows, choice: dict[str, Any]) -> None:
        if "label" not in rows.starting and "label" not in rows.late:
            raise PlotnineError(
                "The rows of a scan have no names of their own. Map one, as in "
                "geom_partial_label(aes(label='id'))."
            )
        super().__init__(rows)
        self.choice = choice

    def choose(self, rows: LayerRows) -> Iterable[Ints]:
        for _, together in groupby(rows.portions, lambda portion: portion.panel):
            for portion, _ in choose_rows(rows, list(together), **self.choice):
                yield portion.row

    def drawn(self, summaries: Summaries, digested: Digested) -> LayerRows:
        # After the pilot's rows, so that none is taken for a row of another layer.
        table, start = self.after_pilot(summaries), self.rows.table.n_rows
        found = (
            p.subset(np.flatnonzero(p.row >= start)) for p in digested.locate(table)
        )
        return on_table(self.rows, table, [p.jittered() for p in found if len(p)])
