"""The numbers behind a partial plot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from .geoms.geom_partial_bins import geom_partial_bins

if TYPE_CHECKING:
    from plotnine import ggplot

    from .pipeline.axis import Axis
    from .pipeline.build import Build
    from .pipeline.context import Context
    from .pipeline.view import View


def partial_data(plot: ggplot, what: str = "points") -> pd.DataFrame:
    """
    The plotted numbers of a partial plot.

    Parameters
    ----------
    plot : ggplot
        A plot with a partial layer. It is not changed.
    what : {"points", "fit", "bins"}, default "points"
        The rows, the fitted curves whether they are drawn or not, or the bins of
        ``geom_partial_bins``.

    Returns
    -------
    DataFrame
        ``panel``, ``term`` and the facet variables, with

        - for points: ``row`` (the 0-based position in the plot's data), ``x``,
          ``y``, ``residual``, ``weight``, ``hat``, ``cooks_d``, ``student`` and
          ``dfbetas``;
        - for the fit: ``x``, ``y``, ``ymin`` and ``ymax``;
        - for bins: those four, ``count`` and the aesthetics that group them.

        A factor adds ``level``, and an interaction ``slice``. Under ``facet_term``,
        ``x`` is numeric in every panel: levels count from 1, and dates are days
        since 1970.
    """
    from .pipeline.build import fitted_build
    from .pipeline.view import TABULATED
    from .regression.errors import check_choice

    check_choice("what", what, ("points", "fit", "bins"))
    build, context = fitted_build(plot)
    parts = _bins(build, context) if what == "bins" else []
    for view in build.scene.views:
        if what == "points":
            columns = {name: view.computed(name) for name in TABULATED}
            parts.append((view, _described(view, columns, view.slice_codes)))
        elif what == "fit":
            parts += [
                (view, curve) for curve in _curves(view, context.axis, build.level)
            ]
    table = _stacked(parts, build)
    return table.assign(x=context.axis.raw_values(table["x"].to_numpy()))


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
        ``p_value``, ``conf_low``, ``conf_high``, ``partial_r2``, ``n``,
        ``n_dropped`` and the facet variables, in panel order. ``df`` is infinite
        where the intervals are normal.
    """
    from .pipeline.build import fitted_build
    from .regression.errors import check_fraction
    from .regression.inference import coefficient_row

    build, _ = fitted_build(plot)
    level = build.level if level is None else level
    check_fraction("level", level)
    parts = []
    for view in build.scene.views:
        fit = view.partial.fit
        for column in view.partial.shown:
            row = {
                "term": fit.design.names[column],
                **coefficient_row(fit, column, level),
            }
            row |= {"n": fit.n, "n_dropped": view.n_dropped}
            parts.append((view, {name: [value] for name, value in row.items()}))
    return _stacked(parts, build)


def _bins(build: Build, context: Context) -> list[tuple[View, dict[str, Any]]]:
    layers = [f for f in build.followers if isinstance(f.layer.geom, geom_partial_bins)]
    if not layers:
        raise PlotnineError("The plot has no bins. Add geom_partial_bins().")
    _, parts = layers[0].layer.geom.binned(layers[0].rows(context))
    return [
        (
            piece.view,
            columns
            | {ae: [v] * len(columns["x"]) for ae, v in piece.aesthetics.items()},
        )
        for piece, columns in parts
    ]


def _curves(view: View, axis: Axis, level: float) -> list[dict[str, Any]]:
    from .pipeline.fit_curve import fit_curve

    codes = view.slice_codes
    if codes is None:
        return [_described(view, fit_curve(view, 0, axis, level), None)]
    curves = []
    for code in np.unique(codes):
        curve = fit_curve(view.subset(np.flatnonzero(codes == code)), code, axis, level)
        curves.append(_described(view, curve, np.full(len(curve["x"]), code)))
    return curves


def _described(view: View, columns: dict[str, Any], slice_codes: Any) -> dict[str, Any]:
    levels, slices = view.partial.levels, view.partial.slices
    if levels is not None:
        columns["level"] = np.asarray(levels, dtype=object)[
            columns["x"].astype(int) - 1
        ]
    if slices is not None:
        columns["slice"] = np.array(slices.labels, dtype=object)[slice_codes]
    return columns


def _stacked(parts: list[tuple[View, dict[str, Any]]], build: Build) -> pd.DataFrame:
    sizes = [len(next(iter(columns.values()))) for _, columns in parts]
    each = np.repeat(np.arange(len(parts)), sizes)
    views = [view for view, _ in parts]
    table: dict[str, Any] = {
        "panel": np.array([view.panel for view in views], int)[each],
        "term": pd.Series([view.partial.term for view in views]).array.take(each),
    }
    for name in dict.fromkeys(name for _, columns in parts for name in columns):
        table[name] = np.concatenate([
            columns[name] if name in columns else np.full(size, None)
            for (_, columns), size in zip(parts, sizes, strict=True)
        ])  # fmt: skip
    keys = pd.DataFrame([view.keys for view in views])
    for name in map(str, keys):
        is_repeat = name == "slice" and name not in build.scene.source.table
        if not (is_repeat and name in table) and not (
            build.scene.by_term and name == build.scene.facet_variable
        ):
            table[f"{name}_facet" if name in table else name] = keys[name].array.take(
                each
            )
    return pd.DataFrame(table, copy=False)
