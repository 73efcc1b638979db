"""The rows of one fit that one panel shows."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..regression.arrays import Floats, Ints, take
from ..regression.influence import Influence
from ..regression.partials import Partial

_INFLUENCE = ("hat", "cooks_d", "student", "dfbetas")
TABULATED = ("row", "x", "y", "residual", "weight", *_INFLUENCE)
COMPUTED = (*TABULATED, "fitted")
#: The share of the space between two levels that their points may fill
_LEVEL_WIDTH = 0.8


@dataclass(eq=False)
class View:
    panel: int
    partial: Partial
    #: Positions among the fit's rows; none for all
    index: Ints | None
    #: The values of the facets and groups, and the rows that the fit lost
    keys: dict[str, Any]
    n_dropped: int
    #: On a factor's axis, where each slice stands beside a level, and each row
    lanes: dict[int, float] = field(default_factory=dict)
    offset: Floats | None = None
    #: Positions in a layer's own data, if it has some
    own_rows: Ints | None = None

    def __len__(self) -> int:
        return self.partial.fit.n if self.index is None else len(self.index)

    def subset(self, rows: Ints) -> View:
        return replace(
            self,
            index=rows if self.index is None else self.index[rows],
            offset=take(self.offset, rows),
            own_rows=take(self.own_rows, rows),
        )

    @cached_property
    def row(self) -> Ints:
        return take(self.partial.fit.rows, self.index)

    @cached_property
    def x(self) -> Floats:
        return take(self.partial.x, self.index)

    @cached_property
    def y(self) -> Floats:
        return take(self.partial.y, self.index)

    @property
    def jittered_x(self) -> Floats:
        return self.x if self.offset is None else self.x + self.offset

    @property
    def weight(self) -> Floats | None:
        return take(self.partial.fit.weight, self.index)

    @property
    def slice_codes(self) -> Ints | None:
        return take(self.partial.slice_codes, self.index)

    @property
    def is_on_factor(self) -> bool:
        return self.partial.levels is not None

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.partial.fit, self.index)

    def residualized_x(self) -> Floats | None:
        """
        The term net of the others, if it has a single coefficient.
        """
        if len(self.partial.own) != 1:
            return None
        return take(
            self.partial.fit.solution.residualized(self.partial.own[0]), self.index
        )

    def computed(self, name: str) -> Any:
        if name in ("row", "x", "y"):
            return getattr(self, name)
        if name in ("residual", "fitted"):
            return take(getattr(self.partial.fit, name), self.index)
        if name == "weight":
            return np.ones(len(self)) if self.weight is None else self.weight
        if name == "hat":
            return self.influence.hat
        if name != "dfbetas":
            return getattr(self.influence, name)()
        if (residualized := self.residualized_x()) is None:
            return np.full(len(self), np.nan)
        return self.influence.dfbetas(self.partial.own[0], residualized)

    def spread_over_levels(self, group: int, n_groups: int) -> None:
        """
        Give each group and slice a lane beside the level, and jitter within it.
        """
        codes = (
            np.zeros(len(self), int) if self.slice_codes is None else self.slice_codes
        )
        present = np.sort(pd.unique(codes))
        n_lanes = n_groups * len(present)
        centres = (group * len(present) + np.arange(len(present)) + 0.5) / n_lanes - 0.5
        self.lanes = dict(zip(present.tolist(), centres * _LEVEL_WIDTH, strict=True))
        # Dealt out by rank, so that the order of the rows does not matter.
        jitter = np.empty(len(self))
        jitter[np.argsort(self.y)] = np.random.default_rng(0).uniform(-1, 1, len(self))
        lane = centres[np.searchsorted(present, codes)]
        self.offset = _LEVEL_WIDTH * (lane + jitter * 0.28 / n_lanes)
