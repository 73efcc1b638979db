"""Cut a layer's rows into the pieces that each get one curve or one text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data.arrays import Ints, combine_codes, renumber, rows_by_code, take
from ..data.refusals import check_fit_count
from ..data.values import group_codes
from .aesthetics import grouping_columns
from .layer_rows import LayerRows
from .portion import Portion
from .titles import slice_keys


@dataclass(frozen=True, eq=False)
class Piece:
    portion: Portion
    slice_code: int
    #: Which stretch of x it is, between the curve's jumps, and its share of the rows
    segment: int
    share: float
    #: The aesthetics of its first row
    aesthetics: dict[str, Any]

    @property
    def lane(self) -> float:
        return self.portion.lanes.get(self.slice_code, 0)


#: Each piece, with the columns that were computed for it
Parts = list[tuple[Piece, dict[str, Any]]]


class Pieces:
    """
    An inherited aesthetic that varies within any piece is left to the points.
    """

    def __init__(
        self,
        rows: LayerRows,
        aesthetics: Iterable[str],
        portions: Sequence[Portion] | None = None,
        by_group: bool = False,
        by_slice: bool = True,
        by_segment: bool = True,
        every_slice: bool = False,
    ) -> None:
        portions = rows.portions if portions is None else portions
        self._mapping, self._by_slice = {**rows.starting, **rows.late}, by_slice
        self._by_segment, self._keys = by_segment, slice_keys(rows.plan)
        self._columns = rows.aesthetics(portions, aesthetics)
        self.grouping = grouping_columns(self._columns) if by_group else []
        self._codes = {
            # To tell whether a number varies, its bits are enough.
            ae: c.to_numpy().view(np.int64)
            if c.dtype == float and ae not in self.grouping
            else group_codes(c).astype(np.int32) + 1
            for ae, c in self._columns.items()
        }
        self.shared = set(self._columns) - {"group"}
        self._pieces: list[Piece] = []
        start = 0
        for portion in portions:
            first = len(self._pieces)
            self._cut(portion, start)
            if every_slice and portion.spans_all_slices:
                self._pieces[first:] = self._in_every_slice(
                    portion, self._pieces[first:]
                )
            start += len(portion)
        for ae in (self._columns.keys() - self.shared - {"group"}) & set(rows.own):
            raise PlotnineError(
                f"{rows.name} maps {ae} to something that varies within one of its "
                "lines or texts. Map it on the points, or use fit_by='group'."
            )

    def __iter__(self) -> Iterator[Piece]:
        return iter(self._pieces)

    def _cut(self, portion: Portion, start: int) -> None:
        codes = {ae: c[start : start + len(portion)] for ae, c in self._codes.items()}
        keys: list[Ints] = [codes[ae] for ae in self.grouping]
        if self._by_slice and portion.slice_codes is not None:
            keys.append(portion.slice_codes)
        curves = renumber(combine_codes(keys)) if keys else None
        edges = portion.partial.edges if self._by_segment else np.empty(0)
        segments = np.searchsorted(edges, portion.x) if len(edges) else None
        groups: Sequence[Ints | None] = [None]
        if keys := [key for key in (curves, segments) if key is not None]:
            combined = renumber(combine_codes(keys))
            check_fit_count(len(self._pieces) + int(combined.max()) + 1)
            groups = rows_by_code(combined)
        sizes = [len(portion)] if curves is None else np.bincount(curves)
        for rows in groups:
            part = portion if rows is None else portion.subset(rows)
            first = 0 if rows is None else int(rows[0])
            slice_code = 0 if part.slice_codes is None else int(part.slice_codes[0])
            held = self._held_moderators(part, slice_code)
            looks = {ae: c.array[start + first] for ae, c in self._columns.items()}
            self.shared -= {
                ae for ae in self.shared - held.keys() if np.ptp(take(codes[ae], rows))
            }
            segment = 0 if segments is None else int(segments[first])
            share = len(part) / sizes[0 if curves is None else curves[first]]
            self._pieces.append(Piece(part, slice_code, segment, share, looks | held))

    def _in_every_slice(self, portion: Portion, found: list[Piece]) -> Iterator[Piece]:
        """
        Values that the user chose each get a curve over all of x.
        """
        assert portion.partial.slices is not None
        looks = {piece.slice_code: piece.aesthetics for piece in found}
        segments = np.searchsorted(portion.partial.edges, portion.x)
        parts = {
            n: portion.subset(r) for n, r in enumerate(rows_by_code(segments)) if len(r)
        }
        for code, label in enumerate(portion.partial.slices.labels()):
            own = looks.get(code, found[0].aesthetics) | self._held_moderators(
                portion, code
            )
            own |= {ae: self._keys[label] for ae in own if self._maps(ae, "slice")}
            yield from (Piece(part, code, n, 1, own) for n, part in parts.items())

    def _maps(self, aesthetic: str, name: str) -> bool:
        return isinstance(code := self._mapping.get(aesthetic), str) and code == name

    def _held_moderators(self, portion: Portion, slice_code: int) -> dict[str, Any]:
        """
        An aesthetic that shows a numeric moderator gives a curve its slice's value.
        """
        slices = portion.partial.slices
        if slices is None or not self._by_slice:
            return {}
        held = slices.held(np.array([slice_code]))
        rounded = [moderator.name for moderator in slices.shown if moderator.rounds]
        return {
            ae: held[code].iloc[0]
            for ae, code in self._mapping.items()
            if ae in self._columns and isinstance(code, str) and code in rounded
        }

    def frame(self, parts: Parts) -> pd.DataFrame:
        """
        One frame from each piece's columns, with a group for each piece.
        """
        if not parts:
            return no_rows()
        frame, each = stacked([columns for _, columns in parts])
        if "x" in frame:
            frame["x"] = frame["x"] + np.array([piece.lane for piece, _ in parts])[each]
        for ae in sorted(self.shared):
            dtype = self._columns[ae].dtype
            looks = [piece.aesthetics[ae] for piece, _ in parts]
            frame[ae] = pd.Series(
                looks, dtype=float if dtype.kind in "iu" else dtype
            ).array.take(each)
        panels = np.array([piece.portion.panel for piece, _ in parts])
        return pd.DataFrame({**frame, "group": each + 1, "PANEL": panels[each]})


def stacked(parts: Sequence[Mapping[str, Any]]) -> tuple[dict[str, Any], Ints]:
    """
    Columns end to end, and the part that each row is from. A part's first column
    gives its length; single values are repeated, and absent ones are missing.

    >>> columns, each = stacked([{"a": [1, 2], "b": 0}, {"a": [3]}])
    >>> columns["b"].tolist(), each.tolist()
    ([0.0, 0.0, nan], [0, 0, 1])
    """
    sizes = [np.size(next(iter(part.values()))) for part in parts]
    columns = {
        name: np.concatenate([
            np.broadcast_to(np.asarray(part.get(name, np.nan)), size)
            for part, size in zip(parts, sizes, strict=True)
        ])
        for name in dict.fromkeys(name for part in parts for name in part)
    }  # fmt: skip
    return columns, np.repeat(np.arange(len(parts)), sizes)


def no_rows() -> pd.DataFrame:
    return pd.DataFrame({"PANEL": np.array([], int)})
