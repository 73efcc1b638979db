"""The coordinates of one term of one fit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from .. import values
from ..arrays import Floats, Ints
from ..fit import Fit
from ..slices import Slices

#: From x values and a slice, the fitted heights and their standard errors
Curve = Callable[[Floats, int], tuple[Floats, Floats]]


@dataclass
class Partial:
    fit: Fit
    term: str
    #: Numbers, days, or a factor's positions from 1 up
    x: Floats
    y: Floats
    curve: Curve
    #: The coefficients of the term itself
    own: list[int]
    #: Those and the moderators' coefficients
    shown: list[int]
    #: An empty column with the dtype of a raw x
    axis: pd.Series = field(default_factory=lambda: pd.Series([], dtype=float))
    #: Where a straight line's band is narrowest
    pivot: float | None = None
    slices: Slices | None = None
    slice_codes: Ints | None = None
    #: Columns that bins must be estimated together with
    controls: list[int] | None = None

    @property
    def levels(self) -> pd.Index | None:
        return self.axis.cat.categories if values.is_factor(self.axis) else None


def positions(column: pd.Series) -> Floats:
    if values.is_factor(column):
        codes = values.codes_of(column)
        return np.where(codes < 0, np.nan, codes + 1.0)
    return values.as_floats(column)


def straight_line(
    slope: float, std_error: float, through: tuple[float, float]
) -> Curve:
    def curve(x: Floats, _: int) -> tuple[Floats, Floats]:
        run = x - through[0]
        return through[1] + slope * run, std_error * abs(run)

    return curve
