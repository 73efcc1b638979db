"""A panel, as the geoms draw on it."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from plotnine import coord_cartesian, coord_flip

from ..data.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Panel:
    def __init__(
        self, layout: Any, coord: Any, number: int, params: dict[str, Any], n_rows: int
    ) -> None:
        self.ax: Axes = layout.axs[number - 1]
        self.n_rows = n_rows
        self.is_flipped = isinstance(coord, coord_flip)
        self.layering = {"zorder": params["zorder"], "rasterized": params["raster"]}
        self._coord, self._view = coord, layout.panel_params[number - 1]

    def xy(self, x: Any, y: Any) -> Floats:
        """
        Positions on the scales, as an n x 2 array in the axes' data coordinates.
        """
        if not isinstance(self._coord, coord_cartesian):
            frame = pd.DataFrame({"x": np.asarray(x), "y": np.asarray(y), "group": 1})
            frame = self._coord.transform(frame, self._view)
            x, y = frame["x"], frame["y"]
        return np.column_stack([y, x] if self.is_flipped else [x, y])


def runs(keys: Any) -> list[tuple[int, slice]]:
    """
    Each run of equal keys.

    >>> runs([1, 1, 3])
    [(1, slice(0, 2, None)), (3, slice(2, 3, None))]
    """
    keys = np.asarray(keys)
    starts = (
        [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist()] if len(keys) else []
    )
    return [(int(keys[a]), slice(a, b)) for a, b in pairwise([*starts, len(keys)])]
