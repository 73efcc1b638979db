"""From a plot's layers and facet to the plan, and to each layer's rows."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

from plotnine import facet_grid, facet_null, facet_wrap, stat_identity
from plotnine.exceptions import PlotnineError

from ..data.scanning.engines.engine import Engine
from ..data.table import Table
from ..figure.aesthetics import at_stage
from ..figure.layer_rows import Claims, Display, LayerRows, panel_columns
from ..figure.placing import place, warn_of_removed_rows
from ..figure.plan import Faceting, make_plan
from ..figure.portion import Portion
from ..figure.request import Request
from ..figure.scanning.request import check_is_linear, heading
from ..figure.subjects import Subjects
from ..models.progress import progress
from .display import display_of
from .following import followed_axes, merged_mapping
from .legends import slice_aesthetics
from .mistakes import check_aesthetics, check_layer
from .roles import Marks, layer_name, model_facet, model_geom, model_stat
from .scale_checks import checked_axis
from .scanning import Scanning
from .stock_rows import is_smoother


class Build:
    """
    Made when plotnine sets the layers up. Its cached properties are read after
    plotnine has laid out the facets.
    """

    def __init__(self, layers: list[Any], plot: Any) -> None:
        self.layers, self.plot, self.lead = layers, plot, _lead(layers)
        lead, stat = self.lead, self.lead.stat
        mapping = merged_mapping(lead, plot.mapping)
        check_aesthetics(mapping)
        check_layer(lead, mapping, True)
        source = plot.data if lead._data is None or callable(lead._data) else lead._data
        self.scanning, table = None, None
        if isinstance(source, Engine) and not callable(lead._data):
            check_is_linear(stat.spec)
            self.scanning = Scanning(source, layers, lead, plot)
            table, size = heading(source.columns), "a scan"
        else:
            table = _layer_table(lead, None if plot.data is None else Table(plot.data))
            size = f"{table.n_rows:,} rows" if table else "a fitted result"
        with progress(stat.params["progress"], f"{layer_name(lead)}: {size}"):
            starting = at_stage(mapping, "start")
            request = Request.of(
                stat.spec,
                stat.kind,
                table,
                starting,
                plot.environment,
                stat.params["dictionary"],
            )
            plan = self.scanning.plan if self.scanning else make_plan
            self.plan = plan(request, _faceting(plot))
        # Spare the layers that have data the copy of every column that plotnine makes.
        self._without_data = copy(plot)
        self._without_data.data = None
        #: For each layer that follows: its data, its mapping, and its axes
        self._following: dict[Any, tuple[Table, dict[str, Any], dict[str, str]]] = {}
        cells = self.plan.facet_frame()
        for zorder, layer in enumerate(layers, start=1):
            layer.zorder = zorder
            if (axes := followed_axes(layer, plot.mapping, self.plan)) is None:
                has_own = layer._data is not None and not callable(layer._data)
                layer.setup(self._without_data if has_own else plot)
            else:
                self._set_up(layer, axes)
                layer.data = cells if layer is lead else cells[:0]
        if isinstance(plot.facet, model_facet):
            plot.facet.cells = cells

    def _set_up(self, layer: Any, axes: dict[str, str]) -> None:
        table = self.plan.table
        if self.scanning and callable(layer._data):
            self.scanning.engine.to_pandas()
        table = table if layer is self.lead else _layer_table(layer, table)
        has_own_weight = "weight" in layer.mapping
        layer._data = None
        layer.setup(self._without_data)
        mapping = dict(layer.mapping)
        check_layer(layer, mapping, passes_rows(layer))
        if isinstance(layer.geom, model_geom) or (
            is_smoother(layer) and not has_own_weight
        ):
            mapping.pop("weight", None)  # they take the fit's own weights
        self._following[layer] = table, mapping, axes

    @cached_property
    def portions(self) -> list[Portion]:
        portions = place(self.plan, self.lead.data, self.plot.layout.layout)
        if not self.lead.stat.params["na_rm"]:
            warn_of_removed_rows(self.plan)
        return portions

    @cached_property
    def level(self) -> float:
        """
        The confidence level of the plot's band, which its other intervals share.
        """
        ours = (each.geom for each in self.layers if isinstance(each.geom, model_geom))
        return next(filter(None, (geom.params.get("level") for geom in ours)), 0.95)

    @cached_property
    def slice_aesthetics(self) -> tuple[str, ...]:
        mappings = [merged_mapping(layer, self.plot.mapping) for layer in self.layers]
        return slice_aesthetics(self.plan, self.portions, mappings)

    @cached_property
    def display(self) -> Display:
        whole = {
            each: made[0] is self.plan.table for each, made in self._following.items()
        }
        display = display_of(self.lead, whole, self.portions, self.plot.mapping)
        return replace(display, is_scanned=self.scanning is not None)

    @property
    def rows(self) -> dict[Any, LayerRows]:
        """
        By layer, for those that follow.
        """
        return self._rows[0]

    @property
    def outline(self) -> LayerRows:
        """
        The partial layer's rows, as far as a curve needs them.
        """
        return self._rows[1]

    @cached_property
    def _rows(self) -> tuple[dict[Any, LayerRows], LayerRows]:
        given = self._given_rows()
        if self.scanning:
            return self.scanning.rows(given)
        own = {layer: rows.in_own_data() for layer, rows in given.items()}
        return {
            layer: rows.collapsed()
            if getattr(layer.geom, "MARKS_POINTS", True)
            else rows
            for layer, rows in own.items()
        }, given[self.lead]

    def _given_rows(self) -> dict[Any, LayerRows]:
        plan, rows = self.plan, {}
        axis = checked_axis(plan, self.portions, self.plot)
        for layer, (table, mapping, axes) in self._following.items():
            starting = {
                a: v for a, v in at_stage(mapping, "start").items() if a not in axes
            }
            late = at_stage(mapping, "after_stat") if passes_rows(layer) else {}
            for ae, code in list(starting.items()):
                if (
                    isinstance(code, str)
                    and code in panel_columns(plan)
                    and code not in table
                ):
                    late[ae] = starting.pop(ae)
            asked: Any = ()
            if isinstance(own := layer.geom, model_geom):
                asked, free = own.asked(), own.DEFAULT_AES.keys() - own.aes_params
                late |= dict.fromkeys(free & set(self.slice_aesthetics), "slice")
            rows[layer] = LayerRows(
                plan, axis, self.portions, layer_name(layer), table, starting,
                late, _trained(layer, axes), asked, self.level, self.display,
            )  # fmt: skip
        return rows

    @cached_property
    def claimed(self) -> dict[Any, Marks]:
        ours = {
            each: r
            for each, r in self.rows.items()
            if isinstance(each.geom, model_geom)
        }
        made = {layer: layer.geom.claim(rows) for layer, rows in ours.items()}
        return {layer: marks for layer, marks in made.items() if marks is not None}

    @cached_property
    def claims(self) -> Claims:
        claims = Claims()
        for marks in self.claimed.values():
            claims |= marks.claims
        return claims


def _trained(layer: Any, axes: dict[str, str]) -> dict[str, str]:
    """
    A rug has no part in an axis that it is not drawn along.
    """
    sides = set(layer.geom.params.get("sides", "trbl"))
    along = {"x": "tb", "y": "lr"}
    return {ae: axis for ae, axis in axes.items() if sides & set(along[axis])}


def passes_rows(layer: Any) -> bool:
    """
    Whether its stat leaves the rows as they are, so that after_stat() is ours.
    """
    return isinstance(layer.stat, stat_identity | model_stat)


def _layer_table(layer: Any, inherited: Any) -> Any:
    data = layer._data
    if not callable(data):
        return inherited if data is None else Table(data)
    if inherited is None:
        raise PlotnineError("A layer's data function needs data in ggplot().")
    return Table(data(inherited.to_pandas()))


def _faceting(plot: Any) -> Faceting:
    facet = plot.facet
    if isinstance(facet, model_facet):
        return Faceting(facet.subjects, facet.variable, (facet.by,), False, False)
    sides: tuple[list[str], ...]
    if isinstance(facet, facet_wrap):
        sides = (list(facet.vars),)
    elif isinstance(facet, facet_grid):
        sides = (list(facet.rows), list(facet.cols))
    elif isinstance(facet, facet_null):
        sides = ()
    else:
        raise PlotnineError(
            f"Partial layers cannot tell which rows {type(facet).__name__} puts in a "
            "panel. Use facet_wrap or facet_grid."
        )
    has_other_data = any(layer._data is not None for layer in plot.layers)
    margins = bool(getattr(facet, "margins", False))
    return Faceting(Subjects(), None, sides, margins, has_other_data)


def _lead(layers: list[Any]) -> Any:
    partial = [layer for layer in layers if isinstance(layer.stat, model_stat)]
    if not partial:
        raise no_model()
    lead = next((layer for layer in partial if layer._data is None), partial[0])
    for stat in (layer.stat for layer in partial):
        spec, kind = lead.stat.spec, lead.stat.kind
        if differing := spec.differences(stat.spec) + kind.differences(stat.kind):
            raise PlotnineError(
                f"Two partial layers differ in {', '.join(differing)}, but the axes "
                "can show one model only. Use stock layers, which follow by "
                "themselves, or facet_controls(), or compose two plots with |."
            )
    return lead


def no_model() -> PlotnineError:
    return PlotnineError(
        "This plot has no model. Add stat_added_variable(), "
        "stat_component_residual(), stat_model_residual() or one of their geoms."
    )
