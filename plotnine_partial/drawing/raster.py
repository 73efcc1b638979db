"""Composite a cloud of markers into an image, as if drawn one by one."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .canvas import Array, Canvas, Markers
from .composite import composite
from .stamps import PHASES, stamp

_CHUNK_POINTS = 2**18
_SHADE_STEP = 15
_EXPORT_COLOURS = 64


def rasterize(markers: Markers, width: int, height: int) -> NDArray[np.uint8]:
    """
    An RGBA image whose first row is the lowest.
    """
    canvas = Canvas(markers, width, height)
    image = np.empty((height, width, 4), np.uint8)
    if markers.is_uniform:
        light = _accumulate(markers, canvas)
        colour = markers.faces[0] if markers.faces[0, 3] else markers.edges[0]
        image.view(np.uint32)[:] = (
            np.rint(colour * 255).astype(np.uint8).view(np.uint32)
        )
        opacity = 1 - canvas.crop(light)
    else:
        light, paint = composite(markers, canvas)
        opacity = 1 - canvas.crop(light)
        gain = 255 / np.maximum(opacity, np.float32(1e-6))
        for channel, amounts in enumerate(paint):
            image[..., channel] = np.minimum(canvas.crop(amounts) * gain + 0.5, 255)
    image[..., 3] = opacity * 255 + 0.5
    return image


def _accumulate(markers: Markers, canvas: Canvas) -> Array:
    """
    With one colour the order does not matter: count the markers at each pixel,
    and each multiplies the light that gets through the pixels it covers.
    """
    size = canvas.shape[0] * canvas.shape[1]
    counts = np.zeros((PHASES**2, size), np.float32)
    for start in range(0, markers.count, _CHUNK_POINTS):
        _, pixels, phases = canvas.locate(
            markers.centres(slice(start, start + _CHUNK_POINTS))
        )
        np.add.at(
            counts.reshape(-1), phases.astype(np.intp) * size + pixels, np.float32(1)
        )
    log_light = np.zeros(size, np.float32)
    for phase, count in enumerate(counts):
        marker = stamp(markers.path, markers.scales[0], markers.linewidths[0], phase)
        through = (1 - marker.face * markers.faces[0, 3]) * (
            1 - marker.edge * markers.edges[0, 3]
        )
        losses = np.log(np.maximum(through, 1e-6)).astype(np.float32)
        pixels = np.flatnonzero(count > 0)
        occupied = count[pixels]
        for offset, loss in zip(canvas.offsets(marker), losses, strict=True):
            np.add.at(log_light, pixels + offset, occupied * loss)
    return np.exp(log_light)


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
