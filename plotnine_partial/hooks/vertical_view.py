"""A vertical scale that can show more, after plotnine has drawn its axis."""

from __future__ import annotations

from typing import Any

import numpy as np
from plotnine import coord_fixed, coord_flip, coord_trans
from plotnine.scales.scale_continuous import scale_continuous

from .. import drawing


def vertical_views(plot: Any) -> list[VerticalView]:
    shared: dict[int, list[int]] = {}
    for panel, view in enumerate(plot.layout.panel_params):
        shared.setdefault(id(view.y.scale), []).append(panel)
    return [VerticalView(plot, panels) for panels in shared.values()]


class VerticalView:
    def __init__(self, plot: Any, numbers: list[int]) -> None:
        self.axs = [plot.layout.axs[number] for number in numbers]
        self.panels = [
            panel for ax in self.axs for panel in drawing.annotations.Annotations.on(ax)
        ]
        self._coord = plot.coordinates
        self._given = self._shown = plot.layout.panel_params[numbers[0]].y
        self._limits = self._original = tuple(self._given.range)
        self._params = [plot.layout.panel_params[number].y for number in numbers]
        #: Whether the panels change their shape as the view grows
        self.has_fixed_aspect = isinstance(self._coord, coord_fixed)

    @property
    def pinned(self) -> tuple[bool, bool]:
        coord, limits = self._coord, self._given.scale.limits
        aesthetic = "x" if isinstance(coord, coord_flip) else "y"
        if (
            self._is_overridden()
            or getattr(getattr(coord, "limits", None), aesthetic, None) is not None
            or (not coord.is_linear and not isinstance(coord, coord_trans))
        ):
            return True, True
        if limits is None or not isinstance(self._given.scale, scale_continuous):
            return False, False
        if callable(limits):
            return True, True
        ends = np.sort(self._given.scale.final_limits)
        low, high = np.isin(ends, np.array(limits, float))
        return bool(low), bool(high)

    def _is_overridden(self) -> bool:
        return any(ax.get_ylim() != self._limits for ax in self.axs)

    def reset(self) -> bool:
        """
        Go back to plotnine's view. Returns whether that changed anything.
        """
        if self._limits == self._original or self._is_overridden():
            return False
        self._show(self._original, self._given)
        return True

    def extend(self, below: float, above: float) -> None:
        low, high = self._limits
        limits = low - below * (high - low), high + above * (high - low)
        self._show(limits, self._ticks_for(limits))

    def _ticks_for(self, limits: tuple[float, float]) -> Any:
        """
        The old ticks stay where the scale cannot be asked for others.
        """
        scale = self._given.scale
        if not isinstance(scale, scale_continuous):
            return self._given
        has_own_labels = np.iterable(scale.labels) and not np.iterable(scale.breaks)
        if has_own_labels or isinstance(self._coord, coord_trans):
            return self._given
        with np.errstate(all="ignore"):
            again = scale.transform(scale.inverse(np.array(limits)))
        if not np.allclose(again, limits):  # below zero on a square-root scale, say
            return self._given
        view = scale.view(limits=self._given.limits, range=limits)
        return (
            view if len(view.breaks) >= min(len(self._given.breaks), 3) else self._given
        )

    def _show(self, limits: Any, ticks: Any) -> None:
        from matplotlib.ticker import FixedLocator

        for ax in self.axs:
            drawing.edges.set_vertical_view(ax, limits)
            if ticks is self._shown:
                continue
            # New ticks copy the first one, which the theme has styled.
            axis = ax.yaxis
            axis.set_major_locator(FixedLocator(ticks.breaks))
            axis.set_major_formatter(type(axis.get_major_formatter())(ticks.labels))
            if len(self._given.minor_breaks):
                axis.set_minor_locator(FixedLocator(ticks.minor_breaks))
            axis.get_majorticklabels()  # plotnine measures them without an update
        for params in self._params if self.has_fixed_aspect else ():
            params.range = limits  # the layout takes the aspect from this
        self._limits, self._shown = limits, ticks
