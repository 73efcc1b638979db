"""One layer's rows in partial coordinates, with its aesthetics."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data.arrays import Ints, find_sorted
from ..data.matching import NoMatch, locate
from ..data.table import Table
from .aesthetics import evaluate_mapping, evaluate_on, mentions
from .axis import XAxis
from .collapsed import collapsed
from .plan import Plan
from .portion import COMPUTED, Portion
from .titles import slice_keys


@dataclass(frozen=True)
class Display:
    #: Whether any layer draws the rows, and whether the partial layer does
    rows: bool
    own_rows: bool
    #: Whether bins stand in for them
    bins: bool = False
    #: Whether the rows are a scan's, so that a label's own may not be among the drawn
    is_scanned: bool = False


@dataclass(frozen=True)
class Claims:
    """
    What one layer's rows ask of the others.
    """

    #: By panel, the rows that have a label and so must not be thinned out
    labelled: Mapping[int, Ints] = field(default_factory=dict)
    #: By panel, the x values beyond which curves would only squeeze the bins
    spans: Mapping[int, tuple[float, float]] = field(default_factory=dict)

    def __or__(self, other: Claims) -> Claims:
        labelled, spans = dict(self.labelled), dict(self.spans)
        for panel, rows in other.labelled.items():
            labelled[panel] = np.union1d(labelled.get(panel, rows), rows)
        for panel, (low, high) in other.spans.items():
            start, stop = spans.get(panel, (low, high))
            spans[panel] = min(start, low), max(stop, high)
        return Claims(labelled, spans)


@dataclass(frozen=True, eq=False)
class LayerRows:
    plan: Plan
    axis: XAxis
    portions: Sequence[Portion]
    #: The layer's name, and its data
    name: str
    table: Table
    #: What is mapped to the data, and to the computed columns, but for positions
    starting: Mapping[str, Any]
    late: Mapping[str, Any]
    #: For each position aesthetic that follows, its axis
    axes: Mapping[str, str]
    #: The aesthetics that the user mapped on this very layer
    own: Collection[str]
    #: The confidence level of the plot's band
    level: float
    display: Display

    @property
    def draws_points(self) -> bool:
        return self.display.rows

    @cached_property
    def columns(self) -> dict[str, pd.Series]:
        environment = self.plan.request.environment
        return evaluate_mapping(self.starting, self.table, environment)

    def in_own_data(self) -> LayerRows:
        """
        Keep to the rows of the layer's data, if that is not the plot's.
        """
        plan = self.plan
        if self.table is plan.table or not self.table.n_rows:
            return self if self.table.n_rows else replace(self, portions=[])
        deciding = {name for model in plan.models for name in model.sources}
        deciding |= {n for side in plan.faceting.sides for n in side if n in plan.table}
        try:
            positions = locate(self.table, plan.table, deciding)
        except NoMatch as reason:
            raise PlotnineError(
                f"The data of {self.name} are not rows of the plot's data ({reason}), "
                "so they have no partial coordinates. Give it a subset of those rows, "
                "or inherit_aes=False to draw its values as they are."
            ) from None
        found = ((p, *find_sorted(p.row, positions)) for p in self.portions)
        own = [replace(p.subset(at), own_rows=rows) for p, rows, at in found if len(at)]
        return replace(self, portions=own)

    def thinned(self, size: int | None, claims: Claims) -> LayerRows:
        """
        A seeded sample of each panel's rows, with those that have a label.
        """
        if size is None:
            return self
        panels, sizes = [p.panel for p in self.portions], list(map(len, self.portions))
        totals, generator = np.bincount(panels, sizes), np.random.default_rng(0)
        thinned = []
        for portion, count in zip(self.portions, sizes, strict=True):
            share = min(round(size * count / totals[portion.panel]), count)
            chosen = generator.choice(count, share, replace=False)
            if (labelled := claims.labelled.get(portion.panel)) is not None:
                chosen = np.append(
                    chosen, np.flatnonzero(np.isin(portion.row, labelled))
                )
            thinned.append(portion.subset(np.unique(chosen)))
        return replace(self, portions=thinned)

    def collapsed(self) -> LayerRows:
        """
        With groups' means for points, if the plot asks for them.
        """
        if (groups := self.plan.collapse_codes) is None:
            return self
        portions = [collapsed(portion, groups) for portion in self.portions]
        return replace(self, portions=[portion for portion in portions if len(portion)])

    @staticmethod
    def from_data(
        column: pd.Series, name: str, portions: Sequence[Portion]
    ) -> pd.Series:
        parts = [portion.from_data(column, name) for portion in portions]
        if len(parts) == 1:
            return parts[0].reset_index(drop=True)
        return pd.concat(parts, ignore_index=True) if parts else column[:0]

    def names(self, portions: Sequence[Portion]) -> Iterable[Any]:
        """
        What each point is called, where no label is mapped.
        """
        if (group := self.plan.request.kind.collapse) is not None:
            return [n for p in portions for n in self.plan.table[group].iloc[p.row]]
        rows = [p.row if p.own_rows is None else p.own_rows for p in portions]
        return self.table.index[_joined(rows, int)]

    def computed(self, name: str, portions: Sequence[Portion]) -> Any:
        if name in COMPUTED:
            return _joined([portion.computed(name) for portion in portions], float)
        if name == "slice":
            keys = slice_keys(self.plan)
            levels = pd.Index(keys)
            codes = [_slice_positions(portion, levels) for portion in portions]
            return pd.Categorical.from_codes(
                _joined(codes, int), pd.Index(keys.values())
            )
        subjects = self.plan.subjects
        names = {n: s.focus.term if name == "term" else n for n, s in subjects.items()}
        each = pd.Categorical(
            [names[p.subject] for p in portions], list(dict.fromkeys(names.values()))
        )
        return each.repeat([len(portion) for portion in portions])

    def evaluate(
        self,
        mapping: Mapping[str, Any],
        portions: Sequence[Portion],
        known: Mapping[str, Any],
    ) -> dict[str, pd.Series]:
        """
        Evaluate on the computed columns, of which only those named are computed.
        """
        names = [*COMPUTED, *panel_columns(self.plan)]
        wanted = [
            name
            for name in names
            if name not in known and any(mentions(c, name) for c in mapping.values())
        ]
        columns = {**known, **{name: self.computed(name, portions) for name in wanted}}
        frame = pd.DataFrame(columns, index=range(sum(map(len, portions))), copy=False)
        return evaluate_on(mapping, frame, self.plan.request.environment)

    def aesthetics(
        self, portions: Sequence[Portion], names: Iterable[str] | None = None
    ) -> dict[str, pd.Series]:
        wanted = set(self.columns) | set(self.late) if names is None else set(names)
        late = {ae: code for ae, code in self.late.items() if ae in wanted}
        early = [ae for ae in self.columns if ae in wanted or late]
        columns = {ae: self.from_data(self.columns[ae], ae, portions) for ae in early}
        columns |= self.evaluate(late, portions, columns) if late else {}
        return {ae: column for ae, column in columns.items() if ae in wanted}

    def points(
        self,
        portions: Sequence[Portion],
        jitter: bool = True,
        names: Iterable[str] | None = None,
    ) -> pd.DataFrame:
        """
        A row for each row of these portions.
        """
        along = {
            "x": _joined(
                [portion.jittered_x if jitter else portion.x for portion in portions],
                float,
            ),
            "y": _joined([portion.y for portion in portions], float),
        }
        columns: dict[str, Any] = {ae: along[axis] for ae, axis in self.axes.items()}
        aesthetics = self.aesthetics(portions, names)
        panels = np.array([v.panel for v in portions], np.int16).repeat(
            [len(v) for v in portions]
        )
        if portions and portions[0].counts is not None:
            columns["counts"] = _joined([portion.counts for portion in portions], float)
        return pd.DataFrame({**columns, **aesthetics, "PANEL": panels}, copy=False)


def panel_columns(plan: Plan) -> list[str]:
    """
    The facets' own variables, which can be mapped as if they were columns.
    """
    return ["term", "slice", *filter(None, [plan.faceting.variable])]


def _joined(arrays: list[Any], dtype: type) -> Any:
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate(arrays) if arrays else np.array([], dtype)


def _slice_positions(portion: Portion, levels: pd.Index) -> Ints:
    if portion.partial.slices is None:
        return np.full(len(portion), -1)
    return levels.get_indexer(pd.Index(portion.partial.slices.labels()))[
        portion.slice_codes
    ]
