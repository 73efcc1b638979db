"""Spare savefig the drawing that it does only to lay the figure out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .hooks import AtDepth


def skip_in_dry_run(axs: Sequence[Axes]) -> None:
    """
    The layout is done before any artist is drawn, so it still sees the panels.
    """
    curtain, depths = _Curtain(axs), [ax.get_zorder() for ax in axs]
    AtDepth(np.nextafter(min(depths), -np.inf), curtain.hide).add_to(curtain.figure)
    AtDepth(np.nextafter(max(depths), np.inf), curtain.show).add_to(curtain.figure)


class _Curtain:
    def __init__(self, axs: Sequence[Axes]) -> None:
        self.figure: Any = axs[0].figure
        self.axs = axs
        self.hidden: list[Axes] = []

    def hide(self, renderer: Any) -> None:
        # In that run, the renderer's methods are masked.
        if self.figure.canvas.is_saving() and "draw_text" in vars(renderer):
            self.hidden = [ax for ax in self.axs if ax.get_visible()]
            for ax in self.hidden:
                ax.set_visible(False)

    def show(self, renderer: Any) -> None:
        while self.hidden:
            self.hidden.pop().set_visible(True)
