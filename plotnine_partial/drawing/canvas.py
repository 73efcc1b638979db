"""A cloud of markers, and the grid of pixels that it falls on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from .stamps import PHASES, Stamp, reach

Array = NDArray[Any]


@dataclass
class Markers:
    """
    Each style array has one entry, or one for each marker. Sizes are in pixels.
    """

    count: int
    #: The centres of a run of markers, in pixels from the image's lower left
    centres: Callable[[slice], Array]
    path: Path
    scales: Array
    linewidths: Array
    faces: Array
    edges: Array
    #: The rows that each marker stands for, if not one
    counts: Array | None = None
    #: Whether its opacity is only that of a lone marker, from which to shade by density
    wants_shading: bool = False

    @property
    def colours(self) -> Array:
        return self.faces if self.faces[0, 3] else self.edges

    @cached_property
    def is_shaded(self) -> bool:
        """
        An outline of another colour, or opacities that differ, would be lost.
        """
        if not self.wants_shading or np.ptp(self.colours[:, 3]):
            return False
        has_both = self.faces[0, 3] and self.edges[0, 3] and self.linewidths.any()
        return not has_both or np.array_equal(self.faces, self.edges)

    @property
    def is_uniform(self) -> bool:
        styles = (self.scales, self.linewidths, self.faces, self.edges)
        return all(len(style) == 1 for style in styles) and bool(
            (self.faces[0, :3] == self.edges[0, :3]).all()
            or not (self.faces[0, 3] and self.edges[0, 3] and self.linewidths[0])
        )


class Canvas:
    """
    The image, with a margin for markers whose centres lie outside it.
    """

    def __init__(self, markers: Markers, width: int, height: int) -> None:
        self.reach = reach(markers.path, markers.scales.max(), markers.linewidths.max())
        self.margin = 2 * self.reach
        self.width, self.height = width, height
        self.shape = (height + 2 * self.margin, width + 2 * self.margin)

    def locate(self, centres: Array) -> tuple[Array, Array, Array]:
        """
        Which markers can be seen, and the pixel and phase of each of those.
        """
        x, y = centres.T
        seen = (x > -self.reach) & (x < self.width + self.reach)
        seen &= (y > -self.reach) & (y < self.height + self.reach)
        if not seen.all():
            x, y = x[seen], y[seen]
        fine_x, fine_y = (((v + self.margin) * PHASES).astype(np.int32) for v in (x, y))
        columns, rows = fine_x // PHASES, fine_y // PHASES
        phases = (fine_y - rows * PHASES) * PHASES + fine_x - columns * PHASES
        return seen, rows * self.shape[1] + columns, phases

    def offsets(self, marker: Stamp) -> Array:
        return marker.rows * self.shape[1] + marker.columns

    def crop(self, flat: Array) -> Array:
        image = flat.reshape(self.shape)
        return image[self.margin : -self.margin, self.margin : -self.margin]
