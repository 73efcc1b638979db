"""What the theme means for our default colours and sizes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import drawing


@dataclass(frozen=True)
class Ink:
    is_dark: bool
    #: A little smaller than the tick labels, but not below what journals print
    text_size: float

    @classmethod
    def of(cls, theme: Any) -> Ink:
        ticks = font_size(theme, "axis_text_x")
        fills = [_fill(theme, f"{part}_background") for part in ("plot", "panel")]
        is_dark = bool(drawing.styles.on_paper(fills).mean() < 0.55)
        return cls(is_dark, max(0.8 * ticks, min(ticks, 6)))


def font_size(theme: Any, element: str) -> float:
    """
    In points. A theme can give a name such as "small", or a size for each tick.
    """
    from matplotlib.font_manager import FontProperties

    given = theme.getp((element, "size"), 8.8)
    sizes = given if isinstance(given, list | tuple | np.ndarray) else [given]
    return float(np.median([FontProperties(size=s).get_size() for s in sizes]))


def _fill(theme: Any, element: str) -> tuple[float, float, float, float]:
    from matplotlib.colors import to_rgba

    colour = theme.getp((element, "facecolor"))
    if colour is None or theme.T.is_blank(element):
        return to_rgba("none")
    return to_rgba(colour, theme.getp((element, "alpha")))
