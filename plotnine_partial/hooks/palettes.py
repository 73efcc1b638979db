"""Colours and line types that stay apart in greyscale and for colour-blind readers."""

from __future__ import annotations

from itertools import cycle, islice, product
from typing import Any

import numpy as np
from mizani.palettes import hue_pal
from plotnine.scales.scale_linetype import LINETYPES

# After Paul Tol's schemes, ordered so that the first few differ most in lightness
_QUALITATIVE = (
    "#004488", "#E09F1F", "#BB5566", "#111111", "#44AA99", "#88CCEE",
    "#882255", "#999933",
)  # fmt: skip
_ON_DARK = ("#88CCEE", "#DDAA33", "#FFFFFF", "#EE99AA", "#44BB99", "#EEDD88")
#: With more levels than this, lightness alone cannot tell them apart
DISTINCT_IN_GREY = 4
# One for each moderator, from dark to light
_RAMPS = (("viridis", 0.05, 0.7), ("YlOrBr", 0.95, 0.45), ("Greys", 0.95, 0.45))


def qualitative(count: int, is_dark: bool) -> list[Any]:
    colours = _ON_DARK if is_dark else _QUALITATIVE
    return list(colours[:count] if count <= len(colours) else hue_pal()(count))


def ramp(count: int, number: int) -> list[str]:
    from matplotlib import colormaps, colors

    name, dark, light = _RAMPS[number % len(_RAMPS)]
    return list(map(colors.to_hex, colormaps[name](np.linspace(dark, light, count))))


def line_types(count: int) -> list[Any]:
    """
    plotnine's four, then a dash and some dots, with the simplest patterns first.
    """
    patterns = [
        (0, (dash, 1.5) + (1, 1.5) * dots)
        for dots, dash in sorted(product(range(10), range(3, 43, 4)), key=_period)
        if (dots, dash) not in ((0, 3), (1, 7))  # as "dashed" and "dashdot"
    ]
    return list(islice(cycle([*LINETYPES, *patterns]), count))


def _period(pattern: tuple[int, int]) -> float:
    dots, dash = pattern
    return dash + 2.5 * dots
