"""An opaque image of some of a panel's artists, for a vector format."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D, Bbox

from .canvas import Array
from .cloud import PRINT_DPI


def draw_picture(
    artists: Iterable[Artist], panel: Bbox, background: Array, renderer: Any
) -> None:
    zoom = max(renderer.get_image_magnification(), PRINT_DPI / 72)
    corners = panel.get_points() * zoom
    low, high = np.floor(corners[0]), np.ceil(corners[1])
    magnifier = _Magnifier(low, high - low, zoom)
    pixels = np.asarray(magnifier.agg.buffer_rgba())
    pixels[:] = np.rint(np.r_[background, 1] * 255)
    for artist in artists:
        artist.draw(magnifier)
    context = renderer.new_gc()
    context.set_clip_rectangle(panel)
    size = Affine2D().scale(*((high - low) / zoom))
    renderer.draw_image(context, *(low / zoom), pixels[::-1], size)
    context.restore()


class _Magnifier(RendererBase):
    """
    Takes points and paints finer pixels, so the figure's dpi can stay as it is.
    """

    def __init__(self, origin: Array, size: Array, zoom: float) -> None:
        super().__init__()
        self.agg = RendererAgg(int(size[0]), int(size[1]), 72 * zoom)
        self.zoom = zoom
        self.to_pixels = Affine2D().scale(zoom).translate(*-origin)

    def get_image_magnification(self) -> float:
        return self.zoom

    def draw_path(
        self,
        gc: Any,
        path: Any,
        transform: Any,
        rgbFace: Any = None,
    ) -> None:
        unclipped: Any = self.new_gc()  # the image ends where the panel does
        unclipped.copy_properties(gc)
        unclipped.set_clip_rectangle(None)
        unclipped.set_clip_path(None)
        self.agg.draw_path(unclipped, path, transform + self.to_pixels, rgbFace)

    def draw_image(
        self, gc: Any, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        left, bottom = np.rint(self.to_pixels.transform((x, y)))
        self.agg.draw_image(self.new_gc(), left, bottom, im)
