"""Columns as they come, turned into numbers, factors or times."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from .arrays import Bools, Floats, Ints

DAY = pd.Timedelta(days=1)


def plain(column: pd.Series) -> pd.Series:
    """
    The same values in a numpy dtype, where they are numbers, flags or times.
    """
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype | pd.DatetimeTZDtype):
        return column
    if isinstance(dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return column.astype(float) if dtype.kind in "iuf" else column
    if isinstance(dtype, pd.ArrowDtype) and dtype.name.startswith("dictionary"):
        levels = column.array.__arrow_array__().to_pandas()
        return levels.set_axis(column.index).rename(column.name)
    kind = types.infer_dtype(column, skipna=True)
    if kind == "boolean" and not column.isna().any():
        return column.astype(bool)
    if types.is_numeric_dtype(dtype) or kind in _NUMERIC_KINDS:
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        return pd.Series(numbers, index=column.index, name=column.name, copy=False)
    if dtype.kind == "m" or kind == "timedelta":
        return pd.to_timedelta(column.astype(object))
    if dtype.kind == "M" or kind in ("date", "datetime"):
        return pd.to_datetime(column.astype(object))
    return column


_NUMERIC_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}


def for_arithmetic(column: pd.Series) -> pd.Series:
    """
    A plain column, but for ids that are too large for a float.
    """
    numbers = plain(column)
    is_id = column.dtype.kind in "iu" and max(-numbers.min(), numbers.max()) >= 2**53
    return column if is_id else numbers


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf" and not is_factor(column)


def is_time(column: pd.Series) -> bool:
    return column.dtype.kind in "mM"


def is_factor(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def is_known(column: pd.Series) -> Bools:
    """
    Which rows are neither missing nor infinite.
    """
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "f":
        return np.isfinite(column.to_numpy())
    return column.notna().to_numpy()


def as_floats(column: pd.Series) -> Floats:
    """
    A plain column as floats. Times count in days, and dates from 1970.
    """
    if column.dtype.kind == "M":
        column = column - _epoch(column)
    return (column / DAY if is_time(column) else column).to_numpy(dtype=float)


def _epoch(dates: pd.Series) -> pd.Timestamp:
    return pd.Timestamp(0, unit="s", tz=dates.dt.tz)


def as_factor(column: pd.Series, levels: Any = None) -> pd.Series:
    """
    Any column as a factor: in its own level order, or else sorted.
    """
    if levels is not None:
        codes = pd.Index(levels).get_indexer(pd.Index(column))
        return pd.Series(pd.Categorical.from_codes(codes, levels))
    if is_factor(column):
        return column
    codes, found = pd.factorize(column, sort=True)
    return with_whole_levels(pd.Series(pd.Categorical.from_codes(codes, found)))


def like(column: pd.Series, template: pd.Series | pd.DataFrame) -> pd.Series:
    """
    Other rows of a variable, with its levels if it is a factor.
    """
    if isinstance(template, pd.DataFrame) or not is_factor(template):
        return plain(column)
    if is_factor(column):
        codes, found = codes_of(column), column.cat.categories
    else:
        codes, found = pd.factorize(column)
    places = template.cat.categories.astype(object).get_indexer(found.astype(object))
    codes = np.append(places, -1)[codes]
    return pd.Series(
        pd.Categorical.from_codes(codes, dtype=template.dtype, validate=False)
    )


def with_whole_levels(factor: pd.Series) -> pd.Series:
    """
    Arithmetic, or a missing value, turns a column of whole numbers into floats.
    """
    levels = factor.cat.categories
    if levels.dtype.kind != "f":
        return factor
    numbers = levels.to_numpy(float)
    is_whole = ((numbers == numbers.round()) & (abs(numbers) < 2**53)).all()
    return factor.cat.rename_categories(levels.astype(np.int64)) if is_whole else factor


def codes_of(factor: pd.Series) -> Ints:
    return factor.array.codes


def group_codes(column: pd.Series) -> Ints:
    """
    A code for each distinct value, in no set order, and -1 where missing.
    """
    if is_factor(column):
        return codes_of(column)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu" and len(column):
        ids = column.to_numpy()
        if int(ids.max()) - int(ids.min()) < 4 * len(ids):
            return np.subtract(ids, ids.min(), dtype=np.int64).astype(np.int32)
    return pd.factorize(column)[0].astype(np.int32)


def without_unused(factor: pd.Series, keep_first: bool = False) -> pd.Series:
    codes, levels = codes_of(factor), factor.cat.categories
    used = np.bincount(codes.astype(np.intp) + 1, minlength=len(levels) + 1)[1:] > 0
    used[:1] |= keep_first
    if used.all():
        return factor
    new_code = np.append(np.cumsum(used) - 1, -1)
    return pd.Series(pd.Categorical.from_codes(new_code[codes], levels[used]))


def as_variable(column: Any) -> pd.Series:
    """
    A column that a model has already accepted: numbers, times, or a factor.
    """
    column = plain(column)
    return column if is_number(column) or is_time(column) else as_factor(column)


def positions(column: pd.Series) -> Floats:
    """
    A variable along an axis: numbers, days, or a factor's levels from 1 up.
    """
    if is_factor(column):
        codes = codes_of(column)
        return np.where(codes < 0, np.nan, codes + 1.0)
    return as_floats(column)


def at_positions(numbers: Floats, column: pd.Series) -> pd.Series:
    """
    The inverse of `positions`: numbers as values of this variable.
    """
    if is_factor(column):
        codes = np.rint(numbers).astype(np.intp) - 1
        return pd.Series(pd.Categorical.from_codes(codes, dtype=column.dtype))
    if not is_time(column):
        return pd.Series(numbers, copy=False)
    spans = pd.Series(np.round(numbers * 86_400e6).astype("timedelta64[us]"))
    return spans + _epoch(column) if column.dtype.kind == "M" else spans
