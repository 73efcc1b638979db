"""The plot's list of layers, with the fit added to plotnine's build steps."""

from __future__ import annotations

from copy import copy, deepcopy
from typing import TYPE_CHECKING, Any

import plotnine
from plotnine.exceptions import PlotnineError
from plotnine.layer import Layers

from .redraw import forget_drawing
from .titles import DefaultTitle

if TYPE_CHECKING:
    from plotnine import ggplot

    from .build import Build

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
        raise unsupported_plotnine()
    if not isinstance(plot.layers, PartialLayers):
        plot.layers = PartialLayers(plot.layers)
    plot.labels.x = DefaultTitle() if plot.labels.x is None else plot.labels.x
    plot.labels.y = DefaultTitle() if plot.labels.y is None else plot.labels.y
    return plot


def unsupported_plotnine() -> PlotnineError:
    return PlotnineError(
        f"plotnine {plotnine.__version__} builds plots in a way that this version "
        "of plotnine_partial does not know. Upgrade plotnine_partial, or install "
        "plotnine 0.15 or 0.16."
    )


class PartialLayers(Layers):
    """
    A stat sees its rows only after the scales have censored and transformed
    them, so the fit is made here: after the facets, and before the scales.
    """

    #: The layers as the user gave them. plotnine 0.15 builds a plot in place.
    _given: tuple[Any, ...] = ()
    _current: Build | None = None

    def given(self) -> list[Any]:
        return [*self._given, *list(self)[len(self._given) :]]

    def __deepcopy__(self, memo: dict[int, Any]) -> PartialLayers:
        return PartialLayers(deepcopy(layer, memo) for layer in self.given())

    def __reduce__(self) -> tuple[Any, ...]:
        return PartialLayers, (self.given(),)

    @property
    def build(self) -> Build:
        if self._current is None:
            raise unsupported_plotnine()
        return self._current

    def _expect(self, step: str) -> None:
        if step not in self.build.steps:
            raise unsupported_plotnine()

    def setup(self, plot: ggplot) -> None:
        from .build import Build

        self._given = tuple(self.given())
        self[:] = map(_working_copy, self._given)
        self._current = Build(list(self), plot)

    def compute_aesthetics(self, plot: ggplot) -> None:
        forget_drawing(plot)
        self.build.compute_aesthetics(plot)
        self.build.steps.add("compute_aesthetics")

    def transform(self, scales: Any) -> None:
        self._expect("compute_aesthetics")
        self.build.stock.transform(scales)
        self.build.held.transform(self.build.plot)
        self.build.steps.add("transform")

    def compute_statistic(self, layout: Any) -> None:
        self._expect("transform")
        self.build.stock.compute_statistic(layout)

    def map_statistic(self, plot: ggplot) -> None:
        self.build.stock.map_statistic(plot)

    def setup_data(self) -> None:
        for layer in self.build.stock:
            if "jitter" in layer.data:  # levels have positions only by now
                layer.data["x"] = layer.data["x"] + layer.data.pop("jitter")
        self.build.stock.setup_data()

    def compute_position(self, layout: Any) -> None:
        self.build.stock.compute_position(layout)

    def train(self, scales: Any) -> None:
        self.build.stock.train(scales)
        self.build.held.train(scales)

    def map(self, scales: Any) -> None:
        self.build.stock.map(scales)
        self.build.held.map(scales)

    def use_defaults_after_scale(self, scales: Any) -> None:
        self.build.stock.use_defaults_after_scale(scales)
        self.build.held.release(self.build.plot.layout)
        self.build.steps.add("use_defaults_after_scale")

    def draw(self, layout: Any, coord: Any) -> None:
        self._expect("use_defaults_after_scale")
        super().draw(layout, coord)


def _working_copy(layer: Any) -> Any:
    layer = copy(layer)
    layer.mapping = layer.mapping.copy()
    layer.geom, layer.stat = copy(layer.geom), copy(layer.stat)
    for part in (layer.geom, layer.stat):
        part.params, part.aes_params = dict(part.params), dict(part.aes_params)
    return layer
