"""One build of a partial plot."""

from __future__ import annotations

from contextlib import AbstractContextManager
from copy import copy
from typing import Any

import pandas as pd
from plotnine import aes, stage
from plotnine.exceptions import PlotnineError
from plotnine.facets.layout import Layout
from plotnine.layer import Layers
from plotnine.positions import position_identity

from ..regression.table import Table
from . import titles
from .aesthetics import at_stage, is_as_is
from .axis import Axis
from .bases import partial_geom, partial_stat
from .context import Context
from .facet import partial_facet
from .follower import Follower
from .following import followed_axes, layer_name, merged_mapping
from .held import Held
from .layers import PartialLayers
from .mistakes import check_aesthetics
from .progress import progress
from .scene import Scene
from .slice_legend import show_slices, slice_aesthetic
from .source import Source, layer_table
from .stock_rows import is_smoother, stock_frame


class Build:
    """
    Made when plotnine sets the layers up, before it lays out the facets.
    """

    def __init__(self, layers: list[Any], plot: Any) -> None:
        self.layers, self.lead = layers, _lead(layers)
        self.plot, self.held, self.stock = plot, Held(), Layers()
        #: The build steps that plotnine has called
        self.steps: set[str] = set()
        self.lead_mapping = merged_mapping(self.lead, plot.mapping)
        check_aesthetics(self.lead_mapping)
        if {"x", "y"} & at_stage(self.lead_mapping, "after_stat").keys():
            raise PlotnineError(
                "after_stat() cannot replace the x or y of a partial layer. Plot "
                "the columns of partial_data() instead."
            )
        with self.progress():
            table = None if plot.data is None else Table(plot.data)
            if self.lead._data is not None:
                table = layer_table(self.lead._data, table)
            starting = at_stage(self.lead_mapping, "start")
            source = Source(
                self.lead.stat.spec,
                table,
                starting,
                plot.environment,
                getattr(plot.facet, "control_sets", None),
            )
            self.scene = Scene(source, self.lead_mapping, plot)
        self.followers: list[Follower] = []
        for zorder, layer in enumerate(layers, start=1):
            layer.zorder = zorder
            self._set_up(
                layer, plot, followed_axes(layer, plot.mapping, starting, source)
            )
        cells = self.scene.facet_frame()
        for follower in self.followers:
            follower.layer.data = cells if follower.layer is self.lead else cells[:0]
        if isinstance(plot.facet, partial_facet):
            plot.facet.prepare(self.lead.data)

    def progress(self) -> AbstractContextManager[None]:
        def describe() -> str:
            name = layer_name(self.lead)
            if not hasattr(self, "scene"):
                return f"{name}: preparing the model"
            rows = self.scene.source.table.n_rows
            return f"{name}: {rows:,} rows, {self.scene.fits.count:,} fits done"

        return progress(self.lead.stat.params["progress"], describe)

    def _set_up(self, layer: Any, plot: Any, axes: dict[str, str] | None) -> None:
        if axes is None:
            layer.setup(plot)
            return
        table = self.scene.source.table
        if layer is not self.lead and layer._data is not None:
            table = layer_table(layer._data, table)
        # Spare it the copy of every column that plotnine would make.
        has_own_weight = "weight" in layer.mapping
        layer._data, without_data = None, copy(plot)
        without_data.data = None
        layer.setup(without_data)
        mapping = dict(layer.mapping)
        if isinstance(layer.geom, partial_geom) or (
            is_smoother(layer) and not has_own_weight
        ):
            mapping.pop("weight", None)  # they take the fit's own weights
        self.followers.append(Follower(layer, table, mapping, axes))

    @property
    def level(self) -> float:
        """
        The confidence level of the plot's band, which its other intervals share.
        """
        levels = (
            layer.geom.params.get("level")
            for layer in self.layers
            if isinstance(layer.geom, partial_geom)
        )
        return next((level for level in levels if level is not None), 0.95)

    def fit(self) -> Context:
        self.scene.place(self.lead.data, self.plot.layout.layout)
        if not self.lead.stat.params["na_rm"]:
            self.scene.fits.warn_of_dropped_rows()
        axis = Axis(self.scene, self.plot)
        return Context(self.scene, axis, self.plot.theme, self.lead.geom, self.level)

    def compute_aesthetics(self, plot: Any) -> None:
        with self.progress():
            context = self.fit()
            self._set_titles(plot)
            self._show_slices(plot)
            for follower in sorted(
                self.followers, key=lambda f: getattr(f.layer.geom, "BUILD_ORDER", 9)
            ):
                self._follow(follower, context, plot)
        following = {id(follower.layer) for follower in self.followers}
        for layer in self.layers:
            if id(layer) not in following:
                layer.compute_aesthetics(plot)
        # The figure outlives the build, and should not keep the fits in memory.
        del self.scene, self.followers
        self.stock.extend(
            layer for layer in self.layers if layer not in self.held.layers
        )

    def _show_slices(self, plot: Any) -> None:
        mappings = [merged_mapping(layer, plot.mapping) for layer in self.layers]
        if ae := slice_aesthetic(self.scene, mappings):
            self.held.automatic = {ae}
            for follower in self.followers:
                geom = follower.layer.geom
                if (
                    isinstance(geom, partial_geom)
                    and ae in geom.DEFAULT_AES.keys() - geom.aes_params.keys()
                ):
                    follower.mapping[ae] = show_slices(self.scene, ae, plot)

    def _set_titles(self, plot: Any) -> None:
        scene = self.scene
        x = titles.x_title(scene, scene.readable(scene.terms[0]), scene.terms[0])
        if isinstance(plot.facet, partial_facet):
            x = plot.facet.title_panels(scene, plot, x)
        for axis, title in (("x", x), ("y", titles.y_title(scene))):
            if isinstance(getattr(plot.labels, axis), titles.DefaultTitle):
                setattr(plot.labels, axis, titles.DefaultTitle(title))

    def _follow(self, follower: Follower, context: Context, plot: Any) -> None:
        layer = follower.layer
        passes_rows, rows = follower.passes_rows, follower.rows(context)
        if isinstance(layer.stat, partial_stat):
            layer.stat.is_placed = True
            rows.views = context.thinned(rows.views, layer.stat.params["sample"])
        if isinstance(layer.geom, partial_geom):
            if not passes_rows:
                raise PlotnineError(
                    f"{layer_name(layer)} computes its own rows. Remove stat=."
                )
            layer.geom.suit_theme(context)
            frame = layer.geom.partial_frame(rows)
            across = ["x"] if "x" in frame else []
        else:
            frame = stock_frame(rows, layer, follower.axes)
            across = [ae for ae, along in follower.axes.items() if along == "x"]
        frame = context.axis.restore(frame, across)

        late = {} if passes_rows else at_stage(follower.mapping, "after_stat")
        scaled = at_stage(follower.mapping, "after_scale")
        names = [name for name in frame if name != "PANEL"]
        stages = {
            ae: stage(ae if ae in names else None, late.get(ae), scaled.get(ae))
            for ae in [*names, *late, *scaled]
        }
        layer.mapping = aes(**stages)
        layer.inherit_aes = False  # the legend shows only what the layer draws
        stays_put = isinstance(layer.position, position_identity)
        if (
            isinstance(layer.geom, partial_geom)
            and stays_put
            and not any(is_as_is(frame[n]) for n in names)
        ):
            self.held.add(layer, frame, plot.scales)
        elif len(frame):
            panels = plot.layout.layout["PANEL"].cat.categories
            layer.data = frame.assign(
                PANEL=pd.Categorical(frame["PANEL"], panels, ordered=True)
            )
            layer.compute_aesthetics(plot)
        else:
            layer.data = frame[["PANEL"]]


def _lead(layers: list[Any]) -> Any:
    partial = [layer for layer in layers if isinstance(layer.stat, partial_stat)]
    if not partial:
        raise _no_model()
    lead = next((layer for layer in partial if layer._data is None), partial[0])
    for layer in partial:
        if differing := lead.stat.spec.differences(layer.stat.spec):
            raise PlotnineError(
                f"Two partial layers differ in {', '.join(differing)}, but the axes "
                "can show one model only. Use stock layers, which follow by "
                "themselves, or facet_controls(), or compose two plots with |."
            )
    return lead


def fitted_build(plot: Any) -> tuple[Build, Context]:
    """
    Fit a plot's model, without drawing and without changing the plot.
    """
    if not isinstance(getattr(plot, "layers", None), PartialLayers):
        raise _no_model()
    plot = copy(plot)
    plot.layers, plot.layout = PartialLayers(plot.layers.given()), Layout()
    plot.facet, plot.coordinates = copy(plot.facet), copy(plot.coordinates)
    plot.layers.setup(plot)
    plot.layout.setup(plot.layers, plot)
    build = plot.layers.build
    with build.progress():
        return build, build.fit()


def _no_model() -> PlotnineError:
    return PlotnineError(
        "This plot has no model. Add stat_added_variable(), "
        "stat_component_residual(), stat_model_residual() or one of their geoms."
    )
