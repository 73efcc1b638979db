"""Text that is laid out only when it will be seen."""

from __future__ import annotations

from typing import Any

from matplotlib.text import Text


class PanelText(Text):
    def draw(self, renderer: Any) -> None:
        # savefig draws once for the layout, with the renderer's methods masked.
        if "draw_text" not in vars(renderer):
            super().draw(renderer)
