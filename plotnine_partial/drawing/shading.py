"""Shade a cloud by its density, so that its core and its lone points both show."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .canvas import Array, Canvas, Markers
from .composite import Palette
from .stamps import PHASES, stamp

_CHUNK_POINTS = 2**17
_DARKEST = 0.95
#: A cloud whose deepest pile is shallower than this never gets that dark
_LEAST_DEPTH = 12
#: Of markers of several sizes, about this many are drawn over any one pixel
_PILE = 10


def shade(markers: Markers, canvas: Canvas) -> tuple[Array, Array | None]:
    """
    Each pixel's opacity, which grows with the log of the markers over it, and the
    mean of their colours if those differ.
    """
    colours = markers.colours
    is_one_size = len(markers.scales) == len(markers.linewidths) == 1
    sums = (spread if is_one_size else _splat)(markers, canvas)
    depth = sums[0]
    faintest = np.float32(colours[0, 3])
    deep = np.flatnonzero(depth > 1)
    piles = np.log(depth[deep])
    top = max(
        np.quantile(piles[:: len(deep) // 20_000 + 1], 0.999) if len(deep) else 0,
        np.log(_LEAST_DEPTH),
    )
    opacity = depth * faintest
    opacity[deep] = faintest + (_DARKEST - faintest) * np.minimum(
        piles / np.float32(top), 1
    )
    return opacity, sums[1:] / np.maximum(depth, np.float32(1e-6)) if len(
        sums
    ) > 1 else None


def _located(
    markers: Markers, canvas: Canvas
) -> Iterator[tuple[Array | slice, Array, Array]]:
    for start in range(0, markers.count, _CHUNK_POINTS):
        run = slice(start, start + _CHUNK_POINTS)
        seen, pixels, phases = canvas.locate(markers.centres(run))
        yield run if seen.all() else start + np.flatnonzero(seen), pixels, phases


def _amounts(markers: Markers, which: Array | slice, size: int) -> list[Array]:
    """
    What each marker adds: its count and, if they differ, its share of each colour.
    """
    count = (
        np.ones(size, np.float32) if markers.counts is None else markers.counts[which]
    )
    count, colours = count.astype(np.float32, copy=False), markers.colours
    if len(colours) == 1 or not markers.is_shaded:
        return [count]
    return [
        count,
        *(count * channel for channel in colours[which, :3].astype(np.float32).T),
    ]


def spread(markers: Markers, canvas: Canvas, as_light: bool = False) -> Array:
    """
    Markers of one size are summed at each half pixel, and each sum is then spread
    over the marker's shape. With `as_light`, the result is the log of the light
    that gets through them.
    """
    size = canvas.shape[0] * canvas.shape[1]
    totals = np.zeros(
        (len(_amounts(markers, slice(0), 0)), PHASES**2 * size), np.float32
    )
    for which, pixels, phases in _located(markers, canvas):
        cells = phases.astype(np.intp) * size + pixels
        for total, amount in zip(
            totals, _amounts(markers, which, len(cells)), strict=True
        ):
            np.add.at(total, cells, amount)
    sums = np.zeros((len(totals), size), np.float32)
    for phase, total in enumerate(np.split(totals, PHASES**2, axis=1)):
        marker = stamp(markers.path, markers.scales[0], markers.linewidths[0], phase)
        face, edge = markers.faces[0, 3], markers.edges[0, 3]
        if as_light:
            through = (1 - marker.face * face) * (1 - marker.edge * edge)
            shares = np.log(np.maximum(through, 1e-6)).astype(np.float32)
        else:
            shares = np.maximum(marker.face * bool(face), marker.edge * bool(edge))
        pixels = np.flatnonzero(total[0] > 0)
        occupied = total[:, pixels]
        for offset, share in zip(canvas.offsets(marker), shares, strict=True):
            places = pixels + offset
            for image, amount in zip(sums, occupied, strict=True):
                np.add.at(image, places, amount * share)
    return sums


def _splat(markers: Markers, canvas: Canvas) -> Array:
    """
    Markers of several sizes are stamped one by one. Where they pile up, a few stand
    for the rest.
    """
    height, width = canvas.shape
    runs, pixels, phases = zip(*_located(markers, canvas), strict=True)
    every = np.arange(markers.count)
    which, pixel, phase = (
        np.concatenate(p) for p in ([every[r] for r in runs], pixels, phases)
    )
    side = max(int(markers.scales[:: markers.count // 1000 + 1].mean()), 2)
    rows = pixel // width
    cells = rows // side * width + (pixel - rows * width) // side
    stands_for = np.maximum(np.bincount(cells) / _PILE, 1).astype(np.float32)[cells]
    kept = np.flatnonzero(
        np.random.default_rng(0).random(len(cells), np.float32) * stands_for < 1
    )
    which, pixel, stands_for = which[kept], pixel[kept], stands_for[kept]
    amounts = [amount * stands_for for amount in _amounts(markers, which, len(which))]
    sums = np.zeros((len(amounts), height * width), np.float32)
    if not len(which):
        return sums
    palette = Palette(markers, canvas, which)
    shares = np.maximum(palette.face * bool(markers.faces[0, 3]), palette.edge)
    kinds = palette.kinds + phase[kept]
    order = np.argsort(kinds, kind="stable")
    for alike in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1):
        start = palette.starts[kinds[alike[0]]]
        part = slice(start, start + palette.lengths[kinds[alike[0]]])
        places = (pixel[alike, None] + palette.offsets[part]).ravel()
        for image, amount in zip(sums, amounts, strict=True):
            np.add.at(image, places, (amount[alike, None] * shares[part]).ravel())
    return sums
