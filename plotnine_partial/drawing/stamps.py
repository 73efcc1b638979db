"""One marker, as the pixels that it covers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

#: A marker's centre is rounded to one of this many places across a pixel
PHASES = 2


@dataclass(frozen=True)
class Stamp:
    """
    For each pixel that is touched: its offset, and the share that the marker's
    face and its edge each cover.
    """

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    face: NDArray[np.float32]
    edge: NDArray[np.float32]


def reach(path: Path, scale: float, linewidth: float) -> int:
    """
    How many pixels a marker can extend from its centre.
    """
    return int(abs(np.asarray(path.vertices)).max() * scale + linewidth) + 2


@lru_cache(maxsize=4096)
def stamp(path: Path, scale: float, linewidth: float, phase: int) -> Stamp:
    """
    Let Agg draw the marker. Sizes are in pixels, and rows count upwards.
    """
    middle = reach(path, scale, linewidth)
    up, across = ((part + 0.5) / PHASES for part in divmod(phase, PHASES))
    place = Affine2D().scale(scale).translate(middle + across, middle + up)
    layers = []
    for is_edge in (False, True):
        renderer = RendererAgg(2 * middle + 1, 2 * middle + 1, 72)
        context = renderer.new_gc()
        context.set_snap(False)
        context.set_linewidth(linewidth if is_edge else 0)
        renderer.draw_path(context, path, place, None if is_edge else (0, 0, 0, 1))
        layers.append(np.asarray(renderer.buffer_rgba())[::-1, :, 3] / np.float32(255))
    rows, columns = np.nonzero(layers[0] + layers[1])
    face, edge = (layer[rows, columns] for layer in layers)
    return Stamp(rows - middle, columns - middle, face, edge)
