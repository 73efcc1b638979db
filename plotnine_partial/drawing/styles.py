"""Columns of aesthetics as matplotlib wants them, without a loop over rows."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from numpy.typing import NDArray


def compact(column: pd.Series) -> NDArray[np.float64]:
    """
    A numeric column, cut to one entry if it is constant.

    >>> compact(pd.Series([2, 2, 2])).tolist()
    [2.0]
    """
    numbers = column.to_numpy()
    if not numbers.strides[0] or (numbers == numbers[0]).all():
        numbers = numbers[:1]
    return numbers.astype(float)


def distinct(column: pd.Series) -> tuple[NDArray[Any], list[Any]]:
    """
    Codes into a list of values, cut to one code if the column is constant.
    A missing value has code -1, and the list ends with `None` for it.
    """
    if isinstance(column.array, pd.Categorical):
        codes, values = column.array.codes, column.array.categories
    else:
        codes, values = pd.factorize(column)
    return codes[:1] if (codes == codes[0]).all() else codes, [*values, None]


def rgba(colours: pd.Series, alpha: pd.Series | float) -> NDArray[np.float64]:
    """
    As in plotnine, a colour with an opacity of its own keeps it.

    >>> rgba(pd.Series(["red", None]), 0.5).tolist()
    [[1.0, 0.0, 0.0, 0.5], [0.0, 0.0, 0.0, 0.0]]
    """
    codes, values = distinct(colours)
    palette = np.array(
        [to_rgba("none" if value in (None, "") else value) for value in values]
    )
    opacity = compact(alpha) if isinstance(alpha, pd.Series) else np.array([alpha])
    result = palette[np.broadcast_to(codes, max(len(codes), len(opacity)))]
    result[:, 3] = np.where(result[:, 3] == 1, np.nan_to_num(opacity), result[:, 3])
    return result


def one_rgba(colour: Any, alpha: float) -> tuple[float, float, float, float]:
    red, green, blue, own = to_rgba(colour)
    return red, green, blue, alpha if own == 1 else own
