"""One layer's rows in partial coordinates, with its aesthetics."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..regression.arrays import (
    Ints,
    selection,
    take,
)
from ..regression.matching import NoMatch, locate
from ..regression.table import Table
from .aesthetics import (
    at_stage,
    evaluate_mapping,
    evaluate_on,
    mentions,
)
from .context import Context
from .titles import literal
from .view import COMPUTED, View


class LayerRows:
    def __init__(
        self,
        context: Context,
        table: Table,
        mapping: Mapping[str, Any],
        followed: Collection[str],
        name: str,
        after_stat_is_ours: bool,
    ) -> None:
        scene = context.scene
        self.context, self.scene, self.axis, self.table = (
            context,
            scene,
            context.axis,
            table,
        )
        self.views = (
            scene.views if table is scene.source.table else self._own_views(name)
        )
        self.starting = at_stage(mapping, "start")
        self.late = at_stage(mapping, "after_stat") if after_stat_is_ours else {}
        # The facets' own variables can be mapped as if they were columns.
        for ae, code in list(self.starting.items()):
            if (
                isinstance(code, str)
                and code in self._panel_columns
                and code not in table
            ):
                self.late[ae] = self.starting.pop(ae)
        others = {ae: code for ae, code in self.starting.items() if ae not in followed}
        self.columns = evaluate_mapping(others, table, scene.environment)

    @property
    def _panel_columns(self) -> list[str]:
        return ["term", "slice", *filter(None, [self.scene.facet_variable])]

    def _own_views(self, name: str) -> list[View]:
        source = self.scene.source
        if not self.table.n_rows:
            return []
        deciding = source.columns | {
            n for n in self.scene.facet_names if n in source.table
        }
        try:
            positions = locate(self.table, source.table, deciding)
        except NoMatch as reason:
            raise PlotnineError(
                f"The data of {name} are not rows of the plot's data ({reason}), so "
                "they have no partial coordinates. Give it a subset of those rows, "
                "or inherit_aes=False to draw its values as they are."
            ) from None
        views = []
        for view in self.scene.views:
            found = np.searchsorted(view.row, positions).clip(max=len(view) - 1)
            if len(own := np.flatnonzero(view.row[found] == positions)):
                views.append(replace(view.subset(found[own]), own_rows=own))
        return views

    def table_rows(self, views: Sequence[View]) -> Ints | None:
        rows = _joined(
            [v.row if v.own_rows is None else v.own_rows for v in views], int
        )
        in_order = (
            len(views) == 1 and views[0].own_rows is None and views[0].index is None
        )
        return selection(rows, self.table.n_rows) if in_order else rows

    def computed(self, name: str, views: Sequence[View]) -> Any:
        if name in COMPUTED:
            return _joined([view.computed(name) for view in views], float)
        if name == "slice":
            levels = pd.Index(self.scene.term_set.slice_labels)
            codes = [_slice_positions(view, levels) for view in views]
            return pd.Categorical.from_codes(_joined(codes, int), levels.map(literal))
        is_term = name == "term"
        levels = pd.Index(
            self.scene.terms if is_term else list(self.scene.source.models)
        )
        each = levels.get_indexer(
            pd.Index([v.partial.term if is_term else v.keys[name] for v in views])
        )
        return pd.Categorical.from_codes(
            np.repeat(each, [len(v) for v in views]), levels
        )

    def evaluate(
        self,
        mapping: Mapping[str, Any],
        views: Sequence[View],
        known: Mapping[str, Any],
    ) -> dict[str, pd.Series]:
        """
        Evaluate on the computed columns, of which only those named are computed.
        """
        names = [*COMPUTED, *self._panel_columns]
        wanted = [
            n for n in names if any(mentions(code, n) for code in mapping.values())
        ]
        columns = {**known, **{name: self.computed(name, views) for name in wanted}}
        frame = pd.DataFrame(columns, index=range(sum(map(len, views))), copy=False)
        return evaluate_on(mapping, frame, self.scene.environment)

    def aesthetics(
        self, views: Sequence[View], names: Iterable[str] | None = None
    ) -> dict[str, pd.Series]:
        wanted = set(self.columns) | set(self.late) if names is None else set(names)
        late = {ae: code for ae, code in self.late.items() if ae in wanted}
        early = [ae for ae in self.columns if ae in wanted or late]
        rows = self.table_rows(views) if early else None
        columns = {ae: take(self.columns[ae], rows) for ae in early}
        columns |= self.evaluate(late, views, columns) if late else {}
        return {ae: column for ae, column in columns.items() if ae in wanted}

    def points(
        self,
        views: Sequence[View],
        axes: Mapping[str, str] | None = None,
        jitter: bool = True,
        names: Iterable[str] | None = None,
    ) -> pd.DataFrame:
        """
        A row for each row of these views.
        """
        along = {
            "x": _joined(
                [view.jittered_x if jitter else view.x for view in views], float
            ),
            "y": _joined([view.y for view in views], float),
        }
        axes = {"x": "x", "y": "y"} if axes is None else axes
        columns: dict[str, Any] = {ae: along[axis] for ae, axis in axes.items()}
        aesthetics = self.aesthetics(views, names)
        panels = np.array([v.panel for v in views], np.int16).repeat(
            [len(v) for v in views]
        )
        return pd.DataFrame({**columns, **aesthetics, "PANEL": panels}, copy=False)


def _joined(arrays: list[Any], dtype: type) -> Any:
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate(arrays) if arrays else np.array([], dtype)


def _slice_positions(view: View, levels: pd.Index) -> Ints:
    if view.partial.slices is None:
        return np.full(len(view), -1)
    return levels.get_indexer(pd.Index(view.partial.slices.labels))[view.slice_codes]
