"""Learn the panels' real sizes before the layout, and make room for summaries."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import drawing
from . import plotnine_015
from .vertical_view import VerticalView, vertical_views

#: Under coord_fixed, room for a summary narrows its panel, which may call for more
_RESHAPINGS = 3


def make_headroom(plot: Any, suit_format: Callable[[], None]) -> None:
    if not any(map(drawing.annotations.Annotations.on, plot.layout.axs)):
        return
    rehearsal = _Rehearsal(plot, suit_format)
    plot.layout.axs[-1].add_artist(drawing.hooks.BeforeLayout(rehearsal))


class _Rehearsal:
    """
    Runs plotnine's layout with text measured from its outlines, so that every
    format gets the same sizes. The layout proper follows, and sees the new ticks.
    """

    def __init__(self, plot: Any, suit_format: Callable[[], None]) -> None:
        self.figure, self.suit_format = plot.layout.axs[0].figure, suit_format
        self.views: list[VerticalView] = vertical_views(plot)
        self._done_for: tuple[Any, ...] = ()

    def __call__(self) -> None:
        from matplotlib.layout_engine import PlaceHolderLayoutEngine

        # The last plot of a composition acts for all, as they share a layout.
        plots = [
            artist.action
            for ax in self.figure.axes
            for artist in ax.artists
            if isinstance(getattr(artist, "action", None), _Rehearsal)
        ]
        # savefig's second pass has no layout, and may have cropped the figure.
        is_final = isinstance(self.figure.get_layout_engine(), PlaceHolderLayoutEngine)
        if self is not plots[-1] or (is_final and self._done_for):
            return
        if self._done_for != self._geometry():
            self._arrange(plots)
            self._done_for = self._geometry()

    def _geometry(self) -> tuple[Any, ...]:
        views = (ax.viewLim.bounds for ax in self.figure.axes)
        is_tex = drawing.metrics.is_set_by_tex(self.figure)
        return (*self.figure.get_size_inches(), is_tex, *views)

    def _arrange(self, plots: list[_Rehearsal]) -> None:
        views = [view for plot in plots for view in plot.views]
        panels = [panel for view in views for panel in view.panels]
        if sum(view.reset() for view in views):
            for plot in plots:
                plot.suit_format()
        has_fixed_aspect = any(view.has_fixed_aspect for view in views)
        for _ in range(_RESHAPINGS if has_fixed_aspect else 1):
            if not self._place_summaries(plots, panels):
                return
        if any(panel.labels for panel in panels):
            with drawing.metrics.measuring(self.figure):
                self._measure(panels)  # the new ticks can be wider

    def _place_summaries(self, plots: list[_Rehearsal], panels: list[Any]) -> bool:
        """
        Returns whether any view grew.
        """
        with drawing.metrics.measuring(self.figure):
            if not self._measure(panels):
                return False
            for panel in panels:
                for summary in panel.summaries.values():
                    summary.measure()
            grown = [p for p in plots if drawing.corners.place_summaries(p.views)]
        for plot in grown:
            plot.suit_format()
        return bool(grown)

    def _measure(self, panels: list[Any]) -> bool:
        if engine := self.figure.get_layout_engine():
            try:
                with plotnine_015.keeping_strips(self.figure):
                    engine.execute(self.figure)
            except ValueError:  # as in Figure.draw: the figure is too small
                pass
        for panel in panels:
            panel.size = panel.present_size()
        return all(min(panel.size) > 0 for panel in panels)
