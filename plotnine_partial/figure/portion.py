"""The rows of one fit that one panel shows."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Floats, Ints, selection, take, weighted
from ..partials.partial import Partial

INFLUENCE = ("hat", "cooks_d", "student", "dfbetas")
TABULATED = ("row", "x", "y", "residual", "weight", *INFLUENCE)
COMPUTED = (*TABULATED, "fitted", "count")
#: The share of the space between two levels that their points may fill
_LEVEL_WIDTH = 0.8


@dataclass(frozen=True, eq=False)
class Portion:
    panel: int
    cells: tuple[int, ...]
    subject: str
    partial: Partial
    #: Positions among the fit's rows; none for all
    index: Ints | None
    #: The values of the facets and groups, and the rows that the fit lost
    keys: dict[str, Any]
    n_dropped: int
    #: On a factor's axis, where each slice stands beside a level, and each row
    lanes: dict[int, float] = field(default_factory=dict)
    lane_width: float = 0
    offset: Floats | None = None
    #: Positions in a layer's own data, if it has some
    own_rows: Ints | None = None

    def __len__(self) -> int:
        return len(self.partial.x if self.index is None else self.index)

    def subset(self, rows: Ints) -> Portion:
        return replace(
            self,
            index=rows if self.index is None else self.index[rows],
            offset=take(self.offset, rows),
            own_rows=take(self.own_rows, rows),
        )

    def without_lost(self) -> Portion:
        """
        Rows can lack an x that is no term of the model, or a level that `at=` lists.
        """
        is_lost = np.isnan(self.x)
        if self.slice_codes is not None:
            is_lost |= self.slice_codes < 0
        return self.subset(np.flatnonzero(~is_lost)) if is_lost.any() else self

    @property
    def key(self) -> tuple[int, tuple[int, ...]]:
        return self.panel, self.cells

    @property
    def counts(self) -> Floats | None:
        """
        The rows that each point stands for, if the points are not the rows.
        """
        return None

    @property
    def bins(self) -> Ints | None:
        """
        Each row's bin, if that is settled.
        """
        return None

    @cached_property
    def row(self) -> Ints:
        return take(self.partial.fit.rows, self.index)

    def along(self, name: str) -> Floats:
        """
        x or y, on the scale that the model is linear on.
        """
        return take(getattr(self.partial, name), self.index)

    @cached_property
    def x(self) -> Floats:
        return self.along("x")

    @cached_property
    def y(self) -> Floats:
        return self.partial.shown_as({"y": self.along("y")})["y"]

    def from_data(self, column: pd.Series, name: str) -> pd.Series:
        """
        A column of the layer's data, in these rows.
        """
        if self.own_rows is not None:
            return take(column, self.own_rows)
        return take(
            column, selection(self.row, len(column)) if self.index is None else self.row
        )

    @property
    def spans_all_slices(self) -> bool:
        slices = self.partial.slices
        return bool(
            slices and slices.span_all and not {"slice", *slices.names} & set(self.keys)
        )

    @property
    def slices_shown(self) -> list[int]:
        if self.spans_all_slices:
            return list(range(len(self.partial.slices or [])))
        return [0] if self.slice_codes is None else np.unique(self.slice_codes).tolist()

    @property
    def has_influence(self) -> bool:
        return self.partial.fit.influence is not None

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

    def pull(self) -> Floats:
        """
        How hard each row pulls on the term, for fits that have no influence measures.
        """
        fit, own = self.partial.fit, self.partial.own
        if len(own) != 1:
            return take(weighted(fit.residual, fit.weight), self.index)
        points = fit.points(own[0])
        pull = points.x * (points.y - fit.coef[own[0]] * points.x)
        return take(weighted(pull, fit.weight), self.index)

    def computed(self, name: str) -> Any:
        fit, own = self.partial.fit, self.partial.own
        if name in ("row", "x", "y"):
            return getattr(self, name)
        if name in ("residual", "fitted"):
            return take(getattr(fit, name), self.index)
        if name == "weight":
            return np.ones(len(self)) if self.weight is None else self.weight
        if name == "count":
            copies = take(fit.outcome.copies, self.index)
            return np.ones(len(self)) if copies is None else copies
        if (
            not self.has_influence
            or fit.influence is None
            or (name == "dfbetas" and len(own) != 1)
        ):
            return np.full(len(self), np.nan)
        if name == "dfbetas":
            return take(fit.influence.dfbetas(own[0]), self.index)
        return take(getattr(fit.influence, name), self.index)

    def spread_over_levels(self, group: int, n_groups: int) -> Portion:
        """
        Give each group and slice a lane beside the level, and jitter within it.
        """
        present = np.array(self.slices_shown)
        n_lanes = n_groups * len(present)
        centres = (group * len(present) + np.arange(len(present)) + 0.5) / n_lanes - 0.5
        lanes = dict(zip(present.tolist(), centres * _LEVEL_WIDTH, strict=True))
        return replace(self, lanes=lanes, lane_width=_LEVEL_WIDTH / n_lanes).jittered()

    def jittered(self) -> Portion:
        if not self.lanes:
            return self
        # Dealt out by rank, so that the order of the rows does not matter.
        jitter = np.empty(len(self))
        jitter[np.argsort(self.y)] = np.random.default_rng(0).uniform(-1, 1, len(self))
        codes = 0 if self.slice_codes is None else self.slice_codes
        lane = np.interp(codes, list(self.lanes), list(self.lanes.values()))
        return replace(self, offset=lane + 0.28 * self.lane_width * jitter)
