"""The levels or slices of the variables that moderate a component."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from . import values
from .arrays import Floats, Ints
from .design import Design, variables_of
from .errors import MAX_CURVES, listing
from .focus import terms_of
from .naming import readable, short_numbers

DEFAULT_SLICES = 4


@dataclass
class Moderator:
    name: str
    #: The value that it is held at in each slice
    held: pd.Series
    labels: list[str]
    #: Whether rows are moved to a slice, not just found in it
    rounds: bool

    def codes(self, design: Design) -> Ints:
        column = design.variable(self.name)
        if values.is_factor(column):
            return values.codes_of(column)
        held = values.as_floats(self.held)
        return np.searchsorted((held[1:] + held[:-1]) / 2, values.as_floats(column))


class Slices:
    """
    Every combination of the moderators' values. With no moderator, just one.
    """

    def __init__(self, design: Design, variable: str, slices: Any = None) -> None:
        names = [n for n in variables_of(terms_of(design, variable)) if n != variable]
        self.moderators = [_moderator(n, design.variable(n), slices) for n in names]
        self.shape = [len(moderator.held) for moderator in self.moderators]
        if math.prod(self.shape) > MAX_CURVES:
            raise PlotnineError(
                f"The interaction of `{variable}` with {listing(names)} needs "
                f"{math.prod(self.shape):,} curves, past the limit of {MAX_CURVES}. "
                "Merge levels, or draw added-variable plots."
            )

    def __bool__(self) -> bool:
        return bool(self.moderators)

    @property
    def names(self) -> list[str]:
        return [moderator.name for moderator in self.moderators]

    @property
    def labels(self) -> list[str]:
        parts = itertools.product(*(moderator.labels for moderator in self.moderators))
        return [", ".join(labels) for labels in parts]

    def codes(self, design: Design) -> Ints:
        parts = [moderator.codes(design) for moderator in self.moderators]
        return np.ravel_multi_index(parts, self.shape)

    def held(self, codes: Ints) -> dict[str, pd.Series]:
        """
        The moderators' values in these slices.
        """
        parts = np.unravel_index(codes, self.shape) if self else ()
        return {
            moderator.name: moderator.held.iloc[part].reset_index(drop=True)
            for moderator, part in zip(self.moderators, parts, strict=True)
        }


def _moderator(name: str, column: pd.Series, slices: Any) -> Moderator:
    rounds = False
    if values.is_factor(column):
        held = pd.Series(column.cat.categories)
        texts = [str(level) for level in held]
    else:
        numbers = values.as_floats(column)
        distinct = pd.unique(numbers)
        points = _points(numbers, distinct, slices)
        rounds = not np.isin(distinct[: len(points) + 1], points).all()
        held = values.like(points, column)
        texts = (
            list(held.astype(str)) if values.is_time(held) else short_numbers(points)
        )
    return Moderator(
        name, held, [f"{readable(name)} = {text}" for text in texts], rounds
    )


def _points(numbers: Floats, distinct: Floats, slices: Any) -> Floats:
    if np.ndim(slices):
        return np.unique(np.asarray(slices, float))
    if len(distinct) <= (slices or DEFAULT_SLICES + 1):
        return np.sort(distinct)
    count = slices or DEFAULT_SLICES
    points = np.unique(np.quantile(numbers, np.arange(1, count + 1) / (count + 1)))
    return (
        points
        if len(points) > 1
        else np.unique([*points, numbers.min(), numbers.max()])
    )
