"""Array types and the few array operations that every module shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
PerRow = TypeVar("PerRow", bound=NDArray[Any] | pd.Series | None)

BLOCK_CELLS = 2**17


def take(values: PerRow, rows: Ints | None) -> PerRow:
    """
    Select rows by position. `None` stands for all rows, and costs no copy.
    """
    if rows is None or values is None:
        return values
    if isinstance(values, pd.Series):
        return pd.Series(values.array.take(rows), name=values.name, copy=False)
    return cast(PerRow, values[rows])


def selection(rows: Ints, total: int) -> Ints | None:
    """
    Sorted, distinct positions as `take` wants them: `None` if they are all.
    """
    return None if len(rows) == total else rows


def find_sorted(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """
    Which of `wanted` are in `ordered`, and where.

    >>> [each.tolist() for each in find_sorted(np.array([2, 5]), np.array([5, 3]))]
    [[0], [1]]
    """
    places = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    found = np.flatnonzero(ordered[places] == wanted)
    return found, places[found]


def first_rows(codes: Ints, size: int) -> Ints:
    """
    For each code below `size`, a position that holds it, or -1.

    >>> first_rows(np.array([2, 0, 2]), 3).tolist()
    [1, -1, 0]
    """
    rows = np.full(size, -1)
    rows[codes[::-1]] = np.arange(len(codes))[::-1]
    return rows


def blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """
    Runs of rows small enough to stay in the processor's cache.
    """
    size = max(BLOCK_CELLS // max(n_columns, 1), 16 * n_columns, 1)
    return (slice(start, start + size) for start in range(0, n_rows, size))


def weighted_mean(values: Floats, weight: Floats | None) -> Any:
    """
    The mean of a vector, or of each column of a matrix.

    >>> float(weighted_mean(np.array([1.0, 4.0]), np.array([2.0, 1.0])))
    2.0
    """
    if weight is None:
        return values.mean(axis=0)
    return weight @ values / weight.sum()


def weighted(values: Floats, weight: Floats | None) -> Floats:
    return values if weight is None else values * weight


def repeated(values: NDArray[Any], copies: Floats | None) -> NDArray[Any]:
    """
    Each value as often as it counts or, past some millions, in proportion.

    >>> repeated(np.array([5.0, 7.0]), np.array([1.0, 2.0])).tolist()
    [5.0, 7.0, 7.0]
    """
    if copies is None:
        return values
    ends = copies.cumsum()
    step = max(ends[-1] / max(len(values), 2_000_000), 1)
    return values[np.searchsorted(ends, np.arange(step / 2, ends[-1], step))]


def renumber(codes: Ints) -> Ints:
    """
    Close the gaps in non-negative codes, keeping their order.

    >>> renumber(np.array([7, 2, 7])).tolist()
    [1, 0, 1]
    """
    present = np.bincount(codes) > 0
    if present.all():
        return codes
    return (np.cumsum(present, dtype=np.int32) - 1)[codes]


def combine_codes(parts: Sequence[Ints]) -> Ints:
    """
    One code for each combination that occurs, or -1 where any part is -1.

    >>> combine_codes([np.array([0, 0, 1]), np.array([1, -1, 1])]).tolist()
    [0, -1, 1]
    """
    combined = parts[0]
    for part in parts[1:]:
        known = (combined >= 0) & (part >= 0)
        chosen: Any = slice(None) if known.all() else known
        pairs = (combined.astype(np.int64) * (int(part.max()) + 1) + part)[chosen]
        is_dense = pairs.max(initial=0) < 4 * len(pairs)
        combined = np.full(len(part), -1, np.int32)
        combined[chosen] = (
            renumber(pairs) if is_dense else pd.factorize(pairs, sort=True)[0]
        )
    return combined


def edges_below(edges: Any, x: Floats) -> Ints:
    """
    As `searchsorted`, whose branches cost more than a few comparisons with them all.

    >>> edges_below([1, 2], np.array([1.0, 1.5, 7.0])).tolist()
    [0, 1, 2]
    """
    if len(edges) > 64:
        return np.searchsorted(edges, x)
    counts = np.zeros(len(x), np.uint8)
    for rows in blocks(len(x), 2):
        for edge in edges:
            counts[rows] += (x[rows] > edge).view(np.uint8)
    return counts.astype(np.intp)


def extremes(numbers: Floats, codes: Ints | None) -> Iterator[Ints]:
    """
    The rows that have their code's lowest finite number, and then its highest.

    >>> [r.tolist() for r in extremes(np.array([3.0, 1, 2]), np.array([0, 0, 1]))]
    [[1, 2], [0, 2]]
    """
    if np.isinf(numbers).any():
        numbers = np.where(np.isinf(numbers), np.nan, numbers)
    for pick in (np.fmin, np.fmax):
        if codes is None:
            yield np.flatnonzero(numbers == pick.reduce(numbers))
        else:
            ends = np.full(codes.max() + 1, np.nan)
            pick.at(ends, codes, numbers)
            yield np.flatnonzero(numbers == ends[codes])


def rows_by_code(codes: Ints) -> list[Ints]:
    """
    For each code from 0 up, the positions that hold it.

    >>> [rows.tolist() for rows in rows_by_code(np.array([1, 0, 1]))]
    [[1], [0, 2]]
    """
    counts = np.bincount(codes)
    # numpy sorts 16-bit keys by radix, in linear time.
    keys = codes.astype(np.uint16) if len(counts) < 2**16 else codes
    return list(np.split(np.argsort(keys, kind="stable"), counts.cumsum()[:-1]))
