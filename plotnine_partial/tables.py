"""The numbers behind a partial plot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from .data import values
from .data.refusals import check_choice, check_fraction, needs_sample
from .figure.curves import fit_curves
from .figure.estimates import estimate_row, slope_rows
from .figure.pieces import Parts, Pieces, stacked
from .figure.portion import TABULATED, Portion
from .figure.subjects import ByControls
from .geoms.geom_partial_bins import geom_partial_bins
from .hooks.build import Build
from .hooks.layers import build_of
from .partials.shift import shift

if TYPE_CHECKING:
    from plotnine import ggplot

#: Some rows of a table, and the portion that they describe
Rows = list[tuple[Portion, dict[str, Any]]]


def partial_data(plot: ggplot, what: str = "points") -> pd.DataFrame:
    """
    The plotted numbers of a partial plot.

    Parameters
    ----------
    plot : ggplot
        A plot with a partial layer. It is not changed.
    what : {"points", "fit", "bins", "slopes", "shift"}, default "points"
        The points; the fitted curves, drawn or not; the bins; x's slope in each
        slice; or why the slope moved between the panels of ``facet_controls``.

    Returns
    -------
    DataFrame
        ``panel``, ``term`` and the facet variables, with

        - for points: ``row`` (the 0-based position in the plot's data, unless that
          is a scan), ``x``, ``y``, ``residual``, ``weight``, ``hat``, ``cooks_d``,
          ``student`` and ``dfbetas``;
        - for the fit: ``x``, ``y``, ``ymin`` and ``ymax``;
        - for bins: those four, ``count`` and the aesthetics that group them;
        - for slopes: the numbers of ``partial_summary``;
        - for the shift: each added ``control``, its ``shift`` of the slope, and the
          ``baseline`` set that it was added to.

        A factor adds ``level``, an interaction ``slice``, and a step in x ``segment``.
        Under ``facet_term``,
        ``x`` is numeric in every panel: levels count from 1, and dates are days
        since 1970.
    """
    check_choice("what", what, _TABLES)
    build = build_of(plot)
    table = _table(_TABLES[what](build), build)
    if "x" in table:
        template = build.rows[build.lead].axis.template
        table["x"] = values.at_positions(table["x"].to_numpy(), template)
    return table


def partial_summary(plot: ggplot, level: float | None = None) -> pd.DataFrame:
    """
    The regression table of a partial plot: a row for each coefficient shown.

    Parameters
    ----------
    plot : ggplot
        A plot with a partial layer. It is not changed.
    level : float, optional
        The confidence level. The default is that of the plot's band, or 0.95.

    Returns
    -------
    DataFrame
        ``panel``, ``term``, ``estimate``, ``std_error``, ``statistic``, ``df``,
        ``p_value``, ``conf_low``, ``conf_high``, ``partial_r2``, ``partial_r``, ``n``,
        ``n_dropped`` and the facet variables, in panel order. ``df`` is infinite
        where the intervals are normal.
    """
    build = build_of(plot)
    level = build.level if level is None else level
    check_fraction("level", level)
    rows: Rows = []
    for portion in build.portions:
        fit = portion.partial.fit
        for column in portion.partial.shown:
            row = {
                "term": fit.design.names[column],
                **estimate_row(fit, [column], level),
            }
            rows.append(
                (
                    portion,
                    row
                    | {"n": fit.n, "n_dropped": portion.n_dropped}
                    | fit.statistics([column]),
                )
            )
    return _table(rows, build)


def _points(build: Build) -> Rows:
    if build.scanning and not build.scanning.has_points:
        raise needs_sample("The table of points")
    rows, group = build.rows[build.lead], build.plan.request.kind.collapse
    tabled = []
    for portion in rows.portions:
        columns = {name: portion.computed(name) for name in TABULATED}
        if build.scanning:
            del columns["row"]
        if group is not None:
            columns["count"] = portion.computed("count")
            columns[f"{group}_group" if group in columns else group] = rows.names(
                [portion]
            )
        tabled.append((portion, _described(portion, columns, portion.slice_codes)))
    return tabled


def _slopes(build: Build) -> Rows:
    rows = [
        (portion, _described(portion, dict(row), code))
        for portion in build.portions
        for code, row in slope_rows(portion, build.level).items()
    ]
    if not rows:
        raise PlotnineError(
            f"`{build.portions[0].partial.term}` has no one slope in this plot. Use "
            "partial_summary() for its coefficients, or partial_data(plot, 'fit')."
        )
    return rows


def _shift(build: Build) -> Rows:
    plan, rows = build.plan, []
    if not isinstance(plan.faceting.subjects, ByControls) or len(plan.subjects) < 2:
        raise PlotnineError("The shift needs facet_controls() with two sets or more.")
    before: dict[Any, Portion] = {}
    for portion in sorted(
        build.portions, key=lambda p: list(plan.subjects).index(p.subject)
    ):
        group = tuple(portion.keys[name] for name in plan.cells.groups)
        if shorter := before.get(group):
            parts = shift(shorter.partial, portion.partial)
            columns = {"control": list(parts), "shift": list(parts.values())}
            rows.append((portion, columns | {"baseline": shorter.subject}))
        before[group] = portion
    return rows


def _fit(build: Build) -> Rows:
    rows = build.outline
    pieces = Pieces(rows, (), every_slice=True)
    return _of_pieces(fit_curves(pieces, rows.axis, build.claims.spans, build.level))


def _bins(build: Build) -> Rows:
    for layer, rows in build.rows.items():
        if isinstance(layer.geom, geom_partial_bins) and (
            parts := layer.geom.binned(rows)[1]
        ):
            return _of_pieces(parts)
    raise PlotnineError("The plot has no bins. Add geom_partial_bins().")


_TABLES = {
    "points": _points,
    "fit": _fit,
    "bins": _bins,
    "slopes": _slopes,
    "shift": _shift,
}


def _of_pieces(parts: Parts) -> Rows:
    rows = []
    for piece, columns in parts:
        portion = piece.portion
        columns = _described(portion, columns, piece.slice_code) | piece.aesthetics
        if len(portion.partial.edges):
            columns["segment"] = piece.segment
        rows.append((portion, columns))
    return rows


def _described(
    portion: Portion, columns: dict[str, Any], slice_codes: Any
) -> dict[str, Any]:
    levels, slices = portion.partial.levels, portion.partial.slices
    if levels is not None and "x" in columns:
        places = np.rint(columns["x"]).astype(int) - 1
        columns["level"] = np.asarray(levels, dtype=object)[places]
    if slices is not None:
        columns["slice"] = np.array(slices.labels(), dtype=object)[slice_codes]
    return columns


def _table(rows: Rows, build: Build) -> pd.DataFrame:
    portions, plan = [portion for portion, _ in rows], build.plan
    columns, each = stacked([columns for _, columns in rows])
    table: dict[str, Any] = {
        "panel": np.array([portion.panel for portion in portions], int)[each],
        "term": pd.Series([portion.partial.term for portion in portions]).array.take(
            each
        ),
        **columns,
    }
    keys = pd.DataFrame([portion.keys for portion in portions])
    for name in map(str, keys):
        is_slice = name == "slice" and name not in plan.table
        is_term = (
            name == plan.faceting.variable and plan.faceting.subjects.OWN_AXES == "x"
        )
        if not (is_term or (is_slice and name in table)):
            table[f"{name}_facet" if name in table else name] = keys[name].array.take(
                each
            )
    return pd.DataFrame(table, copy=False)
