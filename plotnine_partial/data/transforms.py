"""The functions that a formula can call."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from . import values
from .refusals import check_design_size

#: Those that learn from the data
SPLINES = ("bs", "cr", "cs", "cc", "poly")
SCALINGS = ("center", "scale", "standardize")
#: What to write in place of a function that R or another library has
ADVICE = {
    "ns": "For a natural spline, write cr(x, df=4).",
    "rcs": "For a restricted cubic spline, write cr(x, df=4).",
    "s": "Penalized smooths are not fitted. For a spline, write cr(x, df=5).",
    "i": "For a factor, write C(g, Treatment(reference)).",
    "cbind": "For a binomial's counts, write hits + misses ~ x.",
    "offset": "Give it to the layer, as offset=.",
    "ifelse": "Write np.where(condition, a, b).",
}


@dataclass
class Coded:
    """
    What `C()` returns: a column that is to be a factor.
    """

    data: Any
    contrasts: Any = None
    levels: Any = None


@cache
def transforms() -> dict[str, Any]:
    from formulaic.transforms import TRANSFORMS

    learning = {
        n: _guarded(n, TRANSFORMS[n]) for n in SPLINES + SCALINGS if n in TRANSFORMS
    }
    return {**TRANSFORMS, **learning, "C": Coded, "pd": pd}


def _guarded(name: str, transform: Callable[..., Any]) -> Any:
    """
    Check the width first, count dates in days, and learn from known rows alone:
    one missing value would make the mean, and so every row, missing.
    """
    from formulaic.transforms import stateful_transform

    def guarded(data: Any, *args: Any, _state: Any = None, **kwargs: Any) -> Any:
        if np.ndim(data) != 1:
            return transform(data, *args, _state=_state, **kwargs)
        given = inspect.signature(transform).bind(data, *args, **kwargs).arguments
        width = given.get("df") or given.get("degree") or 1
        check_design_size(len(data), int(width), f"{name}()")
        numbers = values.as_floats(values.plain(pd.Series(data)))
        known = np.isfinite(numbers)
        if known.all():
            return transform(numbers, *args, _state=_state, **kwargs)
        part = as_columns(transform(numbers[known], *args, _state=_state, **kwargs))
        return part.set_axis(np.flatnonzero(known)).reindex(range(len(known)))

    return stateful_transform(guarded)


def as_columns(result: Any) -> pd.Series | pd.DataFrame:
    """
    What a function returned: one column, or a frame of several numeric ones.
    """
    result = getattr(result, "__wrapped__", result)  # formulaic's FactorValues
    if isinstance(result, dict):
        result = pd.DataFrame({key: np.asarray(result[key]) for key in result})
    if np.ndim(result) != 2:
        array = result.array if isinstance(result, pd.Series) else result
        return pd.Series(array, copy=False)
    matrix = pd.DataFrame(result).astype(float).reset_index(drop=True)
    if isinstance(result, np.ndarray):
        matrix.columns = pd.RangeIndex(1, matrix.shape[1] + 1)
    return matrix.iloc[:, 0] if matrix.shape[1] == 1 else matrix
