"""Confidence bands, and the regions that they share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.path import Path

from .canvas import Array

#: Edges cross between vertices, and this many steps place that within a point
_STEPS = 600


class Band(PolyCollection):
    """
    The outline goes out along one edge, and back along the other.
    """

    def __init__(
        self, outline: Array, fill: Any, is_flipped: bool, **kwargs: Any
    ) -> None:
        super().__init__([outline], facecolors=[fill], linewidths=0, **kwargs)
        self.outline, self.fill = outline, fill
        self.order = slice(None, None, -1 if is_flipped else 1)

    def edges(self, along: Array) -> Array:
        """
        The lower and the upper edge at these places, or NaN beyond the ends.
        """
        sides = np.split(self.outline[:, self.order], 2)
        rising = [side[side[:, 0].argsort()].T for side in sides]
        return np.sort(
            [np.interp(along, x, y, np.nan, np.nan) for x, y in rising], axis=0
        )

    def covers(self, places: Array) -> Array:
        along, across = places[:, self.order].T
        low, high = self.edges(along)
        return (across >= low) & (across <= high)


def overlaps(bands: Sequence[Band]) -> Iterator[tuple[Sequence[Band], Path]]:
    """
    Each band's region, then what each two share, then each three, and so on.
    """
    for band in bands:
        yield [band], Path(band.outline)
    for count in range(2, len(bands) + 1):
        for some in combinations(bands, count):
            order = some[0].order
            knots = np.concatenate([band.outline[:, order][:, 0] for band in some])
            along = np.union1d(knots, np.linspace(knots.min(), knots.max(), _STEPS))
            edges = np.array([band.edges(along) for band in some])
            low, high = edges[:, 0].max(axis=0), edges[:, 1].min(axis=0)
            ends = np.flatnonzero(np.diff(high > low, prepend=False, append=False))
            for start, stop in ends.reshape(-1, 2):
                out, back = (np.c_[along, edge][start:stop] for edge in (low, high))
                yield some, Path(np.r_[out, back[::-1]][:, order])
