"""The data's rows, gathered by facet and group."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pandas as pd

from ..regression.arrays import Bools, Ints, combine_codes, renumber, rows_by_code
from ..regression.errors import check_fit_count, check_panel_count
from ..regression.values import codes_of, is_factor

CELL = "partial cell"


class Cells:
    """
    A cell is one combination of the facets' and the groups' values. The facet
    is handed a row for each cell, not for each row of the data.
    """

    def __init__(
        self,
        facets: Mapping[str, pd.Series],
        groups: Mapping[str, pd.Series],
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

    def units(self, splitting: Iterable[str]) -> Ints:
        """
        A code for each cell, equal where the group and these facets are equal.
        """
        return combine_codes(
            [_row_codes(self.facets[list(splitting)]), self.group_codes]
        )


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
