"""The plot's list of layers, with the fit added to plotnine's build steps."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy, deepcopy
from typing import TYPE_CHECKING, Any

import plotnine
from plotnine.exceptions import PlotnineError
from plotnine.facets.layout import Layout
from plotnine.layer import Layers

from ..figure.titles import DefaultTitle
from . import plotnine_015
from .build import Build, no_model
from .bypass import Bypass
from .formats import suit_formats
from .handover import hand_over
from .headroom import make_headroom
from .moved_points import follow_moved_points

if TYPE_CHECKING:
    from plotnine import ggplot

HOOKS = (
    "setup",
    "compute_aesthetics",
    "transform",
    "compute_statistic",
    "map_statistic",
    "setup_data",
    "compute_position",
    "train",
    "map",
    "use_defaults_after_scale",
    "draw",
)


def install(plot: ggplot) -> ggplot:
    """
    Make a plot a partial plot. No other plot is affected.
    """
    if not isinstance(getattr(plot, "layers", None), Layers):
        raise PlotnineError(f"Cannot add a partial layer to {type(plot).__name__}.")
    if not all(hasattr(Layers, hook) for hook in HOOKS):
        raise PlotnineError(
            f"plotnine {plotnine.__version__} builds plots in a way that this version "
            "of plotnine_partial does not know. Upgrade plotnine_partial, or install "
            "plotnine 0.15 or 0.16."
        )
    if not isinstance(plot.layers, PartialLayers):
        plot.layers = PartialLayers(plot.layers)
    plot.labels.x = DefaultTitle() if plot.labels.x is None else plot.labels.x
    plot.labels.y = DefaultTitle() if plot.labels.y is None else plot.labels.y
    return plot


class PartialLayers(Layers):
    """
    A stat sees its rows only after the scales have censored and transformed
    them, so the fit is made here: after the facets, and before the scales.
    """

    #: The layers as the user gave them. plotnine 0.15 builds a plot in place.
    _given: tuple[Any, ...] = ()
    #: From the set-up until the layers have their rows; the fits then go with it
    _build: Build | None = None
    _plot: Any = None
    _bypass: Bypass
    _stock: Layers
    #: Layers that only carry a legend, and the panels whose x names levels
    _keys: Sequence[Any] = ()
    _factor_panels: set[int]

    def given(self) -> list[Any]:
        return [
            *self._given,
            *(
                each
                for each in list(self)[len(self._given) :]
                if each not in self._keys
            ),
        ]

    def __deepcopy__(self, memo: dict[int, Any]) -> PartialLayers:
        return PartialLayers(deepcopy(layer, memo) for layer in self.given())

    def __reduce__(self) -> tuple[Any, ...]:
        return PartialLayers, (self.given(),)

    def setup(self, plot: ggplot) -> None:
        self._given = tuple(self.given())
        self[:] = map(_working_copy, self._given)
        self._build, self._plot = Build(list(self), plot), plot

    def compute_aesthetics(self, plot: ggplot) -> None:
        plotnine_015.forget_drawing(plot)
        build, self._build = self._build, None
        assert build is not None
        self._bypass, self._keys = hand_over(build)
        on_factor = {p.panel for p in build.portions if p.is_on_factor}
        self._factor_panels = (
            set() if isinstance(plot.coordinates, plotnine.coord_flip) else on_factor
        )
        self._stock = Layers(each for each in self if each not in self._bypass.layers)

    def transform(self, scales: Any) -> None:
        self._stock.transform(scales)
        self._bypass.transform(self._plot)

    def compute_statistic(self, layout: Any) -> None:
        self._stock.compute_statistic(layout)

    def map_statistic(self, plot: ggplot) -> None:
        self._stock.map_statistic(plot)

    def setup_data(self) -> None:
        for layer in self._stock:
            if "jitter" in layer.data:  # levels have positions only by now
                layer.data["x"] = layer.data["x"] + layer.data.pop("jitter")
        self._stock.setup_data()

    def compute_position(self, layout: Any) -> None:
        self._stock.compute_position(layout)

    def train(self, scales: Any) -> None:
        self._stock.train(scales)
        self._bypass.train(scales)

    def map(self, scales: Any) -> None:
        self._stock.map(scales)
        self._bypass.map(scales)

    def use_defaults_after_scale(self, scales: Any) -> None:
        self._stock.use_defaults_after_scale(scales)
        self._bypass.release(self._plot.layout)

    def draw(self, layout: Any, coord: Any) -> None:
        # plotnine 0.16 builds a copy of the plot, but draws with the original's theme.
        self._plot.theme = self._plot.facet.theme
        follow_moved_points(self)
        super().draw(layout, coord)
        make_headroom(self._plot, suit_formats(self._plot, self._factor_panels))
        self.extend(
            self._keys
        )  # only now, when nothing but the legends is left to draw


def build_of(plot: Any) -> Build:
    """
    Fit a plot's model and lay out its facets, without changing the plot.
    """
    if not isinstance(getattr(plot, "layers", None), PartialLayers):
        raise no_model()
    plot = copy(plot)
    plot.layers, plot.layout = Layers(map(_working_copy, plot.layers.given())), Layout()
    plot.facet, plot.coordinates = copy(plot.facet), copy(plot.coordinates)
    build = Build(list(plot.layers), plot)
    plot.layout.setup(plot.layers, plot)
    return build


def _working_copy(layer: Any) -> Any:
    layer = copy(layer)
    layer.mapping = layer.mapping.copy()
    layer.geom, layer.stat = copy(layer.geom), copy(layer.stat)
    for part in (layer.geom, layer.stat):
        part.params, part.aes_params = dict(part.params), dict(part.aes_params)
    return layer
