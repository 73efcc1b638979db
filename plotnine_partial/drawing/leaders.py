"""Meet a label with its leader, as wide as a renderer draws it."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.text import Text

from .canvas import Array

#: Between a leader and its text, in points
_LEADER_CLEARANCE = 0.8


def led_up_to(text: Text, leader: Array, renderer: Any) -> Array:
    """
    The leader, ending just short of the text as wide as this renderer makes it.
    """
    start, end = text.get_transform().transform(leader)
    box = text.get_window_extent(renderer)
    box = box.padded(renderer.points_to_pixels(_LEADER_CLEARANCE))
    with np.errstate(all="ignore"):
        near, far = np.sort((box.get_points() - start) / (end - start), axis=0)
    entry = np.fmax.reduce(near)
    if not 0 < entry <= np.fmin.reduce(far):
        return leader
    return np.array([leader[0], leader[0] + entry * (leader[1] - leader[0])])
