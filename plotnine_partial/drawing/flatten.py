"""Draw a panel without opacity, which PostScript lacks."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.path import Path

from .bands import Band, overlaps
from .canvas import Array
from .cloud import Cloud, Rug
from .hooks import AtDepth
from .opaque import is_translucent, opaque_style
from .picture import draw_picture
from .styles import on_paper

#: The regions that bands share double in number with each band
_VECTOR_BANDS = 6
#: plotnine has the grid at 0.5, and the layers from 1
_UNDER_GRID, _OVER_GRID = 0.1, 0.9


class Flattener:
    """
    Restyles a panel's artists for as long as a PostScript file is being drawn.
    Bands go beneath the grid, and what vectors cannot show becomes one image.
    """

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self._undo = ExitStack()
        self._pictured: list[Artist] = []
        ax.add_artist(AtDepth(_UNDER_GRID, self._begin))
        ax.add_artist(AtDepth(_OVER_GRID, self._draw_picture))

    @property
    def is_needed(self) -> bool:
        return self.ax.figure.canvas.get_default_filetype() == "ps"

    def restore(self) -> None:
        self._undo.close()
        self._pictured = []

    def background(self) -> Array:
        figure, panel = self.ax.figure, self.ax.bbox
        plots = [
            artist
            for artist in figure.artists
            if isinstance(artist, Rectangle)
            and artist.get_zorder() < 0
            and artist.get_window_extent().contains(*panel.get_points().mean(axis=0))
        ]
        plots.sort(key=Artist.get_zorder)
        patches = [figure.patch, *plots, self.ax.patch]
        return on_paper(p.get_facecolor() for p in patches if p.get_visible())

    def recolour(self, artists: Iterable[Artist], bands: Iterable[Band] = ()) -> None:
        background = self.background()
        for artist in artists:
            self._set(artist, **opaque_style(artist, background, list(bands)))

    def _set(self, artist: Artist, **style: Any) -> None:
        before = {name: getattr(artist, f"get_{name}")() for name in style}
        self._undo.callback(artist.set, **before)
        artist.set(**style)

    def _begin(self, renderer: Any) -> None:
        if not self.is_needed:
            return
        ax, background = self.ax, self.background()
        layers: list[Any] = [*ax.collections, *ax.lines, *ax.patches, *ax.images]
        layers += [artist for artist in ax.artists if isinstance(artist, Line2D)]
        layers = sorted(filter(Artist.get_visible, layers), key=Artist.get_zorder)
        bands = [a for a in layers if isinstance(a, Band) and is_translucent([a.fill])]
        self._pictured = _pictured(layers, bands)
        vectors = [a for a in layers if a not in self._pictured and a not in bands]
        self.recolour([*vectors, *ax.texts], bands)
        if self._pictured:
            return
        if is_translucent([ax.patch.get_facecolor()]):
            self._fill(Path.unit_rectangle(), ax.transAxes, background, renderer)
        for some, region in overlaps(bands):
            shade = on_paper([(*background, 1), *(band.fill for band in some)])
            self._fill(region, ax.transData, shade, renderer)
        for band in bands:
            self._set(band, visible=False)

    def _fill(self, path: Path, transform: Any, shade: Array, renderer: Any) -> None:
        context = renderer.new_gc()
        context.set_clip_rectangle(self.ax.bbox)
        context.set_linewidth(0)
        renderer.draw_path(context, path, transform.frozen(), tuple(shade))
        context.restore()

    def _draw_picture(self, renderer: Any) -> None:
        if not self._pictured:
            return
        grid = [
            tick.gridline
            for axis in (self.ax.xaxis, self.ax.yaxis)
            for tick in (*axis.get_major_ticks(), *axis.get_minor_ticks())
            if axis.get_visible() and tick.get_visible()
        ]
        artists = [*grid, *self._pictured]
        draw_picture(artists, self.ax.bbox, self.background(), renderer)
        for artist in self._pictured:
            self._set(artist, visible=False)


def _pictured(layers: list[Any], bands: list[Band]) -> list[Artist]:
    """
    The artists that need an image, with all that lies beneath them.
    """
    lowest = [a for a in layers if a not in bands and _needs_image(a, layers)]
    if not lowest and len(bands) <= _VECTOR_BANDS:
        return []
    # A rug covers next to nothing, so the lines beneath it can stay vector.
    depths = [a.get_zorder() for a in lowest if not isinstance(a, Rug)]
    top = max(depths, default=-np.inf)
    return [a for a in layers if a.get_zorder() <= top or a in lowest or a in bands]


def _needs_image(artist: Any, layers: list[Any]) -> bool:
    is_pixels = isinstance(artist, Cloud) and artist.as_pixels
    if is_pixels or artist.get_rasterized() or isinstance(artist, AxesImage):
        return True
    if isinstance(artist, Line2D | LineCollection | Rug):
        return False
    if isinstance(artist, PathCollection):  # the points of a lower layer show through
        return is_translucent(artist.get_facecolor()) and any(
            isinstance(a, PathCollection) and not isinstance(a, Rug)
            for a in layers
            if a.get_zorder() < artist.get_zorder()
        )
    # A filled area, which must not hide anything nor be hidden by a guess at it
    fills = to_rgba_array(artist.get_facecolor())
    is_beneath = any(
        isinstance(a, Band | Cloud) for a in layers[layers.index(artist) :]
    )
    return is_translucent(fills) or (is_beneath and bool(fills[:, 3].any()))
