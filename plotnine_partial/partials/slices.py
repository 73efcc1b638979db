"""The values at which a component's other variables are held."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import Floats, Ints, repeated
from ..data.names import PLAIN, Naming, short_numbers
from ..data.refusals import MAX_CURVES, listing
from ..data.variables import Variables

DEFAULT_SLICES = 4


@dataclass(frozen=True, eq=False)
class Moderator:
    name: str
    #: The value that it is held at in each slice
    held: pd.Series
    #: Whether rows are moved to a slice, not just found in it
    rounds: bool
    #: Whether it gives curves of its own, and whether `at=` chose its values
    is_shown: bool = True
    is_asked: bool = False
    #: The model's offset at each value, if the offset is made from it
    offsets: Floats | None = None

    @property
    def texts(self) -> list[str]:
        if values.is_number(self.held):
            return short_numbers(values.as_floats(self.held))
        return list(self.held.astype(str))

    def codes(self, variables: Variables) -> Ints:
        """
        Each row's slice, or -1 for a level that has none.
        """
        column = column_of(variables, self.name)
        if not self.is_shown:
            return np.zeros(len(column), int)
        if values.is_factor(column):
            return values.codes_of(values.as_factor(column, pd.Index(list(self.held))))
        held = values.as_floats(self.held)
        return np.searchsorted((held[1:] + held[:-1]) / 2, values.as_floats(column))


class Slices:
    """
    Every combination of the moderators' values.
    """

    def __init__(self, variable: str, moderators: list[Moderator]) -> None:
        self.moderators = moderators
        self.names = [moderator.name for moderator in moderators]
        self.shape = [len(moderator.held) for moderator in moderators]
        self.shown = [moderator for moderator in moderators if moderator.is_shown]
        #: Whether each slice has a curve over all of x, wherever its own rows lie
        self.span_all = any(moderator.is_asked for moderator in self.shown)
        if (count := math.prod(self.shape)) > MAX_CURVES:
            raise PlotnineError(
                f"`{variable}` with {listing(self.names)} needs {count:,} curves, past "
                f"the limit of {MAX_CURVES}. Merge levels, or use fewer values."
            )

    def __len__(self) -> int:
        return math.prod(self.shape)

    def labels(self, name: Naming = PLAIN) -> list[str]:
        each = (
            [f"{name(m.name)} = {name.level(t)}" for t in m.texts] for m in self.shown
        )
        return [", ".join(parts) for parts in itertools.product(*each)]

    def keys(self, moderators: list[Moderator], name: Naming) -> list[str]:
        """
        In each slice, the values of some of the shown moderators.
        """
        each = (
            [name.level(text) if m in moderators else None for text in m.texts]
            for m in self.shown
        )
        combinations = itertools.product(*each)
        return [", ".join(p for p in parts if p is not None) for parts in combinations]

    def codes(self, variables: Variables) -> Ints:
        parts = [moderator.codes(variables) for moderator in self.moderators]
        codes = np.ravel_multi_index(parts, self.shape, mode="clip")
        return np.where(np.min(parts, axis=0) < 0, -1, codes)

    def held(self, codes: Ints) -> dict[str, pd.Series]:
        """
        The moderators' values in these slices.
        """
        parts = np.unravel_index(codes, self.shape)
        return {
            moderator.name: moderator.held.iloc[part].reset_index(drop=True)
            for moderator, part in zip(self.moderators, parts, strict=True)
        }

    def offsets(self) -> Floats | None:
        """
        The offset in each slice, if a held variable sets it.
        """
        parts = np.unravel_index(np.arange(len(self)), self.shape)
        pairs = zip(self.moderators, parts, strict=True)
        return next((m.offsets[at] for m, at in pairs if m.offsets is not None), None)


def column_of(variables: Variables, name: str) -> pd.Series:
    """
    A variable of the terms, or else a column that only the offset uses.
    """
    is_outside = name in variables.design.table and name not in variables.uses
    return variables.design.source(name) if is_outside else variables.values(name)


def moderators_of(variables: Variables, variable: str) -> list[str]:
    names = variables.in_terms(variables.terms_with(variable), [variable])
    return [name for name in names if name != variable]


def sliced(
    name: str, column: pd.Series, slices: Any, copies: Floats | None
) -> Moderator:
    """
    A moderator at its levels, at the values asked for, or at quantiles.
    """
    if values.is_factor(column):
        levels = np.arange(1.0, len(column.cat.categories) + 1)
        return Moderator(name, values.at_positions(levels, column), False)
    numbers = values.as_floats(column)
    distinct = pd.unique(numbers)
    if np.ndim(slices):
        points = np.unique(np.asarray(slices, float))
    elif len(distinct) <= (slices or DEFAULT_SLICES + 1):
        points = np.sort(distinct)
    else:
        count = slices or DEFAULT_SLICES
        shares = np.arange(1, count + 1) / (count + 1)
        points = np.unique(np.quantile(repeated(numbers, copies), shares))
        if len(points) == 1:
            points = np.unique([*points, numbers.min(), numbers.max()])
    rounds = not np.isin(distinct[: len(points) + 1], points).all()
    return Moderator(name, values.at_positions(points, column), rounds)
