"""Markers for estimates, which never hide their intervals."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization

from .canvas import Array
from .cloud import Cloud


class Estimates(Cloud):
    """
    If any interval is too short to reach past its marker, all markers are hollow,
    and the intervals show inside them.
    """

    def __init__(
        self, shape: Any, colours: Array, intervals: Array, **kwargs: Any
    ) -> None:
        super().__init__(shape, False, facecolors=colours, edgecolors=colours, **kwargs)
        self._colours, self._intervals = colours, intervals

    @allow_rasterization
    def draw(self, renderer: Any) -> None:
        ends = self.get_offset_transform().transform(self._intervals.reshape(-1, 2))
        lengths = np.hypot(*(ends[::2] - ends[1::2]).T) / renderer.points_to_pixels(1)
        is_hidden = (lengths < np.sqrt(self.get_sizes().max()) + 2).any()
        self.set_facecolor("white" if is_hidden else self._colours)  # type: ignore[arg-type]
        super().draw(renderer)
