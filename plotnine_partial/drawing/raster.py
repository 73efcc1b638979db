"""Composite a cloud of markers into an image, as if drawn one by one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray
from PIL import Image

from .stamps import PHASES, Stamp, reach, stamp

Array = NDArray[Any]

_CHUNK_POINTS = 2**18
_CHUNK_FRAGMENTS = 2**18
#: Less light than this, and a pixel shows nothing of what lies beneath
_OPAQUE = 1 / 512
#: Marker sizes are rounded to this fraction of a pixel
_SIZE_STEPS = 8
_SHADE_STEP = 15
_EXPORT_COLOURS = 64


@dataclass
class Markers:
    """
    Each style array has one entry, or one for each marker. Sizes are in pixels.
    """

    count: int
    #: The centres of a run of markers, in pixels from the image's lower left
    centres: Callable[[slice], Array]
    path: Path
    scales: Array
    linewidths: Array
    faces: Array
    edges: Array

    @property
    def is_uniform(self) -> bool:
        styles = (self.scales, self.linewidths, self.faces, self.edges)
        return all(len(style) == 1 for style in styles) and bool(
            (self.faces[0, :3] == self.edges[0, :3]).all()
            or not (self.faces[0, 3] and self.edges[0, 3] and self.linewidths[0])
        )


class Canvas:
    """
    The image, with a margin for markers whose centres lie outside it.
    """

    def __init__(self, markers: Markers, width: int, height: int) -> None:
        self.reach = reach(markers.path, markers.scales.max(), markers.linewidths.max())
        self.margin = 2 * self.reach
        self.width, self.height = width, height
        self.shape = (height + 2 * self.margin, width + 2 * self.margin)

    def locate(self, centres: Array) -> tuple[Array, Array, Array]:
        """
        Which markers can be seen, and the pixel and phase of each of those.
        """
        x, y = centres.T
        seen = (x > -self.reach) & (x < self.width + self.reach)
        seen &= (y > -self.reach) & (y < self.height + self.reach)
        if not seen.all():
            x, y = x[seen], y[seen]
        fine_x, fine_y = (((v + self.margin) * PHASES).astype(np.int32) for v in (x, y))
        columns, rows = fine_x // PHASES, fine_y // PHASES
        phases = (fine_y - rows * PHASES) * PHASES + fine_x - columns * PHASES
        return seen, rows * self.shape[1] + columns, phases

    def offsets(self, marker: Stamp) -> Array:
        return marker.rows * self.shape[1] + marker.columns

    def crop(self, flat: Array) -> Array:
        image = flat.reshape(self.shape)
        return image[self.margin : -self.margin, self.margin : -self.margin]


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
        light, paint = _composite(markers, canvas)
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


class _Palette:
    """
    The stamps of all sizes and phases, end to end.
    """

    def __init__(self, markers: Markers, canvas: Canvas) -> None:
        steps = [
            np.rint(v * _SIZE_STEPS).astype(np.int64)
            for v in (markers.scales, markers.linewidths)
        ]
        base = steps[1].max() + 1
        keys = steps[0] * base + steps[1]
        distinct = np.flatnonzero(np.bincount(keys))
        self.kinds = np.searchsorted(distinct, keys) * PHASES**2
        stamps = [
            stamp(markers.path, scale / _SIZE_STEPS, linewidth / _SIZE_STEPS, phase)
            for scale, linewidth in zip(*np.divmod(distinct, base), strict=True)
            for phase in range(PHASES**2)
        ]
        self.lengths = np.array([len(marker.face) for marker in stamps])
        self.starts = self.lengths.cumsum() - self.lengths
        self.offsets = np.concatenate([canvas.offsets(marker) for marker in stamps])
        self.face = np.concatenate([marker.face for marker in stamps])
        self.edge = np.concatenate([marker.edge for marker in stamps])


def _composite(markers: Markers, canvas: Canvas) -> tuple[Array, Array]:
    """
    Go from the last marker to the first. Each adds its colour in proportion to
    the light that those above it let through, so hidden ones cost little.
    """
    size = canvas.shape[0] * canvas.shape[1]
    light, paint = np.ones(size, np.float32), np.zeros((3, size), np.float32)
    palette = _Palette(markers, canvas)
    step = max(int(_CHUNK_FRAGMENTS / max(palette.lengths[palette.kinds].mean(), 1)), 1)
    hidden, since_check = np.zeros(size, bool), 0
    for stop in range(markers.count, 0, -step):
        run = slice(max(stop - step, 0), stop)
        seen, pixels, phases = canvas.locate(markers.centres(run))
        visible = np.flatnonzero(~hidden[pixels])[::-1]
        which = np.arange(run.start, run.stop)[seen][visible]
        kinds = _each(palette.kinds, which) + phases[visible]
        lengths = palette.lengths[kinds]
        owner = np.repeat(np.arange(len(which)), lengths)
        entry = (
            np.arange(len(owner))
            + (palette.starts[kinds] - lengths.cumsum() + lengths)[owner]
        )
        target = pixels[visible][owner] + palette.offsets[entry]
        lit = np.flatnonzero(light[target] > _OPAQUE)
        if len(lit):
            # One sort brings each pixel's fragments together, topmost first.
            keys = np.sort(target[lit].astype(np.int64) << 32 | lit)
            order = keys & 0xFFFFFFFF
            _blend(
                markers,
                palette,
                which[owner[order]],
                entry[order],
                keys >> 32,
                light,
                paint,
            )
        if (since_check := since_check + len(owner)) > 2 * size:
            hidden, since_check = _covered(light, canvas), 0
    return light, paint


def _blend(
    markers: Markers,
    palette: _Palette,
    which: Array,
    entry: Array,
    target: Array,
    light: Array,
    paint: Array,
) -> None:
    edge = palette.edge[entry] * _each(markers.edges[:, 3], which)
    face = palette.face[entry] * _each(markers.faces[:, 3], which) * (1 - edge)
    loss = np.log(np.maximum(1 - edge - face, 1e-6))
    above = loss.cumsum(dtype=float) - loss
    firsts = np.flatnonzero(np.diff(target, prepend=-1))
    above -= np.repeat(above[firsts], np.diff(firsts, append=len(target)))
    reaching = light[target] * np.exp(above.astype(np.float32))
    pixels = target[firsts]
    for channel, amounts in enumerate(paint):
        colour = face * _each(markers.faces[:, channel], which)
        if markers.linewidths.any():
            colour += edge * _each(markers.edges[:, channel], which)
        amounts[pixels] += np.add.reduceat(reaching * colour, firsts)
    light[pixels] *= np.exp(np.add.reduceat(loss, firsts))


def _covered(light: Array, canvas: Canvas) -> Array:
    """
    The pixels around which nothing more can show.
    """
    from scipy.ndimage import minimum_filter

    opaque = (light <= _OPAQUE).reshape(canvas.shape)
    return minimum_filter(opaque, 2 * canvas.reach - 1).ravel()  # type: ignore[no-any-return]


def _each(style: Array, which: Array) -> Any:
    return style[0] if len(style) == 1 else style[which]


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
