"""Adapt a drawn plot to each file format, which is known only as it is saved."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import drawing
from . import plotnine_015
from .fitting import TextFitter
from .tex_texts import TexTexts, legend_boxes


def suit_formats(plot: Any, factor_panels: set[int]) -> Callable[[], None]:
    """
    Returns what to call if the plot's ticks change as it is saved.
    """
    formats = _Formats(plot, TextFitter(plot, factor_panels))
    plot.layout.axs[0].add_artist(drawing.hooks.BeforeLayout(formats.begin))
    drawing.hooks.AtDepth(np.inf, formats.end).add_to(plot.layout.axs[0].figure)
    drawing.dry_run.skip_in_dry_run(list(plot.layout.axs))
    return formats.escape_again


class _Formats:
    def __init__(self, plot: Any, fitter: TextFitter) -> None:
        self.plot, self.texts, self.fitter = plot, TexTexts(plot), fitter
        self.panels = [drawing.flatten.Flattener(ax) for ax in plot.layout.axs]

    def begin(self) -> None:
        from matplotlib.lines import Line2D

        self.end()  # the last drawing may have failed halfway
        self.texts.restore()
        passes, figure = self.fitter.passes(), self.plot.layout.axs[0].figure
        self.texts.suit_format()
        for _ in range(passes):
            with plotnine_015.keeping_strips(figure):
                figure.get_layout_engine().execute(figure)
            self.texts.restore()
            changed = self.fitter.fit()
            self.texts.suit_format()
            if not changed:
                break
        if self.panels[0].is_needed:
            for box in legend_boxes(self.plot):
                self.panels[0].recolour(box.findobj(Line2D))

    def escape_again(self) -> None:
        self.texts.restore()
        self.texts.suit_format()

    def end(self, renderer: Any = None) -> None:
        for panel in self.panels:
            panel.restore()
