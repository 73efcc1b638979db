"""Place a panel's summaries and labels once the figure has its final size."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Text

from .canvas import Array
from .corners import emptiest_corner
from .obstacles import Obstacles
from .placement import place_labels
from .shapes import boxes

#: The clear space around a label's text, in points
_PADDING = np.array([1.6, 0.2])


@dataclass
class Label:
    text: Text
    #: The point that it names, in data coordinates
    anchor: Array
    #: 0 for the most important of its layer
    rank: int


@dataclass
class Summary:
    #: A stack of texts, with their intended font sizes
    sizes: dict[Text, float]
    corner: str | None


class Annotations(Artist):
    """
    The layout engine runs after the geoms, so text can be placed only at draw
    time. This artist is drawn first, and moves the panel's ordinary Text artists.
    """

    zorder = -np.inf

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.labels: list[Label] = []
        self.summaries: list[Summary] = []
        self.on_dropped: Callable[[int, int], None] | None = None
        self.leaders = LineCollection([], linewidths=0.4, capstyle="round")
        self._arranged_for: tuple[Any, ...] = ()
        self.set_in_layout(False)

    @classmethod
    def of(cls, ax: Axes) -> Annotations:
        for artist in ax.artists:
            if isinstance(artist, cls):
                return artist
        annotations = cls(ax)
        ax.add_artist(annotations)
        return annotations

    @property
    def texts(self) -> list[Text]:
        stacked = [text for summary in self.summaries for text in summary.sizes]
        return [label.text for label in self.labels] + stacked

    def add_label(self, string: str, anchor: Array, rank: int, **style: Any) -> None:
        text = self._add_text(string, ha="center", va="center", **style)
        text.set_position(tuple(anchor))
        if not self.labels:
            self.leaders.set_zorder(text.get_zorder() - 0.1)
            self.ax.add_collection(self.leaders, autolim=False)
        self.labels.append(Label(text, anchor, rank))

    def add_summary(
        self, blocks: list[tuple[str, dict[str, Any]]], corner: str | None
    ) -> None:
        texts = [
            self._add_text(string, va="top", transform=self.ax.transAxes, **style)
            for string, style in blocks
        ]
        sizes = {text: float(text.get_fontsize()) for text in texts}
        self.summaries.append(Summary(sizes, corner))

    def _add_text(self, string: str, **style: Any) -> Text:
        return self.ax.text(
            0, 0, string, parse_math=False, usetex=False, in_layout=False, **style
        )

    def draw(self, renderer: Any) -> None:
        ax, per_point = self.ax, renderer.points_to_pixels(1)
        geometry = (*np.round(ax.bbox.size, 6), *ax.viewLim.bounds, per_point)
        geometry += (type(ax.figure.canvas),)  # TeX's letters have other widths
        if geometry == self._arranged_for or min(ax.bbox.size) <= 0:
            return
        self._arranged_for = geometry
        obstacles = Obstacles(ax, per_point, ignored=[self.leaders])

        def measure(text: Text) -> Array:
            text.set_visible(True)
            return obstacles.to_points.transform(
                text.get_window_extent(renderer).get_points()
            )

        ours = set(self.texts)
        taken = [
            measure(text)
            for text in ax.texts
            if text not in ours and text.get_visible()
        ]
        for summary in self.summaries:
            taken.append(self._place_summary(summary, obstacles, measure, taken))
        if self.labels:
            self._place_labels(obstacles, measure, np.reshape(taken, (-1, 2, 2)))

    def _place_summary(
        self,
        summary: Summary,
        obstacles: Obstacles,
        measure: Callable[[Text], Array],
        taken: list[Array],
    ) -> Array:
        def sizes(shrink: float) -> tuple[Array, Array]:
            for text, size in summary.sizes.items():
                text.set_fontsize(size * shrink)
            parts = np.array([np.ptp(measure(text), axis=0) for text in summary.sizes])
            heights = parts[:, 1] + 3 * shrink
            return heights, np.array([parts[:, 0].max(), heights.sum()]) / 2

        largest = min((0.42 * obstacles.size / sizes(1)[1]).min(), 1)
        anchors = self._anchors(self.labels, obstacles)
        for shrink in (1, 0.85, 0.7):
            heights, half = sizes(largest * shrink)
            centre, align, is_clear = emptiest_corner(
                half, obstacles, anchors, taken, summary.corner
            )
            if is_clear:
                break
        x, top = centre + half * (2 * align - 1, 1) - (0, 1.5)
        for text, height in zip(summary.sizes, heights, strict=True):
            text.set_position(tuple((x, top) / obstacles.size))
            text.set(ha=("left", "center", "right")[int(2 * align)])
            top -= height
        return np.array([centre - half, centre + half])

    def _anchors(self, labels: list[Label], obstacles: Obstacles) -> Array:
        anchors = np.reshape([label.anchor for label in labels], (-1, 2))
        return (self.ax.transData + obstacles.to_points).transform(anchors)

    def _place_labels(
        self, obstacles: Obstacles, measure: Callable[[Text], Array], taken: Array
    ) -> None:
        to_points = self.ax.transData + obstacles.to_points
        labels = sorted(self.labels, key=lambda label: label.rank)
        anchors = self._anchors(labels, obstacles)
        in_view = ((anchors >= -1e-6) & (anchors <= obstacles.size + 1e-6)).all(axis=1)
        halves = np.array(
            [np.ptp(measure(label.text), axis=0) / 2 + _PADDING for label in labels]
        )
        for label in labels:
            label.text.set_visible(False)
        self.leaders.set_segments([])
        if not in_view.any():
            return
        texts = [labels[index].text for index in np.flatnonzero(in_view)]
        fixed = boxes(taken.mean(axis=1), np.ptp(taken, axis=1) / 2)
        shapes, placed = place_labels(
            anchors[in_view], halves[in_view], fixed, obstacles
        )
        to_data = to_points.inverted()
        for text, centre, is_placed in zip(
            texts, to_data.transform(shapes.centre), placed, strict=True
        ):
            text.set_visible(bool(is_placed))
            text.set_position(tuple(centre))
        led = np.flatnonzero(placed & np.isfinite(shapes.start[:, 0]))
        ends = [to_data.transform(tips[led]) for tips in (shapes.start, shapes.end)]
        self.leaders.set_segments(list(np.stack(ends, axis=1)))
        self.leaders.set_color([texts[index].get_color() for index in led])
        if not placed.all() and self.on_dropped:
            self.on_dropped(int((~placed).sum()), len(placed))
