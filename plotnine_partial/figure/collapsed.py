"""Groups' weighted means in place of their rows."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import (
    Floats,
    Ints,
    combine_codes,
    first_rows,
    renumber,
    weighted,
)
from .portion import Portion


@dataclass(frozen=True, eq=False, kw_only=True)
class Collapsed(Portion):
    """
    `index` holds a row of each group, which gives what the group's rows share.
    """

    rows: Portion
    #: The group of each of those rows, and the groups that are shown
    codes: Ints
    groups: Ints

    def subset(self, rows: Ints) -> Portion:
        return replace(super().subset(rows), groups=self.groups[rows])  # type: ignore[call-arg]

    def mean(self, per_row: Floats) -> Floats:
        weight = self.rows.weight
        sums = np.bincount(self.codes, weighted(per_row, weight))
        return (sums / np.bincount(self.codes, weight))[self.groups]

    def along(self, name: str) -> Floats:
        return self.mean(self.rows.along(name))

    @property
    def weight(self) -> Any:
        return np.bincount(self.codes, self.rows.computed("weight"))[self.groups]

    def pull(self) -> Any:
        return np.bincount(self.codes, self.rows.pull())[self.groups]

    @property
    def has_influence(self) -> bool:
        return False

    def computed(self, name: str) -> Any:
        if name == "count":
            return np.bincount(self.codes, self.rows.computed(name))[self.groups]
        if name in ("residual", "fitted"):
            return self.mean(self.rows.computed(name))
        return super().computed(name)

    def from_data(self, column: pd.Series, name: str) -> pd.Series:
        """
        What a group's rows share or, for a number that varies, their mean.
        """
        of_rows = self.rows.from_data(column, name)
        codes = values.group_codes(of_rows)
        shared = codes[first_rows(self.codes, int(self.codes.max()) + 1)]
        if (shared[self.codes] == codes).all():
            return super().from_data(column, name)
        if name == "label" or not values.is_number(numbers := values.plain(of_rows)):
            raise PlotnineError(
                f"{name} varies within a group of collapse=, which is one point. Map "
                "it to something that the group's rows share."
            )
        return pd.Series(self.mean(values.as_floats(numbers)))


def collapsed(portion: Portion, group_codes: Ints) -> Portion:
    """
    `group_codes` has one for each of the data's rows. A group has a point for each
    slice and level that it has rows in.
    """
    if len(known := np.flatnonzero(group_codes[portion.row] >= 0)) < len(portion):
        portion = portion.subset(known)
    if not len(portion):
        return portion
    keys = [group_codes[portion.row], portion.slice_codes]
    keys.append(portion.x.astype(int) if portion.is_on_factor else None)
    codes = renumber(combine_codes([key for key in keys if key is not None]))
    first = portion.subset(first_rows(codes, int(codes.max()) + 1))
    shared = {each.name: getattr(first, each.name) for each in fields(Portion)}
    return Collapsed(**shared, rows=portion, codes=codes, groups=np.arange(len(first)))
