"""One layer's rows in partial coordinates, with its aesthetics."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..regression import values
from ..regression.arrays import (
    Ints,
    combine_codes,
    renumber,
    rows_by_code,
    selection,
    take,
)
from ..regression.errors import check_fit_count
from ..regression.matching import NoMatch, locate
from ..regression.table import Table
from .aesthetics import (
    at_stage,
    evaluate_mapping,
    evaluate_on,
    grouping_columns,
    mentions,
)
from .context import Context
from .titles import literal
from .view import COMPUTED, View


@dataclass
class Piece:
    """
    The rows behind one curve, and the aesthetics that they all share.
    """

    view: View
    slice_code: int
    aesthetics: dict[str, Any]
    #: Which of the layer's views it is part of, and its rows there
    parent: int
    rows: Ints | None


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
        self._dtypes: dict[str, Any] = {}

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

    def pieces(
        self,
        names: Iterable[str],
        split: bool,
        views: Sequence[View] | None = None,
        by_slice: bool = True,
    ) -> list[Piece]:
        """
        Cut the views by slice and, with `split`, by the groups of these aesthetics.
        An aesthetic that varies within any piece is left to the points.
        """
        views = self.views if views is None else views
        columns = self.aesthetics(views, names)
        codes = {
            ae: values.group_codes(column).astype(np.int32) + 1
            for ae, column in columns.items()
        }
        grouping = grouping_columns(columns) if split else []
        pieces, varying, start = [], set(), 0
        for parent, view in enumerate(views):
            stop = start + len(view)
            parts = [codes[ae][start:stop] for ae in grouping]
            parts += (
                [] if view.slice_codes is None or not by_slice else [view.slice_codes]
            )
            groups: list[Any] = [None]
            if parts:
                group_codes = renumber(combine_codes(parts))
                check_fit_count(len(pieces) + int(group_codes.max()) + 1)
                groups = rows_by_code(group_codes)
            for rows in groups:
                part = view if rows is None else view.subset(rows)
                first = start + (0 if rows is None else rows[0])
                slice_code = 0 if part.slice_codes is None else int(part.slice_codes[0])
                held = self._held_moderators(part, slice_code) if by_slice else {}
                shared = {ae: held.get(ae, columns[ae].iloc[first]) for ae in columns}
                for ae in columns.keys() - held.keys() - varying:
                    if np.ptp(take(codes[ae][start:stop], rows)):
                        varying.add(ae)
                pieces.append(Piece(part, slice_code, shared, parent, rows))
            start = stop
        self._dtypes = {
            ae: c.dtype for ae, c in columns.items() if ae not in varying | {"group"}
        }
        return pieces

    def _held_moderators(self, view: View, slice_code: int) -> dict[str, Any]:
        """
        An aesthetic that shows a numeric moderator gives a curve its slice's value.
        """
        slices = view.partial.slices
        if slices is None:
            return {}
        held = slices.held(np.array([slice_code]))
        rounded = [m.name for m in slices.moderators if m.rounds]
        return {
            ae: held[c].iloc[0]
            for ae, c in self.starting.items()
            if isinstance(c, str) and c in rounded
        }

    def assemble(
        self, parts: Sequence[tuple[Piece, Mapping[str, Any]]]
    ) -> pd.DataFrame:
        """
        One frame from each piece's columns, with a group for each piece.
        """
        if not parts:
            return pd.DataFrame({"PANEL": np.array([], int)})
        sizes = [len(next(iter(columns.values()))) for _, columns in parts]
        each = np.repeat(np.arange(len(parts)), sizes)
        frame: dict[str, Any] = {
            name: np.concatenate(
                [
                    np.broadcast_to(c[name], n)
                    for (_, c), n in zip(parts, sizes, strict=True)
                ]
            )
            for name in parts[0][1]
        }
        for ae, dtype in self._dtypes.items():
            shared = [piece.aesthetics[ae] for piece, _ in parts]
            frame[ae] = pd.Series(
                shared, dtype=float if dtype.kind in "iu" else dtype
            ).array.take(each)
        panels = np.array([piece.view.panel for piece, _ in parts])
        return pd.DataFrame({**frame, "group": each + 1, "PANEL": panels[each]})


def _joined(arrays: list[Any], dtype: type) -> Any:
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate(arrays) if arrays else np.array([], dtype)


def _slice_positions(view: View, levels: pd.Index) -> Ints:
    if view.partial.slices is None:
        return np.full(len(view), -1)
    return levels.get_indexer(pd.Index(view.partial.slices.labels))[view.slice_codes]
