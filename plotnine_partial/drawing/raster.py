"""Composite a cloud of markers into an image, as if drawn one by one."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .canvas import Canvas, Markers
from .composite import composite
from .shading import shade, spread

_SHADE_STEP = 15
_EXPORT_COLOURS = 64


def rasterize(markers: Markers, width: int, height: int) -> NDArray[np.uint8]:
    """
    An RGBA image whose first row is the lowest.
    """
    canvas = Canvas(markers, width, height)
    image = np.empty((height, width, 4), np.uint8)
    shades = None
    if markers.is_shaded:
        opacity, shades = shade(markers, canvas)
    elif markers.is_uniform:  # with one colour the order does not matter
        opacity = 1 - np.exp(spread(markers, canvas, as_light=True)[0])
    else:
        light, paint = composite(markers, canvas)
        opacity = 1 - light
        shades = paint / np.maximum(opacity, np.float32(1e-6))
    if shades is None:
        image.view(np.uint32)[:] = (
            np.rint(markers.colours[0] * 255).astype(np.uint8).view(np.uint32)
        )
    for channel, amounts in enumerate(() if shades is None else shades):
        image[..., channel] = np.minimum(canvas.crop(amounts) * 255 + 0.5, 255)
    opacity = canvas.crop(opacity)
    image[..., 3] = opacity * 255 + 0.5
    return image


def make_compressible(image: NDArray[np.uint8], has_one_colour: bool) -> None:
    """
    A cloud is noise to a compressor. Fewer shades halve the file, and the
    faintest are kept exact so that no lone point is lost.
    """
    shades = np.arange(256)
    rounded = np.where(
        shades < _SHADE_STEP, shades, np.rint(shades / _SHADE_STEP) * _SHADE_STEP
    )
    image[..., 3] = rounded.astype(np.uint8)[image[..., 3]]
    if not has_one_colour and (inked := image[..., 3] > 0).any():
        # This method bounds the largest error, so a rare colour survives.
        colours = Image.fromarray(image[inked][None, :, :3])
        colours = colours.quantize(_EXPORT_COLOURS, Image.Quantize.MAXCOVERAGE)
        image[inked, :3] = np.asarray(colours.convert("RGB"))[0]
        image[~inked, :3] = 0
