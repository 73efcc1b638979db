"""Columns of aesthetics as matplotlib wants them, without a loop over rows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from numpy.typing import NDArray


def compact(numbers: NDArray[Any]) -> NDArray[np.float64]:
    """
    A numeric column, cut to one entry if it is constant.

    >>> compact(np.array([2, 2, 2])).tolist()
    [2.0]
    """
    return _cut(numbers).astype(float)


def _cut(array: NDArray[Any]) -> NDArray[Any]:
    return array[:1] if not array.strides[0] or (array == array[0]).all() else array


def distinct(column: Any) -> tuple[NDArray[Any], list[Any]]:
    """
    Codes into a list of values, cut to one code if the column is constant.
    A missing value has code -1, and the list ends with `None` for it.
    """
    if isinstance(column, pd.Categorical):
        codes, values = column.codes, column.categories
    else:
        codes, values = pd.factorize(column)
    return _cut(codes), [*values, None]


def rgba(colours: Any, alpha: NDArray[Any]) -> NDArray[np.float64]:
    """
    As in plotnine, a colour with an opacity of its own keeps it.

    >>> rgba(np.array(["red", None]), np.array([0.5])).tolist()
    [[1.0, 0.0, 0.0, 0.5], [0.0, 0.0, 0.0, 0.0]]
    """
    codes, values = distinct(colours)
    palette = np.array(
        [to_rgba("none" if value in (None, "") else value) for value in values]
    )
    opacity = compact(alpha)
    result = palette[np.broadcast_to(codes, max(len(codes), len(opacity)))]
    result[:, 3] = np.where(result[:, 3] == 1, np.nan_to_num(opacity), result[:, 3])
    return result


def one_rgba(colour: Any, alpha: float) -> tuple[float, float, float, float]:
    red, green, blue, own = to_rgba(colour)
    return red, green, blue, alpha if own == 1 else own


def over(top: Any, beneath: Any) -> NDArray[np.float64]:
    """
    How RGBA colours look on opaque RGB ones.
    """
    top = np.asarray(top)
    return top[..., :3] * top[..., 3:] + beneath * (1 - top[..., 3:])


def on_paper(fills: Iterable[Any]) -> NDArray[np.float64]:
    """
    How RGBA fills look on white, with the first lowest.

    >>> on_paper([(0, 0, 0, 0.5), (1, 0, 0, 0.5)]).tolist()
    [0.75, 0.25, 0.25]
    """
    shade = np.ones(3)
    for fill in fills:
        shade = over(fill, shade)
    return shade
