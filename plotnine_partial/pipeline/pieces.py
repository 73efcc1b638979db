"""Cut a layer's rows into the pieces that each get one curve or one text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..regression.arrays import Ints, combine_codes, renumber, rows_by_code, take
from ..regression.errors import check_fit_count
from ..regression.values import group_codes
from .aesthetics import grouping_columns
from .layer_rows import LayerRows
from .view import View


@dataclass
class Piece:
    view: View
    slice_code: int
    #: The aesthetics of its first row
    aesthetics: dict[str, Any]
    #: The view that it was cut from, and its rows there
    parent: View
    rows: Ints | None


class Pieces:
    """
    An aesthetic that varies within any piece is left to the points.
    """

    def __init__(
        self,
        rows: LayerRows,
        aesthetics: Iterable[str],
        views: Sequence[View] | None = None,
        by_group: bool = False,
        by_slice: bool = True,
    ) -> None:
        views = rows.views if views is None else views
        self._mapping, self._by_slice = rows.starting, by_slice
        self._columns = rows.aesthetics(views, aesthetics)
        self._grouping = grouping_columns(self._columns) if by_group else []
        self._codes = {
            ae: group_codes(c).astype(np.int32) + 1 for ae, c in self._columns.items()
        }
        self.shared = set(self._columns) - {"group"}
        self._pieces: list[Piece] = []
        start = 0
        for view in views:
            self._cut(view, start)
            start += len(view)

    def __iter__(self) -> Iterator[Piece]:
        return iter(self._pieces)

    def _cut(self, view: View, start: int) -> None:
        codes = {
            ae: each[start : start + len(view)] for ae, each in self._codes.items()
        }
        keys: list[Ints] = [codes[ae] for ae in self._grouping]
        if self._by_slice and view.slice_codes is not None:
            keys.append(view.slice_codes)
        groups: Sequence[Ints | None] = [None]
        if keys:
            combined = renumber(combine_codes(keys))
            check_fit_count(len(self._pieces) + int(combined.max()) + 1)
            groups = rows_by_code(combined)
        for rows in groups:
            part = view if rows is None else view.subset(rows)
            first = start + (0 if rows is None else rows[0])
            slice_code = 0 if part.slice_codes is None else int(part.slice_codes[0])
            held = self._held_moderators(part, slice_code)
            looks = {ae: column.iloc[first] for ae, column in self._columns.items()}
            self.shared -= {
                ae for ae in self.shared - held.keys() if np.ptp(take(codes[ae], rows))
            }
            self._pieces.append(Piece(part, slice_code, looks | held, view, rows))

    def _held_moderators(self, view: View, slice_code: int) -> dict[str, Any]:
        """
        An aesthetic that shows a numeric moderator gives a curve its slice's value.
        """
        slices = view.partial.slices
        if slices is None or not self._by_slice:
            return {}
        held = slices.held(np.array([slice_code]))
        rounded = [
            moderator.name for moderator in slices.moderators if moderator.rounds
        ]
        return {
            ae: held[code].iloc[0]
            for ae, code in self._mapping.items()
            if isinstance(code, str) and code in rounded
        }

    def frame(self, parts: Sequence[tuple[Piece, Mapping[str, Any]]]) -> pd.DataFrame:
        """
        One frame from each piece's columns, with a group for each piece.
        """
        if not parts:
            return no_rows()
        sizes = [len(next(iter(columns.values()))) for _, columns in parts]
        each = np.repeat(np.arange(len(parts)), sizes)
        frame: dict[str, Any] = {}
        for name in parts[0][1]:
            runs = map(np.broadcast_to, (columns[name] for _, columns in parts), sizes)
            frame[name] = np.concatenate(list(runs))
        for ae in sorted(self.shared):
            dtype = self._columns[ae].dtype
            looks = [piece.aesthetics[ae] for piece, _ in parts]
            frame[ae] = pd.Series(
                looks, dtype=float if dtype.kind in "iu" else dtype
            ).array.take(each)
        panels = np.array([piece.view.panel for piece, _ in parts])
        return pd.DataFrame({**frame, "group": each + 1, "PANEL": panels[each]})


def no_rows() -> pd.DataFrame:
    return pd.DataFrame({"PANEL": np.array([], int)})
