"""Measure text from its font's outlines, alike in every format and at any dpi."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from .canvas import Array

#: Glyphs are measured at this size, where hinting hardly moves them
_EM = 200


class Ruler(RendererBase):
    """
    A renderer that only measures.
    """

    def __init__(self, dpi: float) -> None:
        super().__init__()
        self.dpi = dpi

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        file = findfont(prop)
        glyphs = [] if ismath else [_glyph(file, letter) for letter in s]
        if glyphs and None not in glyphs:
            advances, tops, bottoms = zip(*glyphs, strict=True)
            ems = sum(advances), max(tops) - min(bottoms), -min(bottoms)
            sizes = [em * prop.get_size_in_points() for em in ems]
        else:
            sizes = list(text_to_path.get_text_width_height_descent(s, prop, ismath))
        return tuple(map(self.points_to_pixels, sizes))


@lru_cache(maxsize=4096)
def _glyph(file: Any, letter: str) -> Any:
    """
    Its advance, top and bottom in ems, or None if another font must supply it.
    """
    font = get_font(file)
    if not font.get_char_index(ord(letter)):
        return None
    font.set_size(_EM, 72)
    glyph = font.load_char(ord(letter))
    top, height = glyph.horiBearingY / 64 / _EM, glyph.height / 64 / _EM
    return glyph.linearHoriAdvance / 65536 / _EM, top, top - height


class _RulerCanvas(FigureCanvasBase):
    renderer: Ruler

    def get_renderer(self) -> Ruler:
        return self.renderer


def is_set_by_tex(figure: Any) -> bool:
    return type(figure.canvas).__name__ == "FigureCanvasPgf"


@contextmanager
def measuring(figure: Any) -> Iterator[None]:
    """
    Within this, the figure measures with a Ruler. TeX's letters have other widths,
    which only its own renderer knows.
    """
    canvas = figure.canvas
    try:
        if not is_set_by_tex(figure):
            _RulerCanvas(figure).renderer = Ruler(figure.dpi)
        yield
    finally:
        figure.set_canvas(canvas)


def extent(text: Text) -> Array:
    """
    Its corners in pixels, by the present canvas and not the one that last drew it.
    """
    figure: Any = text.figure
    return Text.get_window_extent(text, figure.canvas.get_renderer()).get_points()


def size_in_points(text: Text) -> Array:
    figure: Any = text.figure
    return (np.ptp(extent(text), axis=0) * 72 / figure.dpi).round(4)
