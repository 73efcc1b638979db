"""Label boxes and leaders, and whether they meet."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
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

    @cached_property
    def parts(self) -> tuple[Array, Array, Array]:
        """
        As complex numbers: the box's centre, the leader's, and half of its run.
        """
        centre, start, end = (
            np.ascontiguousarray(xy, float).view(complex)[..., 0]
            for xy in (self.centre, self.start, self.end)
        )
        return centre, (start + end) / 2, (end - start) / 2

    def __getitem__(self, key: Any) -> Shapes:
        return Shapes(self.centre[key], self.half[key], self.start[key], self.end[key])


def boxes(centres: Array, halves: Array) -> Shapes:
    nowhere = np.full_like(centres, np.nan)
    return Shapes(centres, halves, nowhere, nowhere)


def distance_to_box(place: Array, centre: Array, half: Array) -> Array:
    outside = (abs(place - centre) - half).clip(min=0)
    return np.hypot(outside[..., 0], outside[..., 1])


def clashes(a: Shapes, b: Shapes) -> Array:
    """
    Whether the boxes overlap, a leader meets the other's box, or the leaders cross.
    """
    # Arithmetic on complex numbers takes half the calls of x and y apart.
    a_box, a_middle, a_run = a.parts
    b_box, b_middle, b_run = b.parts
    apart, between = a_box - b_box, b_middle - a_middle
    overlap = (abs(apart.real) < a.half[..., 0] + b.half[..., 0]) & (
        abs(apart.imag) < a.half[..., 1] + b.half[..., 1]
    )
    span = abs(_cross(a_run, b_run))
    crossed = (abs(_cross(a_run, between)) < span) & (
        abs(_cross(b_run, between)) < span
    )
    return (
        overlap
        | crossed
        | _leader_hits(a_middle - b_box, a_run, b.half)
        | _leader_hits(b_middle - a_box, b_run, a.half)
    )


def _cross(first: Array, second: Array) -> Array:
    return (first.conj() * second).imag


def _leader_hits(offset: Array, run: Array, half: Array) -> Array:
    """
    A segment meets a box unless x, y or its own normal separates them.
    """
    width, height = half[..., 0], half[..., 1]
    across, up = abs(run.real), abs(run.imag)
    return (
        (abs(offset.real) < width + across)
        & (abs(offset.imag) < height + up)
        & (abs(_cross(run, offset)) <= width * up + height * across)
    )
