"""Adapt a drawn plot to each file format, which is known only as it is saved."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import drawing
from .tex_texts import TexTexts, legend_boxes


def suit_formats(plot: Any) -> Callable[[], None]:
    """
    Returns what to call again if the plot's texts change as it is saved.
    """
    formats = _Formats(plot)
    plot.axs[0].add_artist(drawing.hooks.BeforeLayout(formats.begin))
    plot.axs[0].figure.add_artist(drawing.hooks.AtDepth(np.inf, formats.end))
    return formats.begin


class _Formats:
    def __init__(self, plot: Any) -> None:
        self.plot, self.texts = plot, TexTexts(plot)
        self.panels = [drawing.flatten.Flattener(ax) for ax in plot.axs]

    def begin(self) -> None:
        from matplotlib.lines import Line2D

        self.end()  # the last drawing may have failed halfway
        self.texts.suit_format()
        if self.panels[0].is_needed:
            for box in legend_boxes(self.plot):
                self.panels[0].recolour(box.findobj(Line2D))

    def end(self, renderer: Any = None) -> None:
        for panel in self.panels:
            panel.restore()
