"""The data's rows, gathered by facet and group."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from ..data.arrays import Bools, Ints, combine_codes, renumber, rows_by_code
from ..data.refusals import check_fit_count, check_panel_count
from ..data.values import codes_of, is_factor

CELL = "partial cell"
#: The rows that one regression is fitted to, as codes that cells share
Unit = frozenset[int]


class Cells:
    """
    A cell is one combination of the facets' and the groups' values. The facet
    is handed a row for each cell, not for each row of the data.
    """

    def __init__(
        self,
        facets: Mapping[str, pd.Series],
        groups: Mapping[str, pd.Series],
        splitting: list[str],
        usable: Bools,
        repeats: int,
    ) -> None:
        self.n_rows = len(usable)
        codes = _combined(facets.values())
        check_panel_count(repeats * _count(codes))
        if groups:
            codes = _combined([*facets.values(), *groups.values()])
            check_fit_count(_count(codes))
        self._rows = None if codes is None else rows_by_code(codes)
        first = np.array([rows[0] for rows in self._rows] if self._rows else [0])
        self.facets = _at(facets, first)
        self.groups = _at(groups, first)
        self.group_codes = _row_codes(self.groups)
        self._splitting = splitting
        self._unit_codes = self._codes_by(splitting)
        self._members = rows_by_code(self._unit_codes)
        has_gap = self.facets.isna().any(axis=1) | self.groups.isna().any(axis=1)
        # An empty row in the file must not become a panel called "nan".
        self.ids = [
            cell
            for cell, gap in enumerate(has_gap)
            if not gap or usable[self.rows([cell])].any()
        ]

    def frame(self) -> pd.DataFrame:
        frame = self.facets.assign(**{CELL: range(len(self.facets))}).iloc[self.ids]
        for name in self.facets:
            column = frame[name]
            if (
                column.dtype == float
                and self.facets[name].hasnans
                and (column % 1 == 0).all()
            ):
                frame[name] = column.astype(np.int64)
        return frame.reset_index(drop=True)

    def rows(self, cells: Collection[int]) -> Ints | None:
        """
        The positions in these cells, in order, or `None` for all rows.
        """
        if self._rows is None or len(cells) == len(self._rows):
            return None
        parts = [self._rows[cell] for cell in cells]
        return (
            parts[0]
            if len(parts) == 1
            else np.sort(np.concatenate(parts), kind="stable")
        )

    def count(self, names: list[str]) -> int:
        known = [name for name in names if name in self.facets]
        return len(self.facets[known].drop_duplicates()) if known else 1

    def units(self, margins: Sequence[list[str]]) -> list[Unit]:
        """
        Those that the cells fall in and, for a grid's sides, those of its margins.
        """
        units: dict[Unit, None] = {}
        heads = ([side[:n] for n in range(len(side), -1, -1)] for side in margins)
        for kept in itertools.product(*heads):
            names = [
                n for n in self._splitting if not kept or any(n in k for k in kept)
            ]
            ids = np.array(self.ids, int)
            for cells in rows_by_code(renumber(self._codes_by(names)[ids])):
                units[self.unit_of(ids[cells].tolist())] = None
        return list(units)

    def unit_of(self, cells: list[int]) -> Unit:
        return frozenset(self._unit_codes[cells].tolist())

    def members(self, unit: Unit) -> list[int]:
        return [cell for code in unit for cell in self._members[code].tolist()]

    def rows_of(self, unit: Unit) -> Ints | None:
        return self.rows(self.members(unit))

    def size(self, unit: Unit) -> int:
        if self._rows is None:
            return self.n_rows
        return sum(len(self._rows[cell]) for cell in self.members(unit))

    def is_whole(self, unit: Unit) -> bool:
        members = self.members(unit)
        return len(members) >= len(self.ids) and set(members).issuperset(self.ids)

    def _codes_by(self, facets: list[str]) -> Ints:
        return combine_codes([_row_codes(self.facets[facets]), self.group_codes])


def _sorted_codes(column: pd.Series) -> Ints:
    codes = (
        codes_of(column) if is_factor(column) else pd.factorize(column, sort=True)[0]
    )
    return np.where(codes < 0, int(codes.max()) + 1, codes.astype(np.int32))


def _combined(columns: Iterable[pd.Series]) -> Ints | None:
    parts = [_sorted_codes(column) for column in columns]
    return renumber(combine_codes(parts)) if parts else None


def _count(codes: Ints | None) -> int:
    return 1 if codes is None else int(codes.max()) + 1


def _at(columns: Mapping[str, pd.Series], rows: Ints) -> pd.DataFrame:
    values = {name: column.array.take(rows) for name, column in columns.items()}
    return pd.DataFrame(values, index=range(len(rows)))


def _row_codes(frame: pd.DataFrame) -> Ints:
    codes = _combined(frame[name] for name in frame)
    return np.zeros(len(frame), np.int32) if codes is None else codes
