"""The points and curve of one term of one fit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..data import values
from ..data.arrays import Floats, Ints
from ..models.fit import Fit
from ..models.inference import Test
from .response import ResponseScale
from .slices import Slices

#: From x values and a slice, the fitted heights and their standard errors
Curve = Callable[[Floats, int], tuple[Floats, Floats]]
#: From the same fit in other rows, and any x that it lacks: their x, y and slice
Locate = Callable[[Fit, pd.Series | None], tuple[Floats, Floats, Ints | None]]
_HEIGHTS = ("y", "ymin", "ymax", "lower", "upper")
NUMBERS = pd.Series([], dtype=float)


@dataclass(frozen=True, eq=False)
class Partial:
    fit: Fit
    term: str
    #: Numbers, days, or a factor's positions from 1 up
    x: Floats
    y: Floats
    locate: Locate
    curve: Curve
    #: The coefficients of the term itself
    own: list[int]
    #: Those and the moderators' coefficients
    shown: list[int]
    #: An empty column with the dtype of a raw x
    axis: pd.Series = field(default_factory=lambda: NUMBERS)
    #: Whether the curve is only a level line to compare the points with
    is_rule: bool = False
    is_straight: bool = False
    #: Where the band is narrowest, which the curve must not skip
    pivot: float | None = None
    #: The x, if it is a residual, and the y that mean "no effect"
    origin: tuple[float | None, float] = (None, 0.0)
    #: The x values between which the curve is continuous
    edges: Floats = field(default_factory=lambda: np.empty(0))
    #: Whether the curve is known only at the x values of the data
    needs_observed_x: bool = False
    slices: Slices | None = None
    slice_codes: Ints | None = None
    #: From a slice, the mix of `own` coefficients that is x's slope there
    slope: Callable[[int], Floats] | None = None
    #: Columns that bins must be estimated together with
    controls: list[int] | None = None
    #: The moderators' values at which the slope holds
    conditions: dict[str, object] = field(default_factory=dict)
    #: By name, tests of the term's shape, which give `None` if it has no such part
    tests: dict[str, Callable[[], Test | None]] = field(default_factory=dict)
    #: From `y` and the curve to the heights that are shown
    scale: ResponseScale | None = None
    #: The axes whose values can be negative, and so have no log
    signed_axes: str = "y"

    @property
    def has_intervals(self) -> bool:
        """
        Whether bins and a smoother of these points can have any.
        """
        is_allowed = (
            "x" in self.signed_axes or "residual intervals" not in self.fit.LACKS
        )
        return is_allowed and self.fit.vcov.serves_points

    def require_intervals(self, asker: str) -> None:
        """
        Only added-variable points are whitened, and so uncorrelated in any model.
        """
        if "x" not in self.signed_axes:
            self.fit.require("residual intervals", f"On these axes, {asker}")

    def shown_as(self, columns: dict[str, Any]) -> dict[str, Any]:
        """
        Heights and their bounds on the scale that is shown.
        """
        if self.scale is None:
            return columns
        shown = {n: self.scale(c) if n in _HEIGHTS else c for n, c in columns.items()}
        for low, high in (_HEIGHTS[1:3], _HEIGHTS[3:]):
            if low in shown:  # a link can run downwards
                ends = shown[low], shown[high]
                shown[low], shown[high] = np.minimum(*ends), np.maximum(*ends)
        return shown

    @property
    def levels(self) -> pd.Index | None:
        return self.axis.cat.categories if values.is_factor(self.axis) else None


def straight_line(
    slope: float, std_error: float, through: tuple[float, float]
) -> Curve:
    def curve(x: Floats, _: int) -> tuple[Floats, Floats]:
        run = x - through[0]
        return through[1] + slope * run, std_error * abs(run)

    return curve
