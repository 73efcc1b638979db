"""Give plotnine the titles, the legends and each layer's rows."""

from __future__ import annotations

from typing import Any

import pandas as pd
from plotnine import aes, coord_trans, position_identity, stage, stat_identity

from ..figure.aesthetics import at_stage, is_as_is
from ..figure.layer_rows import LayerRows
from ..figure.titles import DefaultTitle, axis_title, literal, naming
from .build import Build, passes_rows
from .bypass import Bypass
from .ink import Ink
from .legends import colour_levels, show_slices, title_legends
from .moved_points import numbered
from .panel_axes import PanelAxes
from .ratio_scale import ratio_scale
from .roles import Marks, model_geom, model_stat
from .stale_limits import warn_of_stale_limits
from .stock_rows import stock_frame


def hand_over(build: Build) -> tuple[Bypass, list[Any]]:
    """
    Returns the layers that bypass the scales, and some that only carry a legend.
    """
    plot, ink = build.plot, Ink.of(build.plot.theme)
    bypass = Bypass(build.slice_aesthetics)
    _set_titles(build)
    warn_of_stale_limits(build.portions, plot)
    title_legends(build.plan, [layer.mapping for layer in build.layers], plot)
    scales = [portion.partial.scale for portion in build.portions]
    is_free = plot.scales.y is None and not isinstance(plot.coordinates, coord_trans)
    if is_free and all(scale and scale.is_ratio for scale in scales):
        plot.scales.append(ratio_scale())
    carried = show_slices(build.plan, build.slice_aesthetics, plot, ink)
    made = {
        layer: _marks(build, layer, rows, ink) for layer, rows in build.rows.items()
    }
    colour_levels((marks.frame for marks in made.values()), plot, ink)
    for layer in build.layers:
        if layer in made:
            _give(layer, made[layer], build.rows[layer], plot, bypass, ink)
        else:
            layer.compute_aesthetics(plot)
    return bypass, carried


def _set_titles(build: Build) -> None:
    plan, plot = build.plan, build.plot
    name, has_rows = naming(plan), build.display.rows
    titles = {
        a: literal(axis_title(plan, build.portions[-1], a, name, has_rows))
        for a in "xy"
    }
    if plan.faceting.subjects.OWN_AXES:
        plot.facet.panel_axes = PanelAxes(plan, build.portions, plot, has_rows)
        titles |= plot.facet.panel_axes.shared_titles
    for axis, title in titles.items():
        if isinstance(getattr(plot.labels, axis), DefaultTitle):
            setattr(plot.labels, axis, DefaultTitle(title))


def _marks(build: Build, layer: Any, rows: LayerRows, ink: Ink) -> Marks:
    if layer in build.claimed:
        return build.claimed[layer]
    if isinstance(layer.stat, model_stat):
        rows = rows.thinned(layer.stat.params["sample"], build.claims)
    if isinstance(layer.geom, model_geom):
        return numbered(layer.geom.marks(rows, build.claims, ink), rows, layer)
    return numbered(Marks(stock_frame(rows, layer)), rows, layer)


def _give(
    layer: Any, marks: Marks, rows: LayerRows, plot: Any, bypass: Bypass, ink: Ink
) -> None:
    is_ours = isinstance(layer.geom, model_geom)
    across = [
        ae for ae, along in rows.axes.items() if along == "x" and ae in marks.frame
    ]
    frame = rows.axis.restore(marks.frame, across)
    late = {} if passes_rows(layer) else at_stage(layer.mapping, "after_stat")
    scaled = at_stage(layer.mapping, "after_scale")
    names = [name for name in frame if name != "PANEL"]
    layer.mapping = aes(**{
        ae: stage(ae if ae in names else None, late.get(ae), scaled.get(ae))
        for ae in [*names, *late, *scaled]
    })  # fmt: skip
    layer.inherit_aes = False  # the legend shows only what the layer draws
    if isinstance(layer.stat, model_stat):
        layer.stat = stat_identity()  # its work is done
    if is_ours:
        layer.geom.DEFAULT_AES = layer.geom.themed(ink)
    stays_put = isinstance(layer.position, position_identity)
    if is_ours and stays_put and not any(is_as_is(frame[name]) for name in names):
        bypass.add(layer, frame, marks.defaults, plot.scales)
    elif len(frame):
        if is_ours:
            layer.geom.DEFAULT_AES |= marks.defaults
        panels = plot.layout.layout["PANEL"].cat.categories
        layer.data = frame.assign(
            PANEL=pd.Categorical(frame["PANEL"], panels, ordered=True)
        )
        layer.compute_aesthetics(plot)
    else:
        layer.data = frame[["PANEL"]]
