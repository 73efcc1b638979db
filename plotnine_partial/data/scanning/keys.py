"""Numbers that stand for the same values in every batch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .. import values
from ..arrays import Ints, combine_codes, first_rows, rows_by_code, take
from .tally import coded

Keys = NDArray[np.uint64]
_ODD = np.uint64(0x9E3779B97F4A7C15)


def keys_of(column: pd.Series) -> Keys:
    """
    A batch with a gap holds its whole numbers as floats, which must not matter.

    >>> bool(keys_of(pd.Series([7]))[0] == keys_of(pd.Series([7.0, None]))[0])
    True
    """
    if values.is_factor(column):
        of_levels = keys_of(pd.Series(column.cat.categories))
        return np.append(of_levels, _ODD)[values.codes_of(column)]
    column = values.for_arithmetic(column) if column.count() else column
    keys, known = np.full(len(column), _ODD), column.notna().to_numpy()
    if column.dtype.kind in "iu":
        keys[known] = column[known].to_numpy().astype(np.uint64)
    elif values.is_number(column) or values.is_time(column):
        numbers = values.as_floats(column[known])
        is_whole = (numbers == np.floor(numbers)) & (abs(numbers) < 2.0**63)
        whole = np.where(is_whole, numbers, 0).astype(np.int64)
        keys[known] = np.where(is_whole, whole, numbers.view(np.int64)).view(np.uint64)
    else:
        keys[known] = pd.util.hash_array(column[known].astype(str).to_numpy(object))
    return keys


def fingerprints(column: pd.Series) -> Keys:
    """
    For each row of one of the source's own columns, and fast.
    """
    if column.dtype.kind in "iu":
        whole = column.fillna(0) if column.hasnans else column
        return whole.to_numpy().astype(np.int64, copy=False).view(np.uint64)
    if (column := values.plain(column)).dtype.kind in "bf":
        return values.as_floats(column).view(np.uint64)
    groups = Groups([column], len(column))
    return groups.keys[groups.codes]


def mixed(parts: Iterable[Keys], size: int) -> Keys:
    """
    One well-spread key from several.
    """
    keys, high = np.full(size, _ODD), np.empty(size, np.uint64)
    rounds: list[Any] = [*parts, _ODD, _ODD]
    for part in rounds:
        keys += part
        keys ^= np.right_shift(keys, np.uint64(32), out=high)
        keys *= _ODD
    return keys


class Groups:
    """
    The combinations of some columns' values in one batch. A gap is a value too.
    """

    def __init__(self, columns: Sequence[pd.Series], n_rows: int) -> None:
        self._columns, self._size = columns, min(n_rows, 1)
        self.codes: Ints = np.broadcast_to(np.intp(0), n_rows)
        #: The values themselves, where they are one column of ids
        self._ids = None
        if not (columns and n_rows):
            return
        if len(columns) == 1 and columns[0].dtype in (np.int32, np.int64):
            self.codes, self._ids = coded(columns[0].to_numpy())
            self._size = len(self._ids)
        else:
            parts = [values.group_codes(column) + np.intp(1) for column in columns]
            self.codes, found = coded(combine_codes(parts))
            self._size = len(found)

    def __len__(self) -> int:
        return self._size

    @cached_property
    def firsts(self) -> Ints:
        return (
            first_rows(self.codes, len(self))
            if len(self) > 1
            else np.zeros(len(self), int)
        )

    @cached_property
    def parts(self) -> list[Keys]:
        """
        For each column, its key in each group.
        """
        if self._ids is not None:
            return [keys_of(pd.Series(self._ids))]
        return [keys_of(take(column, self.firsts)) for column in self._columns]

    @cached_property
    def keys(self) -> Keys:
        return mixed(self.parts, len(self))

    def rows(self) -> dict[int, Ints | None]:
        """
        By key. `None` stands for all rows.
        """
        every: Sequence[Ints | None] = [None] * len(self)
        if len(self) > 1:
            every = rows_by_code(self.codes)
        return dict(zip(self.keys.tolist(), every, strict=True))
