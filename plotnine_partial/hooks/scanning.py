"""The build of a plot whose data stays in its engine."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from plotnine.mapping._env import Environment

from ..data.names import columns_named
from ..data.refusals import needs_sample
from ..data.scanning.engines.engine import Engine
from ..data.scanning.scan import Scan
from ..data.scanning.survey import survey
from ..figure.aesthetics import at_stage
from ..figure.layer_rows import Claims, LayerRows
from ..figure.plan import Faceting, Plan, make_plan
from ..figure.request import Request
from ..figure.scanning.digest import Digest, Digested
from ..figure.scanning.fitter import ScanFitter
from ..figure.scanning.groups import GroupMeans
from ..figure.scanning.locator import Locator, on_table
from ..figure.scanning.request import readings_of
from ..models import progress
from .following import POSITIONS, merged_mapping
from .roles import layer_name, model_geom


class Scanning:
    """
    The plan is made on the pilot. Each layer then gets rows that stand for them all.
    """

    def __init__(self, engine: Engine, layers: list[Any], lead: Any, plot: Any) -> None:
        self.engine, self.lead, self.sample = engine, lead, lead.stat.params["sample"]
        inheriting = [each for each in layers if each is lead or each._data is None]
        for layer in inheriting:
            if not (self.has_points or isinstance(layer.geom, model_geom)):
                raise needs_sample(type(layer.geom).__name__)
        mappings = (
            at_stage(merged_mapping(each, plot.mapping), "start") for each in inheriting
        )
        self._looks = [
            {
                ae: code
                for ae, code in mapping.items()
                if ae not in {*POSITIONS, "weight"}
            }
            for mapping in mappings
        ]
        self._late = [
            at_stage(merged_mapping(each, plot.mapping), "after_stat")
            for each in layers
        ]
        #: What labels are chosen by
        self._choices = [
            code
            for layer in layers
            for name in ("by", "where")
            if isinstance(code := layer.geom.params.get(name), str)
        ]

    @property
    def has_points(self) -> bool:
        return bool(self.sample or self.lead.stat.kind.collapse)

    def plan(self, request: Request, faceting: Faceting) -> Plan:
        """
        The request's table has only the columns' names.
        """
        looks = [*self._looks, *({"label": code} for code in self._choices)]
        codes = [reading.text for reading in readings_of(request, faceting, looks)]
        codes += (
            c for m in (*looks, *self._late) for c in m.values() if isinstance(c, str)
        )
        names = set(re.findall(r"(?<![\w.'\"])\w+", " ".join(codes)))
        known = request.environment.namespace
        used = {n: known[n] for n in names if n in known and n not in request.table}
        request = replace(request, environment=_Portable([used]))
        readings = readings_of(request, faceting, looks)
        sources = {name for reading in readings for name in reading.sources}
        columns = [name for name in request.table if name in sources]
        self._scan = Scan(
            self.engine, columns or self.engine.columns[:1], progress.note_pass
        )
        self._pilot = survey(self._scan, readings, self.sample or 0)
        request = request.on(self._pilot.table)
        self._fitter = ScanFitter(self._scan, request, faceting)
        return make_plan(request, faceting, self._fitter)

    def rows(
        self, layers: Mapping[Any, LayerRows]
    ) -> tuple[dict[Any, LayerRows], LayerRows]:
        """
        From each layer's rows in the pilot to those that it draws, and the outline.
        """
        lead = layers[self.lead]
        locate = Locator(lead.plan, self._fitter.reader, lead.portions)
        own = {layer: r for layer, r in layers.items() if r.table is not lead.table}
        rest = {layer: r for layer, r in layers.items() if layer not in own}
        sampled = {
            each: self._sampled(r)
            for each, r in rest.items()
            if self._takes_sample(each)
        }
        digests = {
            each: self._digest(each, r)
            for each, r in rest.items()
            if each not in sampled
        }
        with progress.progress(
            self.lead.stat.params["progress"], layer_name(self.lead)
        ):
            digested = Digested(
                self._scan, locate, rest, {k: d for k, d in digests.items() if d}
            )
            drawn = {layer: digested.rows(layer) for layer in digests}
        for layer, rows in own.items():
            portions = locate(rows.table) if rows.table.n_rows else []
            drawn[layer] = on_table(rows, rows.table, [p.jittered() for p in portions])
        drawn |= sampled
        return {layer: drawn[layer] for layer in layers}, digested.outline(lead)

    def _takes_sample(self, layer: Any) -> bool:
        is_ours = isinstance(layer.geom, model_geom)
        if self.lead.stat.kind.collapse or not self.sample:
            return False
        return not is_ours or (layer is self.lead and layer.geom.MARKS_POINTS)

    def _sampled(self, rows: LayerRows) -> LayerRows:
        is_sampled = self._pilot.is_sampled
        portions = [p.subset(np.flatnonzero(is_sampled[p.row])) for p in rows.portions]
        return replace(rows, portions=portions).thinned(self.sample, Claims())

    def _digest(self, layer: Any, rows: LayerRows) -> Digest | None:
        if self.lead.stat.kind.collapse and getattr(layer.geom, "MARKS_POINTS", True):
            named = (columns_named(code, rows.table) for code in self._choices)
            return GroupMeans(rows, [name for names in named for name in names])
        digest: Digest | None = layer.geom.digest(rows)
        return digest


class _Portable(Environment):
    """
    Only the names that the figure's code uses, so that it can go to Spark's executors.
    plotnine's own drops them all when it is pickled.
    """

    def __post_init__(self) -> None:
        self.namespace: Any = ChainMap(*self.namespaces)  # type: ignore[arg-type]

    def with_outer_namespace(self, outer_namespace: Any) -> _Portable:
        return _Portable([*self.namespaces, outer_namespace])

    def __getstate__(self) -> Any:
        return vars(self)
