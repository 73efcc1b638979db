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
    figure: Any = axs[0].figure
    hidden: list[Axes] = []

    def hide(renderer: Any) -> None:
        # In that run, the renderer's methods are masked.
        if figure.canvas.is_saving() and "draw_text" in vars(renderer):
            hidden.extend(ax for ax in axs if ax.get_visible())
            for ax in hidden:
                ax.set_visible(False)

    def show(_: Any) -> None:
        while hidden:
            hidden.pop().set_visible(True)

    depths = [ax.get_zorder() for ax in axs]
    figure.add_artist(AtDepth(np.nextafter(min(depths), -np.inf), hide))
    figure.add_artist(AtDepth(np.nextafter(max(depths), np.inf), show))
