"""Find the emptiest corner of a panel. All lengths are in points."""

from __future__ import annotations

import numpy as np

from .canvas import Array
from .obstacles import Obstacles

# In order of preference; the middle of an edge is a last resort.
CORNERS = ("top right", "top left", "bottom right", "bottom left")
_CORNERS = np.array([(1, 1), (0, 1), (1, 0), (0, 0), (0.5, 1), (0.5, 0)])


def emptiest_corner(
    half: Array,
    obstacles: Obstacles,
    anchors: Array,
    taken: list[Array],
    asked: str | None,
) -> tuple[Array, float, bool]:
    """
    The centre for a box, its alignment from 0 (left) to 1, and whether it keeps
    clear of other text and of the points that labels must reach.
    """
    # The deeper inset clears a rug.
    shallow, deep = np.array([3.5, 3.0]), 0.035 * obstacles.size + 3
    insets = np.array([shallow, (deep[0], shallow[1]), (shallow[0], deep[1]), deep])
    margins = insets[:, None] + half
    centres = (margins + _CORNERS * (obstacles.size - 2 * margins)).reshape(-1, 2)
    aligns, order = np.tile(_CORNERS[:, 0], len(insets)), np.arange(len(centres))

    cost = 20 * (aligns == 0.5) + (order >= len(_CORNERS)) + 1e-3 * order
    cost += 30 * obstacles.under("points", centres, half + 1)
    cost += 0.2 * obstacles.under("points", centres, half + 14)
    cost += 3 * obstacles.under("lines", centres, half + 1)
    cost += 0.1 * obstacles.under("bands", centres, half)
    blocked = (abs(centres[:, None] - anchors) < half + 2).all(axis=2).sum(axis=1)
    for low, high in taken:
        blocked += 1000 * ((centres + half > low) & (centres - half < high)).all(axis=1)
    is_other = order % len(_CORNERS) != CORNERS.index(asked) if asked else 0 * order
    best = np.lexsort([cost, blocked, is_other])[0]
    return centres[best], aligns[best], not blocked[best]
