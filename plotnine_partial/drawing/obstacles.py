"""What is already drawn in a panel, for text to keep off."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.transforms import Affine2D

from .canvas import Array
from .cloud import Rug

#: Up to this many markers are traced by their outline, not just their centre
_OUTLINED = 3_000
_RING = np.exp(2j * np.pi * np.arange(12) / 12)


class Obstacles:
    """
    Ink on a grid of one point to the cell, from the panel's lower left corner.
    """

    def __init__(self, ax: Axes, per_point: float, ignored: Collection[Artist]) -> None:
        self.to_points = (
            Affine2D().translate(-ax.bbox.x0, -ax.bbox.y0).scale(1 / per_point)
        )
        self.size: Array = np.divide(ax.bbox.size, per_point)
        self._shape = tuple(np.ceil(np.maximum(self.size, 1)).astype(int))
        ink: dict[str, list[Array]] = {
            kind: [] for kind in ("points", "lines", "bands")
        }
        self._discs: list[tuple[Array, Array]] = []
        for line in ax.lines:
            if line.get_visible() and line not in ignored:
                vertices = (line.get_transform() + self.to_points).transform(
                    line.get_xydata()
                )
                ink["lines"].append(self._cells(self._trace([vertices])))
        for artist in ax.collections:
            if not artist.get_visible() or artist in ignored:
                continue
            if isinstance(artist, PathCollection):
                kind = "lines" if isinstance(artist, Rug) else "points"
                ink[kind].append(self._markers(artist))
            elif isinstance(artist, LineCollection | PolyCollection):
                transform = artist.get_transform() + self.to_points
                paths = [
                    transform.transform(path.vertices) for path in artist.get_paths()
                ]
                kind = "lines" if isinstance(artist, LineCollection) else "bands"
                ink[kind].append(self._cells(self._trace(paths)))
        self._ink = ink
        self._sums: dict[str, Array] = {}

    def _summed(self, kind: str) -> Array:
        if kind not in self._sums:
            sums = np.zeros(np.add(self._shape, 1), np.int32)
            for cells in self._ink[kind]:
                if kind == "points":
                    np.add.at(sums.reshape(-1), cells, np.int32(1))
                else:
                    sums.flat[cells] = 1
            self._sums[kind] = sums.cumsum(1, out=sums).cumsum(0, out=sums)
        return self._sums[kind]

    def under(self, kind: str, centres: Array, halves: Array) -> Array:
        """
        How much of one kind of ink lies in each box: markers, or length of line.
        """
        low = np.rint(centres - halves).astype(int).clip(0, self._shape)
        high = np.rint(centres + halves).astype(int).clip(0, self._shape)
        (x0, y0), (x1, y1), sums = (
            np.moveaxis(low, -1, 0),
            np.moveaxis(high, -1, 0),
            self._summed(kind),
        )
        total = sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0]
        return total / (len(_RING) if kind == "points" and self._discs else 1)

    def radii_at(self, anchors: Array) -> Array:
        """
        The radius of the marker that is drawn at each place.
        """
        radii = np.full(len(anchors), 1.0)
        for centres, sizes in self._discs:
            is_there = (abs(anchors[:, None] - centres) < 0.01).all(axis=2)
            radii = np.maximum(radii, (is_there * sizes).max(axis=1, initial=0))
        return radii

    def _markers(self, artist: Any) -> Array:
        offsets = np.ma.getdata(artist.get_offsets())
        centres = (artist.get_offset_transform() + self.to_points).transform(offsets)
        if isinstance(artist, Rug):
            along = int(artist.side in "lr")
            depth = np.arange(artist.length * self.size[1 - along] + 1)
            depth = depth if artist.side in "bl" else self.size[1 - along] - depth
            places = np.flatnonzero(
                np.bincount(
                    np.nan_to_num(centres[:, along])
                    .clip(0, self.size[along])
                    .astype(int)
                )
            )
            ticks = np.stack(np.meshgrid(places, depth), axis=-1).reshape(-1, 2)
            return self._cells(ticks[:, ::-1] if along else ticks)
        if len(centres) > _OUTLINED or not len(artist.get_sizes()):
            return self._cells(centres)
        radii = np.resize(np.sqrt(artist.get_sizes()), len(centres)) / 2
        radii += np.resize(artist.get_linewidth(), len(centres)) / 2
        self._discs.append((centres, radii))
        ring = (centres @ [1, 1j])[:, None] + radii[:, None] * _RING
        return self._cells(np.column_stack([ring.real.ravel(), ring.imag.ravel()]))

    def _cells(self, places: Array) -> Array:
        x, y = places.T
        inside = (x >= 0) & (x < self._shape[0]) & (y >= 0) & (y < self._shape[1])
        # The table of sums starts with a row and a column of zeros.
        return (
            (x[inside].astype(np.intp) + 1) * (self._shape[1] + 1)
            + y[inside].astype(np.intp)
            + 1
        )

    def _trace(self, paths: list[Array]) -> Array:
        """
        Places along these polylines, about a point apart.
        """
        if not paths:
            return np.empty((0, 2))
        starts = np.concatenate([path[:-1] for path in paths])
        runs = np.concatenate([path[1:] for path in paths]) - starts
        lengths = np.hypot(*runs.T)
        steps = (
            np.where(np.isfinite(lengths), lengths + 1, 0)
            .clip(max=4 * self.size.sum())
            .astype(int)
        )
        owner = np.repeat(np.arange(len(steps)), steps)
        along = (np.arange(len(owner)) - (steps.cumsum() - steps)[owner]) / steps[owner]
        return starts[owner] + runs[owner] * along[:, None]
