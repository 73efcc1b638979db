"""What the labels and the summary share."""

from __future__ import annotations

from typing import Any

from ..hooks.bases import partial_geom
from ..hooks.ink import Ink
from ..hooks.panels import Panel
from ..hooks.roles import Columns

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
    def themed(self, ink: Ink) -> dict[str, Any]:
        return super().themed(ink) | {"size": ink.text_size}

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        return da  # the points' keys already explain the colours

    @staticmethod
    def text_style(row: dict[Any, Any], panel: Panel) -> dict[str, Any]:
        style = {name: row[name] for name in TEXT_AES}
        if not isinstance(style["family"], str | list):
            del style["family"]
        return {**style, "zorder": panel.layering["zorder"]}
