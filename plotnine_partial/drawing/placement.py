"""Choose a place for each label. All lengths are in points."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .obstacles import Obstacles
from .raster import Array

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
_COVERING_A_POINT = 150.0
_NEAR_OTHER_POINTS = 26.0
_COVERING_A_LINE = 60.0
_CROSSED_LEADERS = 35.0
_HAVING_A_LEADER = 3.0
_PASSING_A_POINT = 25.0
_COST_OF_EVICTING = 400.0
_TOLERABLE = 20.0
_LEFT_OUT = 1e6
#: The search is bounded by a count of trials, never by a clock
_TRIALS = 400
_EVICTIONS = 600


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

    def __getitem__(self, key: object) -> Shapes:
        return Shapes(self.centre[key], self.half[key], self.start[key], self.end[key])  # type: ignore[call-overload]


def boxes(centres: Array, halves: Array) -> Shapes:
    nowhere = np.full_like(centres, np.nan)
    return Shapes(centres, halves, nowhere, nowhere)


def place_labels(
    anchors: Array, halves: Array, fixed: Shapes, obstacles: Obstacles
) -> tuple[Shapes, Array]:
    """
    Place boxes, most important first. Returns them, and which ones found room.
    """
    candidates, cost = _candidates(anchors, halves, obstacles)
    if len(fixed.centre):
        cost[_clashes(candidates[:, :, None], fixed).any(axis=2)] = np.inf
    search = _Search(candidates, cost)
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


class _Search:
    """
    Greedy placement, then evictions until all have a place, then better places.
    """

    def __init__(self, candidates: Shapes, cost: Array) -> None:
        self.candidates, self.cost = candidates, cost
        self.choice = np.full(len(cost), -1)
        self.paid = np.full(len(cost), _LEFT_OUT)
        self.low = np.fmin(candidates.centre - candidates.half, candidates.start).min(
            axis=1
        )
        self.high = np.fmax(candidates.centre + candidates.half, candidates.start).max(
            axis=1
        )
        self.ideal = cost.min(axis=1)
        self._known: dict[tuple[int, int, int], tuple[Array, Array]] = {}

    def run(self) -> None:
        for label in range(len(self.cost)):
            self._settle(label)
        self._make_room(_EVICTIONS)
        trials = _TRIALS
        for _ in range(4):
            regret = self.paid - self.ideal
            for label in np.argsort(-regret, kind="stable"):
                if (
                    self.choice[label] >= 0
                    and regret[label] > _TOLERABLE
                    and trials > 0
                ):
                    trials -= self._push_in(label)
            for label in np.flatnonzero(self.paid > self.ideal):
                self._settle(label)

    def _make_room(self, evictions: int) -> None:
        """
        A label that is left out evicts others, which get harder to evict each
        time. The state kept is the one that leaves out the least important.
        """
        tenure = np.ones(len(self.cost))
        best = self._state()
        for _ in range(evictions):
            waiting = np.flatnonzero((self.choice < 0) & np.isfinite(self.ideal))
            if not len(waiting):
                return
            label = waiting[0]
            others, hits, cost = self._options(label)
            candidate = int((tenure[others] @ hits + cost / _COST_OF_EVICTING).argmin())
            evicted = others[hits[:, candidate]]
            self.choice[label], self.paid[label] = candidate, cost[candidate]
            tenure[label] += 1
            self.choice[evicted] = -1
            for other in evicted:
                self._settle(other)
            best = min(best, self._state(), key=lambda state: state[0])
        _, self.choice, self.paid = best

    def _state(self) -> tuple[list[bool], Array, Array]:
        return (self.choice < 0).tolist(), self.choice.copy(), self.paid.copy()

    def _options(self, label: int) -> tuple[Array, Array, Array]:
        """
        The placed neighbours, which of them each candidate hits, and its cost.
        """
        placed = np.flatnonzero(self.choice >= 0)
        placed = placed[placed != label]
        near = (
            (self.low[placed] < self.high[label])
            & (self.high[placed] > self.low[label])
        ).all(axis=1)
        others = placed[near]
        keys = [
            (label, other, at)
            for other, at in zip(
                others.tolist(), self.choice[others].tolist(), strict=True
            )
        ]
        if new := [key for key in keys if key not in self._known]:
            _, rows, columns = zip(*new, strict=True)
            theirs, own = (
                self.candidates[rows, columns][:, None],
                self.candidates[label],
            )
            found = zip(_clashes(own, theirs), _leaders_cross(own, theirs), strict=True)
            self._known.update(zip(new, found, strict=True))
        if not keys:
            return others, np.zeros((0, self.cost.shape[1]), bool), self.cost[label]
        hits, crossings = np.array([self._known[key] for key in keys]).swapaxes(0, 1)
        return others, hits, self.cost[label] + _CROSSED_LEADERS * crossings.sum(axis=0)

    def _settle(self, label: int) -> None:
        _, hits, cost = self._options(label)
        cost = np.where(hits.any(axis=0), np.inf, cost)
        best = int(cost.argmin())
        is_free = np.isfinite(cost[best])
        self.choice[label], self.paid[label] = (
            (best, cost[best]) if is_free else (-1, _LEFT_OUT)
        )

    def _push_in(self, label: int) -> int:
        """
        Try for a better place at the neighbours' expense. Returns the trials spent.
        """
        others, hits, cost = self._options(label)
        count = hits.sum(axis=0)
        promise = np.where(count <= 3, cost + 15 * count, np.inf)
        tried: set[bytes] = set()
        for candidate in np.argsort(promise, kind="stable"):
            if promise[candidate] >= self.paid[label] or len(tried) >= 5:
                break
            moved = others[hits[:, candidate]]
            if moved.tobytes() in tried:
                continue
            tried.add(moved.tobytes())
            before = self.choice.copy(), self.paid.copy()
            self.choice[moved] = -1
            self.choice[label], self.paid[label] = candidate, cost[candidate]
            for other in moved:
                self._settle(other)
            if (before[0] >= 0).all():
                self._make_room(3)
            if self.paid.sum() < before[1].sum():
                break
            self.choice, self.paid = before
        return len(tried)


def _clashes(a: Shapes, b: Shapes) -> Array:
    apart = abs(a.centre - b.centre) >= a.half + b.half
    return ~(apart[..., 0] | apart[..., 1]) | _leader_hits(a, b) | _leader_hits(b, a)  # type: ignore[no-any-return]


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
    return (  # type: ignore[no-any-return]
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
        return first * second < 0  # type: ignore[no-any-return]

    return straddles(a, b) & straddles(b, a)  # type: ignore[no-any-return]
