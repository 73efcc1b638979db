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
from .edges import rug_ticks, spans_height

#: Up to this many markers are traced by their outline, not just their centre
_OUTLINED = 3_000
_RING = np.exp(2j * np.pi * np.arange(12) / 12)
#: The cell of the grid of curves' directions, and the cells that count as near
_COARSE = 2
_AROUND = np.mgrid[-2:3, -2:3].reshape(2, -1).T
_PARALLEL = np.radians(30)
_MOST_CURVES = 12


class Obstacles:
    """
    Ink on a grid of one point to the cell, from the panel's lower left corner.
    Unlike other lines, "rules" keep their place when the vertical view grows.
    """

    def __init__(
        self, ax: Axes, size: Array, ignored: Collection[Artist | None]
    ) -> None:
        self.ax, self.size = ax, size
        #: The markers that are traced by their outline
        self.centres, self.radii = np.empty((0, 2)), np.empty(0)
        self.largest_radius = 0.0
        #: How far a rug reaches in from the left, bottom, right and top
        self.rugs = np.zeros(4)
        #: The corners of other layers' texts
        self.texts: list[Array] = []
        self._shape = tuple(np.ceil(np.maximum(size, 1)).astype(int))
        self._ink: dict[str, list[Array]] = {
            kind: [] for kind in ("points", "lines", "rules", "bands")
        }
        self._fills = np.empty((0, 4))
        self._untraced_radius = 0.0
        self._curves: list[Array] = []
        self._sums: dict[str, Array] = {}
        for line in ax.lines:
            if line.get_visible() and line not in ignored:
                path = self._in_points(line.get_xydata(), line.get_transform())
                self._add_paths("lines", [path])
                self._curves.append(path)
        for artist in ax.collections:
            if not artist.get_visible() or artist in ignored:
                continue
            if isinstance(artist, PathCollection):
                kind = "rules" if isinstance(artist, Rug) else "points"
                self._ink[kind].append(self._markers(artist))
            elif isinstance(artist, LineCollection | PolyCollection):
                transform: Any = (artist.get_transform() + self.to_points).frozen()
                paths = [
                    transform.transform(path.vertices) for path in artist.get_paths()
                ]
                kind = "lines" if isinstance(artist, LineCollection) else "bands"
                self._add_paths(kind, paths)

    @property
    def to_points(self) -> Any:
        """
        From pixels, wherever the layout has the panel now.
        """
        return self.ax.transAxes.inverted() + Affine2D().scale(*self.size)

    def add_text(self, pixels: Array) -> None:
        box = self.to_points.transform(pixels).round(6)
        self.texts.append(box)
        outline = np.column_stack([box[[0, 1, 1, 0, 0], 0], box[[0, 0, 1, 1, 0], 1]])
        self._add_paths("lines", [outline])

    def _in_points(self, places: Any, transform: Any) -> Array:
        # Rounding leaves no trace of the dpi, which could tip a tie.
        return (transform + self.to_points).transform(places).round(6)

    def _add_paths(self, kind: str, paths: list[Array]) -> None:
        if paths and all(len(path) == 2 for path in paths):
            shares = np.array(paths) / self.size
            ticks = rug_ticks(shares)
            lengths = (np.ptp(shares, axis=1) * self.size).max(axis=1)
            self.rugs = np.fmax(self.rugs, (ticks * lengths.round(6)).max(axis=1))
            is_rule = ticks.any(axis=0) | (np.ptp(shares[..., 1], axis=1) > 1 - 1e-6)
        else:
            is_rule = np.array([spans_height(path / self.size) for path in paths], bool)
        for name, chosen in (("rules", is_rule), (kind, ~is_rule)):
            places, _ = self._trace([paths[i] for i in np.flatnonzero(chosen)])
            self._ink[name].append(self._cells(places.round(6)))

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
        return total / (len(_RING) if kind == "points" and len(self.radii) else 1)

    def reach(self, kind: str, left: float, right: float, upward: bool) -> float | None:
        """
        The height of the highest or the lowest ink between two verticals.
        """
        margin = self._untraced_radius * (kind == "points")
        ends = np.array([np.floor(left - margin), np.ceil(right + margin)])
        first, last = self._summed(kind)[ends.astype(int).clip(0, self._shape[0])]
        rows = np.flatnonzero(np.diff(last - first))
        if not len(rows):
            return None
        return float(rows[-1] + 1 + margin if upward else rows[0] - margin)

    def markers_at(self, anchors: Array) -> tuple[Array, Array]:
        """
        The radius and the fill of the largest marker at each place, or zeros.
        """
        if not len(self.radii):
            return np.zeros(len(anchors)), np.zeros((len(anchors), 4))
        radii = self.radii * (abs(anchors[:, None] - self.centres) < 0.01).all(axis=2)
        return radii.max(axis=1), self._fills[radii.argmax(axis=1)]

    def runs_along_line(self, places: Array, runs: Array) -> Array:
        """
        Whether a curve passes near each place, in about the direction given.
        """
        # Doubled angles make opposite directions equal.
        shape = np.array(self._shape) // _COARSE + 1
        own = np.exp(2j * np.arctan2(runs[:, 1], runs[:, 0]))
        x, y = np.moveaxis((places // _COARSE).astype(int).clip(0, shape - 1), -1, 0)
        is_along = np.zeros(x.shape, bool)
        for curve in self._curves[:_MOST_CURVES]:
            traced, steps = self._trace([curve])
            inside = ((traced >= 0) & (traced < self.size)).all(axis=1)
            cells = (traced[inside] // _COARSE).astype(int)[:, None] + _AROUND
            headings = np.zeros(shape, complex)
            headings[tuple(cells.clip(0, shape - 1).T)] = np.exp(
                2j * np.arctan2(steps[inside, 1], steps[inside, 0])
            )
            is_along |= (headings[x, y] * own.conj()).real > np.cos(2 * _PARALLEL)
        return is_along

    def _markers(self, artist: Any) -> Array:
        offsets = np.ma.getdata(artist.get_offsets())
        centres = self._in_points(offsets, artist.get_offset_transform())
        if isinstance(artist, Rug):
            along = int(artist.side in "lr")
            self.rugs["lbrt".index(artist.side)] = artist.length * self.size[1 - along]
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
        if not (len(centres) and len(artist.get_sizes())):
            return self._cells(centres)
        widths, strokes = np.sqrt(artist.get_sizes()), artist.get_linewidth()
        largest = float(np.nanmax(widths, initial=0) + np.max(strokes)) / 2
        self.largest_radius = max(self.largest_radius, largest)
        if len(centres) > _OUTLINED:
            self._untraced_radius = max(self._untraced_radius, largest)
            return self._cells(centres)
        radii = (np.resize(widths, len(centres)) + np.resize(strokes, len(centres))) / 2
        self.centres = np.concatenate([self.centres, centres])
        self.radii = np.concatenate([self.radii, np.nan_to_num(radii)])
        fills = np.resize(artist.get_facecolor(), (len(centres), 4))
        self._fills = np.concatenate([self._fills, fills])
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

    def _trace(self, paths: list[Array]) -> tuple[Array, Array]:
        """
        Places along these polylines, about a point apart, and the run of each.
        """
        if not paths:
            return np.empty((0, 2)), np.empty((0, 2))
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
        return starts[owner] + runs[owner] * along[:, None], runs[owner]
