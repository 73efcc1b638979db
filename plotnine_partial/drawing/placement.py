"""The places that a label could take, and their costs. All lengths are in points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .canvas import Array
from .obstacles import Obstacles
from .search import Search
from .shapes import Shapes, clashes, distance_to_box

#: A label further than this from its marker gets a leader
LEADER_GAP = 2.2
#: Another marker rivals a label's own unless it is this much further away
_CLEARLY_FURTHER = 3.0
#: The clear space around a label's text, and the share that hinting can add to it
_PADDING = np.array([1.1, 0.4])
_HINTING = np.array([0.04, 0.0])
_GAPS = np.array([0.8, 4, 7, 10.5, 14.5, 19, 24, 29, 34, 42, 52, 64, 82, 105, 135])
_SLIDES = (-1, -0.7, -0.35, 0, 0.35, 0.7, 1)
_SIDES = np.array(
    [(x, y) for y in (1, -1) for x in _SLIDES]
    + [(x, y) for x in (1, -1) for y in (-0.6, 0, 0.6)]
)
#: Leaders also fan out, evenly, so that a long label can leave a crowd sideways
_FAN = np.exp(2j * np.pi * (np.arange(16) + 0.5) / 16)
_ALONG = (np.arange(6) + 0.7) / 6.2
# What a label would travel to avoid each of these
_COVERING_A_POINT = 300.0
_NEAR_OTHER_POINTS = 3.0
_COVERING_A_LINE = 220.0
_HAVING_A_LEADER = 3.0
_PASSING_A_POINT = 60.0
_CROSSING_A_LINE = 6.0


@dataclass
class Requests:
    """
    A row for each label, the most important first.
    """

    anchors: Array
    #: Half the width and height of the text
    halves: Array
    #: Of the marker at the anchor
    radii: Array
    max_distances: Array
    #: Whether the text may take the place of its point
    stands_in: Array


def place_labels(
    requests: Requests, fixed: Shapes, obstacles: Obstacles, is_last_try: bool
) -> tuple[Shapes, Array]:
    """
    Returns each label's box and leader, and whether it found room. Unless this
    is the last try, the search gives up early on a panel that is too full.
    """
    candidates, cost = _candidates(requests, obstacles)
    for index in range(len(fixed.centre)):
        cost[clashes(candidates, fixed[index])] = np.inf
    search = Search(candidates, cost.round(5))
    search.run(is_last_try)
    chosen = search.candidates[np.arange(len(cost)), search.choice]
    return chosen, search.choice >= 0


def _centres(requests: Requests, half: Array, panel: Array) -> tuple[Array, Array]:
    """
    Rings of places around each point, after the point itself, and how askew each is.
    """
    gaps = _GAPS[: max(np.searchsorted(_GAPS, requests.max_distances.max()), 1)]
    square = np.trunc(_SIDES)  # right beside its marker, a box must clear it squarely
    fan = np.column_stack([_FAN.real, _FAN.imag])
    rings = [(_SIDES, square, gaps[0])]
    rings += [(_SIDES, _SIDES, gap) for gap in gaps[1:]]
    rings += [(np.sign(fan), fan, gap) for gap in gaps[3:]]
    sides = np.concatenate([ring[0] for ring in rings])
    outward = np.concatenate([ring[1] for ring in rings])
    outward = outward / np.hypot(*outward.T)[:, None]
    steps = np.concatenate([np.full(len(ring[0]), ring[2]) for ring in rings])
    anchor, radius = requests.anchors[:, None], requests.radii[:, None]
    centre = anchor + sides * half + outward * (radius + steps)[..., None]
    centre = np.clip(centre, half + 0.5, panel - half - 0.5)
    return np.concatenate([anchor, centre], axis=1), np.r_[0, abs(sides).min(axis=1)]


def _candidates(requests: Requests, obstacles: Obstacles) -> tuple[Shapes, Array]:
    anchor, radius = requests.anchors[:, None], requests.radii[:, None]
    text = requests.halves[:, None]
    half = text * (1 + _HINTING) + _PADDING
    centre, askew = _centres(requests, half, obstacles.size)
    half = np.broadcast_to(half, centre.shape)

    gap = distance_to_box(anchor, centre, half) - radius
    has_rival, hides_named = _rivals(requests, centre, gap <= LEADER_GAP, obstacles)
    has_leader = gap > LEADER_GAP
    start, end = _leaders(anchor, radius, centre, half)
    start[~has_leader] = end[~has_leader] = np.nan

    covered = obstacles.under("points", centre, half - [0.5, 0.2])
    near = obstacles.under("points", centre, half + 4) - covered - ~has_leader
    cost = gap + 0.01 * gap**2 + _HAVING_A_LEADER * has_leader + 0.8 * askew
    cost += _COVERING_A_POINT * (0.5 * (covered > 0) + np.log1p(covered))
    cost += _NEAR_OTHER_POINTS * near.clip(0, 2)
    for kind in ("lines", "rules"):
        cost += _COVERING_A_LINE * (obstacles.under(kind, centre, half) > 0)
    cost[has_leader] += _leader_costs(start[has_leader], end[has_leader], obstacles)

    # The margin is for formats, which differ a little in the panel and the letters.
    distance = distance_to_box(anchor, centre, text * (1 - _HINTING))
    is_far = distance > 0.97 * requests.max_distances[:, None]
    cost[is_far | (gap < 0) | (has_rival & ~has_leader)] = np.inf

    fits_marker = np.hypot(*(requests.halves * (1, 0.6)).T) <= requests.radii
    is_on_point = (fits_marker & ~has_rival[:, 0]) | requests.stands_in
    cost[:, 0] = np.where(is_on_point, -1, np.inf)
    is_inside = (centre >= half) & (centre + half <= obstacles.size)
    cost[~is_inside.all(axis=-1)] = np.inf
    # A label hides another's point only if it has nowhere else to go.
    has_other = (np.isfinite(cost) & ~hides_named).any(axis=1, keepdims=True)
    cost[hides_named & has_other] = np.inf
    return Shapes(centre, half, start, end), cost


def _rivals(
    requests: Requests, centres: Array, is_beside: Array, obstacles: Obstacles
) -> tuple[Array, Array]:
    """
    Which places have another marker about as near as their own, and which cover a
    point that has a label.
    """
    markers = np.concatenate([obstacles.centres, requests.anchors])
    radii = np.concatenate([obstacles.radii, requests.radii])
    has_rival, hides_named = np.zeros((2, *is_beside.shape), bool)
    for label, (anchor, half, radius) in enumerate(
        zip(requests.anchors, requests.halves, requests.radii, strict=True)
    ):
        apart = abs(markers - anchor)
        is_other = apart.max(axis=1) > 0.01
        reach = 2 * (half + radius + LEADER_GAP + _CLEARLY_FURTHER) + radii[:, None]
        near = is_other & (apart < reach).all(axis=1)
        beside = centres[label, is_beside[label]]
        own = distance_to_box(anchor, beside, half)
        others = distance_to_box(markers[near, None], beside, half)
        others -= (radii[near, None] - radius).clip(min=0)
        has_rival[label, is_beside[label]] = (others < own + _CLEARLY_FURTHER).any(0)

        named = is_other & (apart < 2 * half + requests.max_distances[label]).all(1)
        named[: len(obstacles.centres)] = False
        offsets = abs(markers[named, None] - centres[label])
        hides_named[label] = (
            (offsets[..., 0] < half[0] + 2) & (offsets[..., 1] < half[1] + 1)
        ).any(axis=0)
    return has_rival, hides_named


def _leaders(
    anchor: Array, radius: Array, centre: Array, half: Array
) -> tuple[Array, Array]:
    # A leader aims into the text, not at the empty corner of its box.
    inner = half - np.minimum(half[..., 1:], half) * [0.8, 0.5]
    aim = np.clip(anchor, centre - inner, centre + inner) - anchor
    with np.errstate(all="ignore"):
        entry = np.fmax.reduce((abs(centre - anchor) - half) / abs(aim), axis=-1)
        leaving = (radius + 0.2) / np.hypot(aim[..., 0], aim[..., 1])
        return anchor + aim * leaving[..., None], anchor + aim * entry[..., None]


def _leader_costs(start: Array, end: Array, obstacles: Obstacles) -> Array:
    run = end - start
    pieces, half = start + run * _ALONG[:, None, None], abs(run) / (2 * len(_ALONG))
    # One that runs through another point seems to belong to it.
    passed = (obstacles.under("points", pieces, half + 0.4) > 0).sum(axis=0)
    crosses = (obstacles.under("lines", pieces, half + 0.4) > 0).any(axis=0)
    cost = _PASSING_A_POINT * passed.clip(max=2) + _CROSSING_A_LINE * crosses
    # One that runs along a line reads as a second line.
    return np.where(
        obstacles.runs_along_line(pieces, run).sum(axis=0) > 1, np.inf, cost
    )
