"""One corner for a summary in all of a plot's panels, and the room that it needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Protocol

import numpy as np

from .annotations import Annotations
from .canvas import Array
from .summary import Summary

# In order of preference, each with its place across and up the panel
_CORNERS = {
    "top right": (1.0, 1),
    "top left": (0.0, 1),
    "bottom right": (1.0, 0),
    "bottom left": (0.0, 0),
}
_MIDDLES = ((0.5, 1), (0.5, 0))
# In points
_INSET = np.array([3.5, 3.0])
_CLEARANCE = 2.5
_SMALLEST_FONT = 4.5
#: The shares of the panel's height that the present view can be squeezed into
_SQUEEZES = np.linspace(1, 0.2, 161)
#: What to keep off, and how far the view may be squeezed for that
_AIMS = ((("points", "lines", "bands"), 0.5), (("points",), 0.45), (("points",), 0.2))


class View(Protocol):
    """
    A vertical scale, and the panels that share it.
    """

    panels: list[Annotations]

    @property
    def pinned(self) -> tuple[bool, bool]:
        """Whether the bottom and the top must stay where they are."""

    def extend(self, below: float, above: float) -> None:
        """By these shares of its height."""


@dataclass(frozen=True)
class _Need:
    """
    Ink that must end up short of a summary. All are shares of the panel's height.
    """

    is_top: bool
    ink: float
    limit: float


@dataclass
class _Choice:
    place: tuple[float, int]
    shrink: float
    #: For each panel, how far in from the corner its summary starts
    insets: dict[Annotations, Array] = field(default_factory=dict)
    needs: dict[Annotations, list[_Need]] = field(default_factory=dict)
    #: The ink under and around the summaries, in the views as they stand
    crowding: float = 0


def place_summaries(views: Sequence[View]) -> bool:
    """
    Returns whether any view had to grow.
    """
    panels = [panel for view in views for panel in view.panels]
    needs: dict[Annotations, list[_Need]] = {panel: [] for panel in panels}
    for layer in sorted({layer for panel in panels for layer in panel.summaries}):
        summaries = {p: p.summaries[layer] for p in panels if layer in p.summaries}
        choice = _choose(summaries, views, needs)
        for panel, summary in summaries.items():
            summary.put(choice.place, choice.insets[panel], choice.shrink, panel.size)
            needs[panel] += choice.needs.get(panel, [])
    has_grown = False
    for view in views:
        squeeze, start = _fit(view, needs)
        if 0 < squeeze < 1:
            view.extend(start / squeeze, (1 - start - squeeze) / squeeze)
            has_grown = True
    return has_grown


def _choose(
    summaries: dict[Annotations, Summary],
    views: Sequence[View],
    earlier: dict[Annotations, list[_Need]],
) -> _Choice:
    asked = next(iter(summaries.values())).corner
    corners = [_CORNERS[asked]] if asked else list(_CORNERS.values())
    shrinks = list(_shrinks(summaries))
    for places in [corners] if asked else [corners, _MIDDLES]:
        for (kinds, least), shrink in _attempts(shrinks):
            options = []
            for place in places:
                choice = _try(summaries, place, shrink, kinds)
                needs = {p: earlier[p] + choice.needs.get(p, []) for p in earlier}
                squeezes = [_fit(view, needs)[0] for view in views]
                if min(squeezes) >= least:
                    lost = 1 - np.mean(squeezes)
                    options.append((round(500 * lost + choice.crowding, 6), choice))
            if options:
                return min(options, key=lambda option: option[0])[1]
    covering = (_try(summaries, place, shrinks[0], ()) for place in corners)
    return replace(min(covering, key=lambda choice: choice.crowding), needs={})


def _attempts(
    shrinks: list[float],
) -> Iterator[tuple[tuple[tuple[str, ...], float], float]]:
    """
    Smaller text comes before a view that is mostly empty.
    """
    for shrink, aim in product(shrinks, _AIMS[:-1]):
        yield aim, shrink
    yield _AIMS[-1], shrinks[-1]


def _shrinks(summaries: dict[Annotations, Summary]) -> Iterator[float]:
    fits = (((0.92, 0.8) * p.size / s.size(1)).min() for p, s in summaries.items())
    largest = min(1, *fits)
    font = largest * min(min(s.fonts.values()) for s in summaries.values())
    yield largest
    yield from (largest * s for s in (0.85, 0.7) if font * s >= _SMALLEST_FONT)


def _try(
    summaries: dict[Annotations, Summary],
    place: tuple[float, int],
    shrink: float,
    kinds: Sequence[str],
) -> _Choice:
    choice, is_top = _Choice(place, shrink), bool(place[1])
    for panel, summary in summaries.items():
        obstacles, height = panel.obstacles(), panel.size[1]
        inset = _INSET + obstacles.rugs[[2 * int(place[0]), 1 + 2 * is_top]]
        placed = [other for other in panel.summaries.values() if other.box is not None]
        box = summary.box_at(place, inset, shrink, panel.size)
        for other in sorted(placed, key=lambda other: other.depth):
            if other.overlaps(box):
                inset = np.array([inset[0], other.depth + _CLEARANCE])
                box = summary.box_at(place, inset, shrink, panel.size)
                choice.crowding += 50
        choice.insets[panel] = inset

        centre, half = box.mean(axis=0), np.ptp(box, axis=0) / 2
        choice.crowding += (
            (0 if kinds else 30) * obstacles.under("points", centre, half + 1)
            + 0.2 * np.log1p(obstacles.under("points", centre, half + 14))
            + (0.1 if "lines" in kinds else 3) * obstacles.under("lines", centre, half)
            + obstacles.under("rules", centre, half + 1)
            + 0.1 * obstacles.under("bands", centre, half)
        ) / len(summaries)

        # A marker keeps its size while the view is squeezed.
        inward = -1 if is_top else 1
        left, right = box[:, 0] + (-_CLEARANCE, _CLEARANCE)
        edge = box[int(not is_top), 1] + inward * _CLEARANCE
        choice.needs[panel] = [
            _Need(is_top, (ink + inward * r) / height, (edge + inward * r) / height)
            for kind in kinds
            for r in [obstacles.largest_radius * (kind == "points")]
            if (ink := obstacles.reach(kind, left, right, is_top)) is not None
        ]
    return choice


def _fit(view: View, needs: dict[Annotations, list[_Need]]) -> tuple[float, float]:
    """
    The largest share of the panel that the present view can keep, or 0 if none
    will do, and where that share starts.
    """
    spare = 1 - _SQUEEZES
    keeps_bottom, keeps_top = view.pinned
    lowest, highest = spare * keeps_top, spare * (not keeps_bottom)
    grows_up = False
    for need in (need for panel in view.panels for need in needs[panel]):
        start = need.limit - _SQUEEZES * need.ink
        if need.is_top:
            highest, grows_up = np.minimum(highest, start), grows_up or start[0] < 0
        else:
            lowest = np.maximum(lowest, start)
    for first in np.flatnonzero(lowest <= highest)[:1]:
        return _SQUEEZES[first], (lowest if grows_up else highest)[first]
    return 0, 0
