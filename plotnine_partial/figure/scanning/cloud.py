"""Every row of a scan as a cloud: a point for each square of a fine grid."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ...data.arrays import Floats, Ints, take
from ...data.refusals import needs_sample
from ...data.scanning.scan import Summaries
from ...data.scanning.tally import Tally
from ..layer_rows import LayerRows, panel_columns
from ..portion import Portion
from .digest import Digest, Digested, kinds_of, looks_of
from .stand_ins import stand_ins

#: Along the pilot's range, and in all the grids together
_SIDE, _SQUARES = 1_024, 4_000_000
#: Beyond the pilot's range the squares grow, so that this many reach any number
_MARGIN = 128
_JITTERS = 32


class Cloud(Digest):
    def __init__(self, rows: LayerRows, aesthetics: Collection[str]) -> None:
        self.looks = looks_of(rows, aesthetics)
        late = {
            ae for ae, code in rows.late.items() if code not in panel_columns(rows.plan)
        }
        varying = {ae for ae, column in rows.columns.items() if column.nunique() > 1}
        for ae in ((varying | late) & set(aesthetics)).difference(self.looks):
            raise needs_sample(
                f"The {ae} of {rows.name} differs from row to row, which"
            )
        super().__init__(rows)
        count = sum(len(kinds_of(rows, p, self.looks)) for p in rows.portions)
        self.side = int(np.clip(np.sqrt(_SQUARES / count), _SIDE // 8, _SIDE))
        self.ranges = {
            portion.key: [_range(along) for along in self._spaced(portion)]
            for portion in rows.portions
        }

    def _spaced(self, portion: Portion) -> tuple[Floats, Floats]:
        return self.rows.axis.forward(portion.x), portion.along("y")

    def of(self, batch: LayerRows) -> Summaries:
        summaries = {}
        for portion in batch.portions:
            spaced, ranges = self._spaced(portion), self.ranges[portion.key]
            squares, heights = map(self._steps, spaced, ranges)
            if portion.is_on_factor:  # to leave enough points to spread beside a level
                squares = portion.x.astype(int) * _JITTERS + portion.row % _JITTERS
            squares *= self.side + 2 * _MARGIN + 1
            squares += heights
            for kind, rows in kinds_of(batch, portion, self.looks).rows().items():
                amounts = [None, take(portion.x, rows), take(spaced[1], rows)]
                summaries[portion.key, kind] = Tally.of(take(squares, rows), amounts)
        return summaries

    def _steps(self, along: Floats, span: tuple[float, float]) -> Ints:
        steps = (along - span[0]) * (self.side / span[1])
        beyond = np.flatnonzero(~((steps >= 0) & (steps <= self.side)))
        edges = np.nan_to_num(steps[beyond]).clip(0, self.side)
        past = np.nan_to_num(steps[beyond] - edges, nan=-np.inf)
        grown = np.minimum(_MARGIN / 8 * np.log1p(abs(past) * (8 / _MARGIN)), _MARGIN)
        steps[beyond] = edges + np.sign(past) * grown
        steps += _MARGIN
        return steps.astype(np.intp)

    def drawn(self, summaries: Summaries, digested: Digested) -> LayerRows:
        rows, portions = digested.outline(self.rows), []
        for portion in rows.portions:
            kinds = kinds_of(rows, portion, self.looks)
            sums: Any = [
                summaries[portion.key, kind].sums for kind in kinds.keys.tolist()
            ]
            likes = kinds.firsts.repeat([each.shape[1] for each in sums])
            # Shuffled, so that no colour is always on top.
            order = np.random.default_rng(0).permutation(len(likes))
            (count, x, y), likes = np.hstack(sums)[:, order], likes[order]
            slices = take(portion.slice_codes, likes)
            portions.append(
                stand_ins(
                    portion,
                    portion.row[likes],
                    slices,
                    x / count,
                    y / count,
                    count,
                    count,
                )
            )
        return replace(rows, portions=portions)


def _range(along: Floats) -> tuple[float, float]:
    """
    The lowest value, and the width.
    """
    along = along[np.isfinite(along)]
    return (along.min(), np.ptp(along) or 1) if len(along) else (0, 1)
