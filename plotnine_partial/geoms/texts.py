"""What the labels and the summary share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..pipeline.bases import Columns, partial_geom

if TYPE_CHECKING:
    from ..pipeline.context import Context
    from ..pipeline.panels import Panel

TEXT_AES = {
    "alpha": 1,
    "color": "#1a1a1a",
    "family": None,
    "fontstyle": "normal",
    "fontweight": "normal",
    "size": None,
}


def records(data: Columns) -> list[dict[str, Any]]:
    return [
        dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True)
    ]


class text_geom(partial_geom):
    def suit_theme(self, context: Context) -> None:
        super().suit_theme(context)
        self.DEFAULT_AES = {**self.DEFAULT_AES, "size": context.text_size}

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        return da  # the points' keys already explain the colours

    @staticmethod
    def text_style(row: dict[Any, Any], panel: Panel) -> dict[str, Any]:
        style = {name: row[name] for name in TEXT_AES}
        if not isinstance(style["family"], str | list):
            del style["family"]
        return {**style, "zorder": panel.layering["zorder"]}
