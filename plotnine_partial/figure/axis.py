"""The x axis: from a portion's numbers to what the scale expects, and back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data import values
from ..data.arrays import Floats
from ..data.names import Naming
from .portion import Portion
from .titles import literal

CURVE_POINTS = 101
_MOST_OBSERVED = 3_000
#: A miss, as a share of the curve's range, that would show
_CORNER = 0.003
#: No grid would do for a jump or a kink
_KINKS = 5
Span = tuple[float, float]
UNBOUNDED = (-np.inf, np.inf)


def _refined(grid: Floats, height: Callable[[Floats], Floats]) -> Floats:
    """
    Halve the steps for as long as straight lines would cut the curve's corners.
    """
    y = height(grid)
    while 1 < len(grid) <= _MOST_OBSERVED // 2:
        middle = (grid[:-1] + grid[1:]) / 2
        between = height(middle)
        missed = abs(between - (y[:-1] + y[1:]) / 2) > _CORNER * np.ptp(y)
        if missed.sum() <= _KINKS:
            break
        places = np.arange(1, len(grid))
        grid, y = np.insert(grid, places, middle), np.insert(y, places, between)
    return grid


@dataclass(frozen=True)
class XAxis:
    #: An empty column with the dtype of the values that the scale takes
    template: pd.Series
    #: The scale, if it does not space numbers evenly
    bent: Any
    name: Naming

    def forward(self, x: Floats) -> Floats:
        """
        x as it is spaced on the page; not finite where the scale cannot show it.
        """
        with np.errstate(all="ignore"):
            return x if self.bent is None else np.asarray(self.bent.transform(x))

    def backward(self, spaced: Floats) -> Floats:
        return spaced if self.bent is None else np.asarray(self.bent.inverse(spaced))

    def span_around(self, x: Floats) -> Span | None:
        spaced = self.forward(x)
        spaced = spaced[np.isfinite(spaced)]
        if len(spaced) < 2:
            return None
        margin = 0.03 * np.ptp(spaced)
        return spaced.min() - margin, spaced.max() + margin

    def grid(self, portion: Portion, span: Span) -> Floats:
        """
        The x values at which to draw a portion's curve.
        """
        x, partial = portion.x, portion.partial
        if portion.is_on_factor:
            return np.sort(pd.unique(x))
        spaced = self.forward(x)
        spaced = spaced if self.bent is None else spaced[np.isfinite(spaced)]
        if not len(spaced):
            return spaced
        low, high = max(spaced.min(), span[0]), min(spaced.max(), span[1])
        if partial.pivot is not None:
            pivot = self.forward(np.array([partial.pivot]))[0]
            if spaced.min() <= pivot <= spaced.max():
                low, high = min(low, pivot), max(high, pivot)
        if low > high:
            return spaced[:0]
        grid = self.backward(np.linspace(low, high, CURVE_POINTS))
        if self.bent is not None:  # a spline refuses a value an ulp outside its knots
            grid = np.sort(grid.clip(x.min(), x.max()))
        if not partial.is_straight:
            sample = x[:: max(len(x) // 5000, 1)]
            # A skewed variable has most of its bends in a small part of its range.
            crowded = np.quantile(sample, np.linspace(0, 1, 21))
            grid = np.union1d(grid, crowded.clip(grid[0], grid[-1]))
            is_binary = len(pd.unique(sample)) <= 2 and len(pd.unique(x)) <= 2
            if partial.needs_observed_x or is_binary:
                seen = np.unique(x[(x >= grid[0]) & (x <= grid[-1])])
                nearest = np.searchsorted(seen, grid).clip(max=len(seen) - 1)
                grid = seen if len(seen) <= _MOST_OBSERVED else seen[nearest]
            else:
                grid = _refined(grid, lambda at: partial.curve(at, 0)[0])
        if (
            partial.pivot is not None
            and len(grid)
            and grid[0] < partial.pivot < grid[-1]
        ):
            grid = np.append(grid, partial.pivot)
        return np.unique(grid)

    def restore(self, frame: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        """
        Turn positions into levels or dates, keeping any jitter in a column of its own.
        """
        if values.is_number(self.template):
            return frame
        for name in columns:
            x = frame[name].to_numpy()
            raw = values.at_positions(x, self.template)
            if values.is_factor(raw):
                raw = raw.cat.rename_categories(
                    lambda v: literal(self.name.level(v)) if isinstance(v, str) else v
                )
                if name == "x" and (jitter := x - np.rint(x)).any():
                    frame["jitter"] = jitter
            frame[name] = raw.array
        return frame
