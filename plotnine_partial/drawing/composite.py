"""Paint markers of several styles, where their order matters."""

from __future__ import annotations

from typing import Any

import numpy as np

from .canvas import Array, Canvas, Markers
from .stamps import PHASES, stamp

_CHUNK_FRAGMENTS = 2**18
#: Less light than this, and a pixel shows nothing of what lies beneath
_OPAQUE = 1 / 512
#: Marker sizes are rounded to this fraction of a pixel
_SIZE_STEPS = 8


class Palette:
    """
    The stamps of all sizes and phases, end to end.
    """

    def __init__(
        self, markers: Markers, canvas: Canvas, which: Any = slice(None)
    ) -> None:
        steps = [
            np.rint((v if len(v) == 1 else v[which]) * _SIZE_STEPS).astype(np.int64)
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


def composite(markers: Markers, canvas: Canvas) -> tuple[Array, Array]:
    """
    Go from the last marker to the first. Each adds its colour in proportion to
    the light that those above it let through, so hidden ones cost little.
    """
    size = canvas.shape[0] * canvas.shape[1]
    light, paint = np.ones(size, np.float32), np.zeros((3, size), np.float32)
    palette = Palette(markers, canvas)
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
    palette: Palette,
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
    return minimum_filter(opaque, 2 * canvas.reach - 1).ravel()


def _each(style: Array, which: Array) -> Any:
    return style[0] if len(style) == 1 else style[which]
