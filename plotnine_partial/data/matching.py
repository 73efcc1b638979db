"""Find one table's rows in another, by what they hold."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from . import values
from .arrays import Ints, combine_codes
from .table import Table


class NoMatch(Exception):
    """
    The rows are not there, or cannot be told apart. Its text says which.
    """


def locate(part: Table, whole: Table, deciding: Collection[str]) -> Ints:
    """
    The position in `whole` of each row of `part`.

    The `deciding` columns must agree wherever both tables have them. Rows that
    agree in all of those are drawn at the same place, so either will do.
    """
    shared = [name for name in part if name in whole]
    keys = [name for name in shared if name in deciding]
    if not keys:
        raise NoMatch("they share no column of the model")
    has_all, guesses = len(keys) == len(deciding), _guesses(part, whole)

    def confirmed(columns: list[str]) -> Iterator[Ints]:
        return (
            g for g in guesses if all(_agree(part[n], whole[n], g) for n in columns)
        )

    # Most of a table cannot agree by chance, so it is spared the other columns.
    if has_all and 2 * part.n_rows > whole.n_rows:
        for guess in confirmed(keys):
            return guess
    for columns in (shared, keys):
        for guess in confirmed(columns) if has_all or columns is shared else ():
            return guess
        positions, tied = _join(part, whole, columns)
        if (positions >= 0).all():
            if tied and not has_all:
                raise NoMatch("several rows have the same values in the shared columns")
            return positions
    raise NoMatch(f"{(positions < 0).sum():,} of {part.n_rows:,} rows have no equal")


def _guesses(part: Table, whole: Table) -> list[Ints]:
    guesses: list[Ints] = []
    by_position: list[Ints] = []
    if part.n_rows == whole.n_rows:
        guesses.append(np.arange(whole.n_rows))
    if part.index.dtype.kind == "i" and part.n_rows:
        labels = part.index.to_numpy()  # pyfixest numbers rows by position
        if labels.min() >= 0 and labels.max() < whole.n_rows:
            by_position = [labels]
    if whole.index.is_unique and part.index.nlevels == whole.index.nlevels:
        by_label = whole.index.get_indexer(part.index)
        if (by_label >= 0).all():
            guesses.append(by_label)
    return [g for g in guesses + by_position if np.bincount(g).max(initial=0) <= 1]


def _agree(part: pd.Series, whole: pd.Series, positions: Ints) -> bool:
    whole = whole.iloc[positions]
    if part.array.equals(whole.array):
        return True
    codes = _joint_codes(part, whole)
    return bool((codes[: len(part)] == codes[len(part) :]).all())


def _joint_codes(part: pd.Series, whole: pd.Series) -> Ints:
    columns = [values.plain(column) for column in (part, whole)]
    if all(map(values.is_number, columns)):
        columns = [column.astype(float) for column in columns]
    elif columns[0].dtype != columns[1].dtype:
        columns = [column.astype(object) for column in columns]
    both = pd.concat(columns, ignore_index=True)
    try:
        return pd.factorize(both)[0] + 1
    except TypeError:  # lists and the like
        return pd.factorize(both.astype(str))[0] + 1


def _join(part: Table, whole: Table, columns: list[str]) -> tuple[Ints, bool]:
    """
    Pair equal rows one to one, and say whether any had a choice.
    """
    codes = combine_codes([_joint_codes(part[name], whole[name]) for name in columns])
    wanted, offered = codes[: part.n_rows], codes[part.n_rows :]
    supply = np.bincount(offered, minlength=int(codes.max()) + 1)
    repeat = pd.Series(wanted).groupby(wanted).cumcount().to_numpy()
    found = repeat < supply[wanted]
    slots = (supply.cumsum() - supply)[wanted] + repeat
    positions = np.full(part.n_rows, -1)
    positions[found] = np.argsort(offered, kind="stable")[slots[found]]
    return positions, bool((supply[wanted] > 1).any())
