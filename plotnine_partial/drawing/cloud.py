"""Collections of markers that turn to pixels when there are many."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from .canvas import Array, Markers
from .raster import make_compressible, rasterize
from .stamps import reach

#: A layer with more markers than this is an image, in PDF and SVG too
VECTOR_MARKERS = 10_000
PRINT_DPI = 300


@lru_cache(maxsize=64)
def marker_path(shape: Any) -> Path:
    marker = MarkerStyle(shape)
    return marker.get_path().transformed(marker.get_transform())


class Cloud(PathCollection):
    """
    What `Axes.scatter` makes, but drawn in time that hardly grows with its size.
    """

    def __init__(
        self,
        shape: Any,
        as_pixels: bool,
        is_shaded: bool = False,
        counts: Array | None = None,
        **kwargs: Any,
    ) -> None:
        self.is_shaded, self.counts = is_shaded, counts
        # matplotlib would rasterize at the figure's dpi, which is too low for print.
        self.as_pixels = kwargs.pop("rasterized", False) or as_pixels
        super().__init__([marker_path(shape)], **kwargs)
        self.set_transform(IdentityTransform())

    @allow_rasterization
    def draw(self, renderer: Any) -> None:
        if not self.as_pixels:
            super().draw(renderer)
        elif self.get_visible() and self.axes is not None:
            self._draw_image(renderer, self.axes.bbox)

    def _draw_image(self, renderer: Any, panel: Bbox) -> None:
        # Vector formats count 72 to the inch, and can scale an image.
        zoom = renderer.get_image_magnification()
        is_vector = (
            not isinstance(renderer, RendererAgg) and renderer.option_scale_image()
        )
        if is_vector:
            zoom = max(zoom, PRINT_DPI / renderer.points_to_pixels(72))
        per_point = renderer.points_to_pixels(1) * zoom
        scales = np.sqrt(self.get_sizes()) * per_point
        linewidths = np.atleast_1d(self.get_linewidth()) * per_point
        offsets = np.ma.getdata(self.get_offsets())
        to_pixels = self.get_offset_transform() + Affine2D().scale(zoom)
        ends = [[f.reduce(column) for column in offsets.T] for f in (np.fmin, np.fmax)]
        extent = to_pixels.transform(np.array(ends))
        pad = reach(self.get_paths()[0], scales.max(), linewidths.max())
        low = np.floor(
            np.maximum(extent.min(axis=0) - pad, np.multiply(panel.min, zoom))
        )
        high = np.ceil(
            np.minimum(extent.max(axis=0) + pad, np.multiply(panel.max, zoom))
        )
        if not (high > low).all():
            return
        width, height = (high - low).astype(int)
        to_image = to_pixels + Affine2D().translate(*-low)

        markers = Markers(
            len(offsets),
            lambda run: to_image.transform(offsets[run]),
            self.get_paths()[0],
            scales,
            linewidths,
            _colours(self.get_facecolor()),
            _colours(self.get_edgecolor()),
            self.counts,
            self.is_shaded,
        )
        image = rasterize(markers, width, height)
        if is_vector:
            is_plain = markers.is_shaded or markers.is_uniform
            make_compressible(image, is_plain and len(markers.colours) == 1)
        context = renderer.new_gc()
        context.set_clip_rectangle(panel)
        if not is_vector:
            renderer.draw_image(context, *(low / zoom), image)
        else:
            size = Affine2D().scale(width / zoom, height / zoom)
            renderer.draw_image(context, *(low / zoom), image, size)
        context.restore()


class Rug(Cloud):
    """
    Ticks along one side, whose length is a share of the panel.
    """

    def __init__(
        self, side: str, length: float, as_pixels: bool, **kwargs: Any
    ) -> None:
        # matplotlib's TICKLEFT, TICKRIGHT, TICKUP and TICKDOWN
        super().__init__(
            "rlbt".index(side), as_pixels, sizes=[1], facecolors="none", **kwargs
        )
        self.side, self.length = side, length

    @allow_rasterization
    def draw(self, renderer: Any) -> None:
        assert self.axes is not None
        across = self.axes.bbox.height if self.side in "bt" else self.axes.bbox.width
        self.set_sizes([(self.length * across / renderer.points_to_pixels(1)) ** 2])
        super().draw(renderer)


def _colours(rgba: Any) -> Array:
    return np.asarray(rgba) if len(rgba) else np.zeros((1, 4))
