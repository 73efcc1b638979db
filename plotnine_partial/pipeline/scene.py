"""From a plot's partial layer and facet to what each panel shows."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import Any
from warnings import warn

import numpy as np
import pandas as pd
from plotnine import facet_grid, facet_null, facet_wrap
from plotnine.exceptions import PlotnineError, PlotnineWarning
from plotnine.facets.facet import eval_facet_vars

from ..regression.arrays import selection
from ..regression.errors import Unfittable, check_panel_count
from ..regression.expressions import unknown_column
from ..regression.naming import readable
from .aesthetics import at_stage, evaluate_mapping, grouping_columns
from .cells import CELL, Cells
from .facet import partial_facet
from .fits import Fits
from .source import Source
from .terms import Terms
from .titles import literal
from .view import View


class Scene:
    def __init__(self, source: Source, mapping: Any, plot: Any) -> None:
        self.source, self.spec, self.environment = source, source.spec, plot.environment
        facet = plot.facet
        own_facet = facet if isinstance(facet, partial_facet) else None
        #: The facet variable that holds each panel's term or set of controls
        self.facet_variable = own_facet.variable if own_facet else None
        self.by_term = bool(own_facet and own_facet.control_sets is None)
        chosen = own_facet.terms if own_facet else None
        self.term_set = Terms(source, self.by_term, chosen)
        self.terms = self.term_set.names
        self.facet_names = _facet_names(facet)

        has_other_data = any(layer._data is not None for layer in plot.layers)
        facets = self._facet_values(must_exist=bool(own_facet) or not has_other_data)
        groups = {}
        if self.spec.fit_by == "group" and not self.spec.is_fitted:
            starting = at_stage(mapping, "start")
            looks = {
                ae: v for ae, v in starting.items() if ae not in ("x", "y", "weight")
            }
            columns = evaluate_mapping(looks, source.table, self.environment)
            groups = {
                _title(looks[ae], ae): columns[ae] for ae in grouping_columns(columns)
            }
        repeats = len(self.terms) * len(source.models)
        self.cells = Cells(facets, groups, source.sample.usable, repeats)
        if isinstance(facet, facet_grid):  # it has a panel for empty cells too
            sides = (
                [n for n in side if n in facets] for side in (facet.rows, facet.cols)
            )
            check_panel_count(
                math.prod(
                    len(self.cells.facets[side].drop_duplicates())
                    for side in sides
                    if side
                )
            )
        self.fits = Fits(
            source, self.term_set, self.cells, self._splitting(list(facets))
        )
        if self.by_term:
            self._drop_unfittable_terms(required=chosen is not None)
        self.views: list[View] = []

    def readable(self, name: str) -> str:
        return literal(readable(name, self.source.table))

    def _facet_values(self, must_exist: bool) -> dict[str, pd.Series]:
        table = self.source.table
        names = [name for name in self.facet_names if name != self.facet_variable]
        if not names:
            return {}
        found = dict(
            eval_facet_vars(table.mentioned_in(names), names, self.environment).items()
        )
        for name in set(names) - found.keys():
            if name == "slice":
                found[name] = self.term_set.slice_of_each_row()
            elif must_exist:
                raise unknown_column(name, table)
        return found

    def _splitting(self, facets: list[str]) -> list[str]:
        """
        The facet variables whose values get fits of their own. A moderator is
        not one: within a panel it is constant, and the interaction would be gone.
        """
        if self.spec.fit_by == "plot" or self.spec.is_fitted:
            return []
        moderators = {name for s in self.term_set.interactions for name in s.names}
        if moderators and "slice" not in self.source.table:
            moderators.add("slice")
        return [
            name
            for name in facets
            if readable(name, self.source.table) not in moderators
        ]

    def _drop_unfittable_terms(self, required: bool) -> None:
        units = {self.fits.unit_of([cell]) for cell in self.cells.ids}
        failures: dict[str, Unfittable] = {}
        for term in self.terms:
            for unit in sorted(units, key=min):
                try:
                    self.fits.partial("", unit, term)
                except Unfittable as error:
                    failures.setdefault(term, error)
                else:
                    failures.pop(term, None)
                    break
        if failures and (required or len(failures) == len(self.terms)):
            raise PlotnineError(next(iter(failures.values())).message)
        if failures:
            names = ", ".join(f"`{term}`" for term in failures)
            reason = next(iter(failures.values())).message
            warn(
                f"facet_term : No panel for {names}. {reason}",
                PlotnineWarning,
                stacklevel=2,
            )
            self.terms[:] = [term for term in self.terms if term not in failures]

    def facet_frame(self) -> pd.DataFrame:
        frame = self.cells.frame()
        if self.facet_variable is None:
            return frame
        names = self.terms if self.by_term else list(self.source.models)
        own = pd.DataFrame({self.facet_variable: pd.Categorical(names, names)})
        return frame.merge(own, how="cross")

    def place(self, mapped: pd.DataFrame, layout: pd.DataFrame) -> None:
        """
        Fit each panel, given the facet's assignment of cells to panels.
        """
        check_panel_count(len(layout))
        cells_of: dict[int, dict[int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for panel, cell in mapped[["PANEL", CELL]].dropna().itertuples(index=False):
            cells_of[int(panel)][self.cells.group_codes[cell]].append(cell)
        names = [name for name in self.facet_names if name in layout]
        failures: list[tuple[dict[str, Any], Unfittable]] = []
        for panel in sorted(cells_of):
            facets = {name: layout[name].iloc[panel - 1] for name in names}
            for lane, (_, cells) in enumerate(sorted(cells_of[panel].items())):
                keys = facets | {
                    n: c.iloc[cells[0]] for n, c in self.cells.groups.items()
                }
                try:
                    view = self._view(panel, cells, keys)
                except Unfittable as error:
                    failures.append((keys, error))
                    continue
                if view.is_on_factor:
                    view.spread_over_levels(lane, len(cells_of[panel]))
                if len(view):
                    self.views.append(view)
        if not self.views:
            raise PlotnineError(
                failures[0][1].message if failures else "No rows are left to plot."
            )
        _warn_of_empty_panels(failures)

    def _view(self, panel: int, cells: list[int], keys: dict[str, Any]) -> View:
        own = keys.get(self.facet_variable or "")
        term = own if self.by_term else self.terms[0]
        model = "" if self.by_term or own is None else own
        unit = self.fits.unit_of(cells)
        partial = self.fits.partial(model, unit, str(term))
        fit, index = partial.fit, None
        if len(unit) > len(cells):
            wanted = self.cells.rows(cells)
            assert wanted is not None
            found = np.searchsorted(fit.rows, wanted).clip(max=fit.n - 1)
            index = selection(found[fit.rows[found] == wanted], fit.n)
        view = View(panel, partial, index, keys, self.fits.n_candidates(unit) - fit.n)
        is_placed = self.term_set.outside is None or not np.isnan(view.x).any()
        return view if is_placed else view.subset(np.flatnonzero(~np.isnan(view.x)))


def _title(mapped: Any, aesthetic: str) -> str:
    return mapped if isinstance(mapped, str) else aesthetic


def _facet_names(facet: Any) -> list[str]:
    if isinstance(facet, facet_wrap):
        return list(facet.vars)
    if isinstance(facet, facet_grid):
        return [*facet.rows, *facet.cols]
    if isinstance(facet, facet_null):
        return []
    raise PlotnineError(
        f"Partial layers cannot tell which rows {type(facet).__name__} puts in a "
        "panel. Use facet_wrap or facet_grid."
    )


def _warn_of_empty_panels(failures: list[tuple[dict[str, Any], Unfittable]]) -> None:
    places: dict[str, list[str]] = defaultdict(list)
    for keys, error in failures:
        places[error.message].append(", ".join(f"{k} = {v}" for k, v in keys.items()))
    for reason, names in places.items():
        more = f" and {len(names) - 10:,} more" if len(names) > 10 else ""
        message = f"Left empty: {'; '.join(names[:10])}{more}. {reason}"
        warn(message, PlotnineWarning, stacklevel=2)
