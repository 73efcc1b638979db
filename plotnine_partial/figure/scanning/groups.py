"""The groups of `collapse=` in a scan, each as one row that holds its means."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...data import values
from ...data.arrays import take, weighted
from ...data.refusals import check_cell_count
from ...data.scanning.scan import Summaries
from ...data.scanning.tally import Tally
from ...data.table import Table
from ..aesthetics import evaluate_mapping
from ..layer_rows import LayerRows
from ..plan import collapse_codes
from .digest import Digest, Digested, kinds_of, levels_of, looks_of
from .locator import Locator, on_table
from .stand_ins import stand_ins

_SLICE = "partial slice"


class GroupMeans(Digest):
    """
    A group whose rows differ in their looks gets a row for each, to be refused as it
    is in memory.
    """

    def __init__(self, rows: LayerRows, columns: Iterable[str]) -> None:
        super().__init__(rows)
        self.looks = [*looks_of(rows, rows.columns), *rows.columns.keys() & {"label"}]
        codes = [c for ae, c in rows.starting.items() if ae not in self.looks]
        self.group = str(rows.plan.request.kind.collapse)
        named = {
            c: c for c in (*codes, *columns) if isinstance(c, str) and c != self.group
        }
        self.numbers = {
            c: c for c, v in self._read(named, rows).items() if v.dtype.kind in "iuf"
        }

    def _read(self, codes: dict[str, str], rows: LayerRows) -> dict[str, pd.Series]:
        return evaluate_mapping(codes, rows.table, rows.plan.request.environment)

    def of(self, batch: LayerRows) -> Summaries:
        numbers, summaries = self._read(self.numbers, batch), {}
        for portion in batch.portions:
            group = take(batch.table[self.group], portion.row)
            kinds = kinds_of(batch, portion, self.looks, group, levels_of(portion))
            averaged = [portion.along("x"), portion.along("y")]
            averaged += map(portion.computed, ("residual", "fitted"))
            averaged += (values.as_floats(c)[portion.row] for c in numbers.values())
            amounts = [portion.weight, portion.computed("count"), portion.pull()]
            amounts += (weighted(column, portion.weight) for column in averaged)
            firsts = portion.subset(kinds.firsts)
            examples = batch.table.data.iloc[firsts.row].assign(
                **{_SLICE: firsts.slice_codes}
            )
            sums = np.array(
                [np.bincount(kinds.codes, amount) for amount in amounts], float
            )
            summaries[portion.key] = Tally(kinds.keys, sums, examples)
        return summaries

    def merged(self, parts: list[Any], locate: Locator) -> Tally:
        tally = Tally.merged(parts)
        check_cell_count(
            len(tally.keys), len(tally.sums), "groups", "Collapse to larger ones."
        )
        return tally

    def drawn(self, summaries: Summaries, digested: Digested) -> LayerRows:
        frames, portions, start = [], [], 0
        for portion in self.rows.portions:
            tally = summaries[portion.key]
            weight, count, pull, *sums = tally.sums
            x, y, residual, fitted, *means = np.array(sums) / weight
            frame = tally.examples.reset_index(drop=True)
            for code, mean in zip(self.numbers, means, strict=True):
                # The mean of one value is that value, to its last digit.
                if code not in frame or not np.allclose(frame[code], mean, 1e-12, 0):
                    frame[code] = mean
            slices = None if portion.slice_codes is None else frame[_SLICE].to_numpy()
            rows, start = start + np.arange(len(frame)), start + len(frame)
            frames.append(frame)
            x = x.round() if portion.is_on_factor else x
            portions.append(
                stand_ins(
                    portion, rows, slices, x, y, weight, count,
                    residual=residual, fitted=fitted, pull=pull,
                )
            )  # fmt: skip
        drawn = on_table(
            self.rows, Table(pd.concat(frames, ignore_index=True)), portions
        )
        plan = replace(drawn.plan, collapse_codes=collapse_codes(drawn.plan.request))
        return replace(drawn, plan=plan).collapsed()
