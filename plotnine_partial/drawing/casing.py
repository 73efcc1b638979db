"""The thin white edge that keeps a line legible on a dense cloud."""

from __future__ import annotations

from matplotlib.patheffects import withStroke


class Casing(withStroke):
    def __init__(self, line_width: float, alpha: float = 0.8) -> None:
        super().__init__(linewidth=line_width + 1, foreground="white", alpha=alpha)
        self.line_width = line_width
