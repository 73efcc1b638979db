"""The places that a label could take, and their costs. All lengths are in points."""

from __future__ import annotations

import numpy as np

from .canvas import Array
from .obstacles import Obstacles
from .search import Search
from .shapes import Shapes, clashes

#: A label further than this from its marker gets a leader
LEADER_GAP = 3.5
_GAPS = np.array([0.8, 5, 8, 12, 17, 23, 30, 39, 50, 64, 82, 105, 135])
_SLIDES = (-1, -0.7, -0.35, 0, 0.35, 0.7, 1)
_SIDES = np.array(
    [(x, y) for y in (1, -1) for x in _SLIDES]
    + [(x, y) for x in (1, -1) for y in (-0.6, 0, 0.6)]
)
_ALONG = (np.arange(6) + 0.7) / 6.2
# What a label would travel to avoid each of these
_COVERING_A_POINT = 300.0
_NEAR_OTHER_POINTS = 20.0
_COVERING_A_LINE = 220.0
_HAVING_A_LEADER = 3.0
_PASSING_A_POINT = 18.0


def place_labels(
    anchors: Array, halves: Array, fixed: Shapes, obstacles: Obstacles
) -> tuple[Shapes, Array]:
    """
    Place boxes, most important first. Returns them, and which ones found room.
    """
    candidates, cost = _candidates(anchors, halves, obstacles)
    if len(fixed.centre):
        cost[clashes(candidates[:, :, None], fixed).any(axis=2)] = np.inf
    search = Search(candidates, cost)
    search.run()
    return candidates[np.arange(len(anchors)), search.choice], search.choice >= 0


def _candidates(
    anchors: Array, halves: Array, obstacles: Obstacles
) -> tuple[Shapes, Array]:
    radius = obstacles.radii_at(anchors)[:, None]
    sides, gaps = np.tile(_SIDES, (len(_GAPS), 1)), np.repeat(_GAPS, len(_SIDES))
    outward = sides / np.hypot(*sides.T)[:, None]
    # Right beside its marker, a box must clear it squarely.
    square = np.trunc(sides) / np.hypot(*np.trunc(sides).T)[:, None]
    outward[: len(_SIDES)] = square[: len(_SIDES)]
    anchor, half = anchors[:, None], halves[:, None]
    centre = anchor + sides * half + outward * (radius + gaps)[..., None]
    centre = np.clip(centre, half + 0.5, obstacles.size - half - 0.5)
    half = np.broadcast_to(half, centre.shape)

    nearest = np.clip(anchor, centre - half, centre + half)
    distance = np.hypot(*np.moveaxis(nearest - anchor, -1, 0))
    gap = distance - radius
    has_leader = gap > LEADER_GAP
    # A leader aims into the text, not at the empty corner of its box.
    inner = half - np.minimum(half[..., 1:], half) * [0.8, 0.5]
    aim = np.clip(anchor, centre - inner, centre + inner) - anchor
    with np.errstate(all="ignore"):
        entry = np.fmax.reduce((abs(centre - anchor) - half) / abs(aim), axis=-1)
        start = (
            anchor
            + aim * ((radius + 0.5) / np.hypot(*np.moveaxis(aim, -1, 0)))[..., None]
        )
        end = anchor + aim * entry[..., None]
    start[~has_leader] = end[~has_leader] = np.nan

    covered = obstacles.under("points", centre, half - [0.5, 0.2])
    near = (
        obstacles.under("points", centre, half + radius[..., None] * 2 + 1.5)
        - covered
        - ~has_leader
    )
    cost = (
        gap
        + 0.01 * gap**2
        + _HAVING_A_LEADER * has_leader
        + 0.8 * abs(sides).min(axis=1)
    )
    cost += _COVERING_A_POINT * (0.5 * (covered > 0) + np.log1p(covered))
    cost += _NEAR_OTHER_POINTS * near.clip(0, 2) * np.where(has_leader, 0.15, 1)
    cost += _COVERING_A_LINE * (obstacles.under("lines", centre, half) > 0)
    # A leader that runs through another point seems to belong to it.
    ends = start[has_leader], end[has_leader]
    pieces = ends[0] + (ends[1] - ends[0]) * _ALONG[:, None, None]
    passed = obstacles.under(
        "points", pieces, abs(ends[1] - ends[0]) / (2 * len(_ALONG)) + 0.4
    )
    cost[has_leader] += _PASSING_A_POINT * (passed > 0).sum(axis=0).clip(max=2)
    cost[(gap < 0) | (2 * half + 1 > obstacles.size).any(axis=-1)] = np.inf
    return Shapes(centre, half, start, end), cost
