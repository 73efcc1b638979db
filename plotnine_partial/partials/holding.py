"""Read `at=` and `reference=` against the data."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import Floats
from ..data.refusals import listing, suggestion
from ..data.variables import Variables
from .lookup import is_in_model, variable_named
from .slices import Moderator, column_of


def position(column: pd.Series, value: Any, asker: str) -> float:
    """
    Where a value lies along a variable's axis. It must be one that the data spans.
    """
    if values.is_factor(column):
        levels = list(column.cat.categories)
        for place, level in enumerate(levels, 1):
            if str(level) == str(value) or (np.isscalar(value) and level == value):
                return place
        raise PlotnineError(
            f"{asker} is not a level. {suggestion(str(value), map(str, levels))}"
        )
    try:
        if values.is_time(column):
            is_date = column.dtype.kind == "M"
            given = pd.Timestamp(value) if is_date else pd.Timedelta(value)
            if is_date and given.tz is None:
                given = given.tz_localize(column.dt.tz)
            if isinstance(value, Real):
                raise TypeError
            number = values.as_floats(pd.Series([given]))[0]
        else:
            number = float(value)
    except (TypeError, ValueError):
        kind = "a date or duration" if values.is_time(column) else "a number"
        raise PlotnineError(f"{asker} is not understood. Give it {kind}.") from None
    numbers = values.as_floats(column)
    if not numbers.min() <= number <= numbers.max():
        raise PlotnineError(
            f"{asker} is outside the data, which run from {column.min()} to "
            f"{column.max()}. Choose a value in that range."
        )
    return number


def held_at(
    variables: Variables, offset: Floats | None, key: str, given: Any
) -> Moderator:
    design = variables.design
    is_term = is_in_model(variables, key)
    name = variable_named(variables, key) if is_term else key
    in_offset = None
    if offset is not None and name in design.table:
        in_offset = _offset_function(offset, design.source(name))
    if not (is_term or in_offset):
        raise PlotnineError(
            f"at= names `{key}`, which is no variable of the model's terms or offset. "
            f"Choose from {listing(variables.names)}. To hold an absorbed factor, "
            "put it among the controls."
        )
    column, is_list = column_of(variables, name), np.ndim(given) > 0
    wanted = list(given) if is_list else [given]
    if not wanted:
        raise PlotnineError(f"at= gives `{key}` no value. Give it one, or a list.")
    if not is_term and all(
        isinstance(value, Real) and float(value) > 0 for value in wanted
    ):
        points = np.array(wanted, float)  # an exposure is a unit, and needs no data
    else:
        asker = "at={{{!r}: {!r}}}".format
        points = np.array([position(column, v, asker(key, v)) for v in wanted], float)
    points = pd.unique(points) if values.is_factor(column) else np.unique(points)
    return Moderator(
        name,
        values.at_positions(points, column),
        rounds=not (is_list and values.is_factor(column)),
        is_shown=is_list,
        is_asked=True,
        offsets=in_offset(points) if in_offset else None,
    )


def _offset_function(
    offset: Floats, column: pd.Series
) -> Callable[[Floats], Floats] | None:
    """
    The offset at other values of a column, if it is that column or its log.
    """
    if not values.is_number(column):
        return None
    for form in (np.log, np.asarray):
        with np.errstate(all="ignore"):
            rest = offset - form(values.as_floats(column))
        if np.ptp(rest) <= 1e-9 * max(abs(offset).max(), 1) and np.ptp(offset):
            return lambda points: form(points) + rest[0]
    return None
