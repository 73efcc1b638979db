"""Artists that draw nothing, but act at a given moment of a figure's drawing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist


class AtDepth(Artist):
    """
    Acts when the artists of a lower zorder have been drawn.
    """

    def __init__(self, zorder: float, action: Callable[[Any], None]) -> None:
        super().__init__()
        self.action = action
        self.set_zorder(zorder)
        self.set_in_layout(False)

    def add_to(self, figure: Any) -> None:
        zorder = self.get_zorder()
        figure.add_artist(self)
        self.set_zorder(zorder)  # plotnine 0.16 numbers a figure's artists as they come

    def draw(self, renderer: Any) -> None:
        self.action(renderer)


class BeforeLayout(Artist):
    """
    A figure fixes the aspect of each child of an Axes that has one. Nothing else
    happens after the format is known and before the layout measures any text.
    """

    def __init__(self, action: Callable[[], None]) -> None:
        super().__init__()
        self.action = action
        self.set_in_layout(False)

    def get_axes_locator(self) -> None:
        return None

    def apply_aspect(self, position: None = None) -> None:
        self.action()
