"""Label boxes and leaders, and whether they meet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .canvas import Array


@dataclass
class Shapes:
    """
    Boxes with their leaders. The last axis of each array is x, y.
    """

    centre: Array
    half: Array
    #: Both ends are NaN where there is no leader
    start: Array
    end: Array

    def __getitem__(self, key: Any) -> Shapes:
        return Shapes(self.centre[key], self.half[key], self.start[key], self.end[key])


def boxes(centres: Array, halves: Array) -> Shapes:
    nowhere = np.full_like(centres, np.nan)
    return Shapes(centres, halves, nowhere, nowhere)


def distance_to_box(place: Array, centre: Array, half: Array) -> Array:
    outside = (abs(place - centre) - half).clip(min=0)
    return np.hypot(outside[..., 0], outside[..., 1])


def clashes(a: Shapes, b: Shapes) -> Array:
    apart = abs(a.centre - b.centre) >= a.half + b.half
    overlap = ~(apart[..., 0] | apart[..., 1])
    return overlap | _leader_hits(a, b) | _leader_hits(b, a) | _leaders_cross(a, b)


def _leader_hits(leader: Shapes, box: Shapes) -> Array:
    """
    A segment meets a box unless x, y or its own normal separates them.
    """
    middle, run = (leader.start + leader.end) / 2, (leader.end - leader.start) / 2
    dx, dy = middle[..., 0] - box.centre[..., 0], middle[..., 1] - box.centre[..., 1]
    run_x, run_y, width, height = (
        run[..., 0],
        run[..., 1],
        box.half[..., 0],
        box.half[..., 1],
    )
    return (
        (abs(dx) < width + abs(run_x))
        & (abs(dy) < height + abs(run_y))
        & (abs(run_x * dy - run_y * dx) <= width * abs(run_y) + height * abs(run_x))
    )


def _leaders_cross(a: Shapes, b: Shapes) -> Array:
    def straddles(line: Shapes, other: Shapes) -> Array:
        run = line.end - line.start
        first, second = (
            run[..., 0] * (tip[..., 1] - line.start[..., 1])
            - run[..., 1] * (tip[..., 0] - line.start[..., 0])
            for tip in (other.start, other.end)
        )
        return first * second < 0

    return straddles(a, b) & straddles(b, a)
