"""
The first pass, which keeps the pilot: a sample, with enough other rows that every
level and extreme is in it. Rows are chosen by a hash of their values, so the pilot is
the same however the rows are split or ordered.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import values
from ..arrays import Bools, Floats, Ints, extremes, first_rows
from ..refusals import check_design_size, check_fit_count
from ..table import Table
from .keys import Groups, Keys, fingerprints, mixed
from .readings import Reading
from .scan import Scan

SAMPLE_ROWS = 100_000
#: The least for each panel and colour, and for each level within those
_STRATUM_ROWS, _LEVEL_ROWS = 2_000, 10
_PROBED_ROWS = 500
#: A row that recurs is repeated in proportion, in a pilot up to this much larger
_REPEATS = 5


class Pilot(NamedTuple):
    table: Table
    #: Which of its rows were sampled, and not kept for being rare or extreme
    is_sampled: Bools


class _Kept(NamedTuple):
    """
    Distinct rows in the order of their hashes.
    """

    frame: pd.DataFrame
    hashes: Keys
    copies: Floats
    is_sampled: Bools


def survey(scan: Scan, readings: Sequence[Reading], sample: int) -> Pilot:
    keeper = _Keeper(readings, SAMPLE_ROWS, sample)
    kept: _Kept = scan.fold(keeper.of, keeper.merged)["kept"]
    copies = np.where(kept.is_sampled, kept.copies, 1)
    thinning = min(_REPEATS * max(SAMPLE_ROWS, len(copies)) / copies.sum(), 1)
    rows = np.arange(len(copies)).repeat(np.rint(copies * thinning).astype(int).clip(1))
    table = Table(kept.frame.iloc[rows].reset_index(drop=True))
    for reading in readings:
        reading.check_row_wise(table)
    return Pilot(table, kept.is_sampled[rows])


@dataclass
class _Keeper:
    readings: Sequence[Reading]
    size: int
    #: The rows that each panel is to draw
    sample: int
    #: The rows seen so far fill the sample without any higher hash
    ceiling: Any = 2**64 - 1

    def of(self, batch: Table) -> dict[str, _Kept]:
        first = batch.part(batch, np.arange(min(batch.n_rows, _PROBED_ROWS)))
        for reading in self.readings:  # to refuse before the whole source is read
            reading.check_row_wise(first)
        names = {n for r in self.readings if r.role != "text" for n in r.sources}
        hashes = mixed((fingerprints(batch[n]) for n in sorted(names)), batch.n_rows)
        return {"kept": self._keep(batch, hashes, None)}

    def merged(self, _: Any, parts: list[_Kept]) -> _Kept:
        return self._keep(
            Table(pd.concat([part.frame for part in parts], ignore_index=True)),
            np.concatenate([part.hashes for part in parts]),
            np.concatenate([part.copies for part in parts]),
        )

    def _keep(self, table: Table, hashes: Keys, copies: Floats | None) -> _Kept:
        read = [
            (reading, _typed(column, reading.role))
            for reading in self.readings
            if reading.role != "text"
            for _, column in pd.DataFrame(reading.of(table)).items()
        ]
        apart = [
            column
            for reading, column in read
            if reading.role == "facet"
            or (reading.role == "look" and _is_discrete(column))
        ]
        strata = Groups(apart, table.n_rows)
        check_fit_count(len(strata))
        self.ceiling = _threshold(hashes, max(self.size, self.sample), self.ceiling)
        sampled = hashes <= self.ceiling
        each = min(max(2 * self.size // len(strata), _LEVEL_ROWS), _STRATUM_ROWS)
        if apart:
            sampled |= _lowest(hashes, strata.codes, max(each, self.sample))
        kept = sampled.copy()
        for usable in _samples(table, read):
            within = apart if usable.all() else [*apart, pd.Series(usable)]
            for rows in _notable(table, read, within, hashes):
                kept[rows] = True
        rows = np.flatnonzero(kept)
        distinct, codes = np.unique(hashes[rows], return_inverse=True)
        counts = np.bincount(codes, None if copies is None else copies[rows])
        rows = rows[first_rows(codes, len(distinct))]
        return _Kept(
            table.data.iloc[rows], distinct, counts.astype(float), sampled[rows]
        )


def _typed(column: pd.Series, role: str) -> pd.Series:
    return column if role == "key" else values.plain(column)


def _is_discrete(column: pd.Series) -> bool:
    return column.dtype.kind not in "iufmM"


def _samples(table: Table, read: list[tuple[Reading, pd.Series]]) -> list[Bools]:
    """
    The rows that a model can use. Responses with gaps give a sample each.
    """
    usable, responses = np.ones(table.n_rows, bool), []
    for reading, column in read:
        if reading.role == "response":
            responses.append(values.is_known(column))
        elif reading.role in ("term", "key", "weight"):
            usable &= values.is_known(column)
        if reading.role == "weight" and values.is_number(column):
            usable &= column.to_numpy() != 0
        if reading.role == "term" and reading.text in table and _is_discrete(column):
            blanks = [level for level in column.unique() if not str(level).strip()]
            usable &= ~column.isin(blanks).to_numpy() if blanks else True
    gappy = [usable & known for known in responses if not known.all()]
    return gappy if 0 < len(gappy) == len(responses) else [*gappy, usable]


def _notable(
    table: Table,
    read: list[tuple[Reading, pd.Series]],
    apart: list[pd.Series],
    hashes: Keys,
) -> Iterator[Any]:
    """
    In each stratum: each level, gap and extreme.
    """
    strata = Groups(apart, table.n_rows)
    shown = {
        r.text: c for r, c in read if r.role in ("term", "axis") and _is_discrete(c)
    }
    for text, column in shown.items():
        check_design_size(0, column.nunique() - 1, text)
        codes = Groups([*apart, column], table.n_rows).codes
        yield _lowest(hashes, codes, _LEVEL_ROWS)
    sources = {
        n
        for r, _ in read
        if r.role == "term" and r.text not in table
        for n in r.sources
    }
    columns = [c for r, c in read if r.role != "key"]
    for column in [*columns, *(values.plain(table[name]) for name in sources)]:
        if not _is_discrete(column):
            numbers = values.as_floats(column)
            within = strata.codes if len(strata) > 1 else None
            for rows in (*extremes(numbers, within), np.flatnonzero(np.isnan(numbers))):
                yield rows[_lowest(hashes[rows], strata.codes[rows], 1)]


def _threshold(hashes: Keys, count: int, ceiling: Any) -> Any:
    """
    The highest of the `count` lowest distinct hashes, if that is under the ceiling.
    """
    low = np.sort(hashes[hashes <= ceiling])
    low = low[np.diff(low, prepend=low[:1] + np.uint64(1)) != 0]
    return low[count - 1] if len(low) >= count else ceiling


def _lowest(hashes: Keys, codes: Ints, count: int) -> Bools:
    """
    The rows of each code's lowest distinct hashes.
    """
    if len(hashes) <= count:
        return np.ones(len(hashes), bool)
    # Hashes are spread evenly, so few need ranking, unless many rows are the same.
    shares = (2 * count + 10) / np.bincount(codes).clip(1)
    rows = np.flatnonzero(hashes <= (shares * 2.0**64)[codes])
    distinct = ~pd.Index(hashes[rows]).duplicated()
    is_short = (np.bincount(codes[rows][distinct], minlength=len(shares)) < count) & (
        shares < 1
    )
    if is_short.any():
        rows = np.union1d(rows, np.flatnonzero(is_short[codes]))
    ranks = pd.Series(hashes[rows]).groupby(codes[rows]).rank(method="dense")
    chosen = np.zeros(len(hashes), bool)
    chosen[rows] = ranks.to_numpy() <= count
    return chosen
