"""A log axis for ratios, with ticks that read as ratios."""

from __future__ import annotations

from typing import Any

import numpy as np
from mizani.breaks import breaks_extended
from plotnine import scale_y_log10

_LADDERS = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
_MOST_TICKS = 7


def ratio_scale() -> Any:
    return scale_y_log10(breaks=ratio_breaks, labels=ratio_labels, minor_breaks=False)


def ratio_breaks(limits: Any) -> Any:
    """
    >>> ratio_breaks((0.4, 12)).tolist()
    [0.5, 1.0, 2.0, 5.0, 10.0]
    """
    low, high = limits
    if high < 3 * low:
        return breaks_extended(5)(limits)
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)) + 1)
    for ladder in _LADDERS:
        ticks = np.outer(powers, ladder).ravel()
        if len(ticks := ticks[(ticks >= low) & (ticks <= high)]) <= _MOST_TICKS:
            return ticks
    exponents = np.log10(ticks).round()
    return ticks[exponents % np.ceil(len(ticks) / _MOST_TICKS) == 0]  # 1 is among them


def ratio_labels(ticks: Any) -> list[str]:
    """
    >>> ratio_labels([0.25, 1.0, 20000])
    ['0.25', '1', '20,000']
    """
    return [f"{tick:,.6g}" for tick in ticks]
