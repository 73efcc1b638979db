"""Columns as they come, turned into numbers, factors or times."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from plotnine.exceptions import PlotnineError

from .arrays import Bools, Floats, Ints
from .errors import listing

DAY = pd.Timedelta(days=1)

_NUMBER = r"[\s(]*[-+\u2212<>]?\s*[$€£¥]?\s*[.,]?\d[\d.,'\u2019\s\u00a0\u202f]*"
_NUMBER += r"(?:[eE][-+]?\d+)?\s*[%$€£¥)]?\s*"
_DATE = r"\s*\d{1,4}[-/.](?:\d{1,2}|[A-Za-z]{3})[-/.]\d{1,4}(?:[ T].*)?\s*"
_INSPECTED_LEVELS = 2_000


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


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf" and not is_factor(column)


def is_time(column: pd.Series) -> bool:
    return column.dtype.kind in "mM"


def is_factor(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def is_known(column: pd.Series) -> Bools:
    """
    Which rows of a plain column are neither missing nor infinite.
    """
    if column.dtype.kind == "f":
        return np.isfinite(column.to_numpy())
    return column.notna().to_numpy()


def as_floats(column: pd.Series) -> Floats:
    """
    A plain column as floats. Times count in days, and dates from 1970.
    """
    if column.dtype.kind == "M":
        column = column - _epoch(column)
    return (column / DAY if is_time(column) else column).to_numpy(dtype=float)


def like(numbers: Floats, column: pd.Series) -> pd.Series:
    """
    The inverse of `as_floats`: numbers in the units of a plain column.
    """
    if not is_time(column):
        return pd.Series(numbers, copy=False)
    spans = pd.Series(np.round(numbers * 86_400e6).astype("timedelta64[us]"))
    return spans + _epoch(column) if column.dtype.kind == "M" else spans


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
    # A missing value turns a column of whole numbers into floats.
    if found.dtype.kind == "f":
        whole = found.to_numpy(float)
        if ((whole == whole.round()) & (abs(whole) < 2**53)).all():
            found = found.astype(np.int64)
    return pd.Series(pd.Categorical.from_codes(codes, found))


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


def text_as_factor(column: pd.Series, name: str) -> pd.Series:
    """
    Text as a factor, unless it looks like something that was misread.
    """
    factor = as_factor(column)
    levels = factor.cat.categories
    step = max(len(levels) // _INSPECTED_LEVELS, 1)
    text = pd.Series([str(level) for level in levels[::step]], dtype=object)
    if len(text) == 0:
        return factor
    as_is = f"or write C({_quoted(name)}) in a formula if it is a factor"
    dates, numbers = text.str.fullmatch(_DATE), text.str.fullmatch(_NUMBER)
    if dates.mean() > 0.5:
        raise PlotnineError(
            f"`{name}` holds dates stored as text, such as `{text[dates].iloc[0]}`. "
            f"Convert it with pandas.to_datetime(), {as_is}."
        )
    if numbers.mean() > 0.5:
        unreadable = text[pd.to_numeric(text, errors="coerce").isna()]
        example = (unreadable if len(unreadable) else text).iloc[0]
        raise PlotnineError(
            f"`{name}` holds numbers stored as text, such as `{example}`. Read "
            "the file with decimal=, thousands= or na_values=, or convert it "
            f"with pandas.to_numeric(), {as_is}."
        )
    plainly = text.str.normalize("NFKC").str.casefold().str.strip().str.rstrip(".")
    if (repeated := plainly[plainly.duplicated() & (plainly != "")]).size:
        twins = listing(text[plainly == repeated.iloc[0]], 2)
        raise PlotnineError(
            f"`{name}` has levels that differ only in spaces, case or encoding, "
            f"such as {twins}. Spell them alike, {as_is}."
        )
    blank = levels[::step][(text.str.strip() == "").to_numpy()]
    return factor.cat.remove_categories(blank) if len(blank) else factor


def _quoted(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"


def as_variable(column: Any) -> pd.Series:
    """
    A column that a model has already accepted: numbers, times, or a factor.
    """
    column = plain(column)
    return column if is_number(column) or is_time(column) else as_factor(column)
