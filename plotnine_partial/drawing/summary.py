"""A stack of texts in a corner of a panel. All lengths are in points."""

from __future__ import annotations

import numpy as np
from matplotlib.text import Text

from .canvas import Array
from .metrics import size_in_points

_BETWEEN_TEXTS = 3.0
#: A screen's hinted letters can be this much wider than their outlines
_HINTING = 1.04


class Summary:
    def __init__(self, texts: list[Text], corner: str | None) -> None:
        #: The font sizes that were asked for
        self.fonts = {text: float(text.get_fontsize()) for text in texts}
        self.corner = corner
        #: Once placed: its corners, and how far it reaches from its edge
        self.box: Array | None = None
        self.depth = 0.0
        self._sizes = np.empty((0, 2))

    def measure(self) -> None:
        self.box = None
        for text, font in self.fonts.items():
            text.set_fontsize(font)
        self._sizes = np.array([size_in_points(text) for text in self.fonts])

    def size(self, shrink: float) -> Array:
        widths, heights = self._sizes.T
        height = heights.sum() + _BETWEEN_TEXTS * (len(heights) - 1)
        return shrink * np.array([widths.max() * _HINTING, height]) + 1e-6

    def box_at(
        self, place: tuple[float, int], inset: Array, shrink: float, panel: Array
    ) -> Array:
        size = self.size(shrink)
        low = inset + np.array(place) * (panel - 2 * inset - size)
        return np.array([low, low + size])

    def overlaps(self, box: Array) -> bool:
        own = self.box
        return own is not None and bool(((own[0] < box[1]) & (box[0] < own[1])).all())

    def put(
        self, place: tuple[float, int], inset: Array, shrink: float, panel: Array
    ) -> None:
        self.box = box = self.box_at(place, inset, shrink, panel)
        self.depth = inset[1] + self.size(shrink)[1]
        x, top = np.interp(place[0], (0, 1), box[:, 0]), box[1, 1]
        for text, height in zip(self.fonts, self._sizes[:, 1], strict=True):
            text.set_fontsize(self.fonts[text] * shrink)
            text.set_position((x / panel[0], top / panel[1]))
            text.set(ha=("left", "center", "right")[int(2 * place[0])])
            top -= (height + _BETWEEN_TEXTS) * shrink
