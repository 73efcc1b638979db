"""A panel's summaries and labels, which are placed once its size is known."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.text import Text

from .canvas import Array
from .cloud import Cloud
from .leaders import led_up_to
from .metrics import extent, is_set_by_tex, measuring, size_in_points
from .obstacles import Obstacles
from .placement import Requests, place_labels
from .shapes import Shapes, boxes
from .summary import Summary

#: In points
_DOT = 2.2
_SMALL_FONT = 6.0
#: Text of up to this many letters can stand in for a point that is not drawn
_CODE_LENGTH = 4
#: Formats differ by less than this share in the size that they give a panel
_SIZE_TOLERANCE = 0.04
#: Text over more markers than this cannot be read without a backing
_CLOUD = 8
_LUMINANCE = np.array([0.299, 0.587, 0.114])


@dataclass
class Label:
    text: Text
    #: The point that it names, in data coordinates
    anchor: Array
    #: 0 for the most important of its layer
    rank: int
    #: From the text to its point, in points
    max_distance: float
    #: Whether its point is too faint to find, or not drawn at all
    needs_dot: bool
    colour: Any
    #: The font size to try first, and the one for a panel that is too full
    fonts: tuple[float, float]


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
        #: By the zorder of their layer
        self.summaries: dict[float, Summary] = {}
        self.on_dropped: Callable[[int, int], None] | None = None
        self.leaders = LineCollection([], linewidths=0.4, capstyle="round")
        self._led: dict[Text, Array] = {}
        self.dots: Cloud | None = None
        #: The panel's size in points, as if no format rounded its text
        self.size: Array = np.zeros(2)
        self._obstacles: tuple[tuple[Any, ...], Obstacles] | None = None
        self._arranged_for: tuple[Any, ...] = ()
        self.set_in_layout(False)

    @classmethod
    def on(cls, ax: Axes) -> list[Annotations]:
        return [artist for artist in ax.artists if isinstance(artist, cls)]

    @classmethod
    def of(cls, ax: Axes) -> Annotations:
        if not cls.on(ax):
            ax.add_artist(cls(ax))
        return cls.on(ax)[0]

    @property
    def texts(self) -> list[Text]:
        stacked = [text for each in self.summaries.values() for text in each.fonts]
        return [label.text for label in self.labels] + stacked

    def add_label(
        self,
        string: str,
        anchor: Array,
        rank: int,
        max_distance: float,
        needs_dot: bool,
        may_shrink: bool,
        **style: Any,
    ) -> None:
        text = self._add_text(string, False, ha="center", va="center", **style)
        text.set_position(tuple(anchor))
        if not self.labels:
            self.leaders.set_zorder(text.get_zorder() - 0.1)
            self.ax.add_collection(self.leaders, autolim=False)
        if needs_dot and self.dots is None:
            self.dots = Cloud(
                "o",
                as_pixels=False,
                offsets=np.empty((0, 2)),
                offset_transform=self.ax.transData,
                sizes=[_DOT**2],
                linewidths=0,
                zorder=text.get_zorder(),
            )
            self.ax.add_collection(self.dots, autolim=False)
        font = float(text.get_fontsize())
        fonts = font, min(font, max(0.8 * font, _SMALL_FONT)) if may_shrink else font
        self.labels.append(
            Label(text, anchor, rank, max_distance, needs_dot, text.get_color(), fonts)
        )

    def add_summary(
        self, blocks: list[tuple[str, dict[str, Any]]], corner: str | None, parse: bool
    ) -> None:
        texts = [
            self._add_text(text, parse, va="top", transform=self.ax.transAxes, **style)
            for text, style in blocks
        ]
        self.summaries[texts[0].get_zorder()] = Summary(texts, corner)

    def _add_text(self, string: str, parse: bool, **style: Any) -> Text:
        text = Text(0, 0, string, parse_math=parse, usetex=False, **style)
        text.set_clip_on(False)
        text.set_in_layout(False)
        self.ax.add_artist(text)
        return text

    def present_size(self) -> Array:
        return np.round(np.divide(self.ax.bbox.size, self.ax.figure.dpi / 72), 2)

    def obstacles(self) -> Obstacles:
        geometry = (*self.size, *self.ax.viewLim.bounds)
        if self._obstacles is None or self._obstacles[0] != geometry:
            found = Obstacles(self.ax, self.size, ignored=[self.leaders, self.dots])
            ours = set(self.texts)
            for text in self.ax.texts:
                if text not in ours and text.get_visible() and text.get_text():
                    found.add_text(extent(text))
            self._obstacles = geometry, found
        return self._obstacles[1]

    def draw(self, renderer: Any) -> None:
        present, figure = self.present_size(), self.ax.figure
        if self.labels and min(present) > 0:
            if (abs(present - self.size) > _SIZE_TOLERANCE * present).any():
                self.size = present
            geometry = (*self.size, *self.ax.viewLim.bounds, is_set_by_tex(figure))
            if geometry != self._arranged_for:
                self._arranged_for = geometry
                with measuring(figure):
                    dropped, total = self._place_labels()
                if dropped and self.on_dropped:
                    self.on_dropped(dropped, total)
            self.leaders.set_segments(
                [led_up_to(*pair, renderer) for pair in self._led.items()]
            )
        self._obstacles = None  # it holds a number for each point

    def _place_labels(self) -> tuple[int, int]:
        """
        Returns how many found no room, and of how many in view.
        """
        obstacles = self.obstacles()
        labels = sorted(self.labels, key=lambda label: label.rank)
        to_points = self.ax.transData + obstacles.to_points
        anchors = to_points.transform([label.anchor for label in labels]).round(6)
        in_view: Any = ((anchors >= 0) & (anchors <= self.size)).all(axis=1)
        for label, is_in_view in zip(labels, in_view, strict=True):
            label.text.set_visible(bool(is_in_view))
            label.text.set_color(label.colour)
        labels, anchors = list(compress(labels, in_view)), anchors[in_view]
        self._led = {}
        if not labels:
            return 0, 0

        radii, fills = obstacles.markers_at(anchors)
        shapes, placed = self._search(labels, anchors, radii)
        to_data = to_points.inverted()
        is_centred = placed & (shapes.centre == anchors).all(axis=1)
        covered = obstacles.under("points", shapes.centre, shapes.half)
        for index, centre in enumerate(to_data.transform(shapes.centre)):
            text = labels[index].text
            text.set_visible(bool(placed[index]))
            text.set_position(tuple(centre))
            text.set_bbox(_backing(text) if covered[index] > _CLOUD else None)
            if is_centred[index] and radii[index]:
                text.set_color(self._legible(text.get_color(), fills[index]))
        led = np.flatnonzero(placed & np.isfinite(shapes.start[:, 0]))
        ends = [to_data.transform(tips[led]) for tips in (shapes.start, shapes.end)]
        texts = [labels[index].text for index in led]
        self._led = dict(zip(texts, np.stack(ends, axis=1), strict=True))
        self.leaders.set_color([labels[index].colour for index in led])
        if self.dots is not None:
            dotted = [k for k in compress(labels, ~is_centred) if k.needs_dot]
            self.dots.set_offsets(np.reshape([k.anchor for k in dotted], (-1, 2)))
            self.dots.set_facecolor([to_rgba(label.colour, 1) for label in dotted])
        return int((~placed).sum()), len(placed)

    def _search(
        self, labels: list[Label], anchors: Array, radii: Array
    ) -> tuple[Shapes, Array]:
        obstacles = self.obstacles()
        stacks = [s.box for s in self.summaries.values() if s.box is not None]
        taken = np.reshape(obstacles.texts + stacks, (-1, 2, 2))
        fixed = boxes(taken.mean(axis=1), np.ptp(taken, axis=1) / 2)
        for label in labels:
            label.text.set_fontsize(label.fonts[0])
        is_bare = (radii == 0) & (obstacles.under("points", anchors, np.ones(2)) == 0)
        requests = Requests(
            anchors,
            np.array([size_in_points(label.text) for label in labels]) / 2,
            np.maximum(radii, _DOT / 2),
            np.array([label.max_distance for label in labels]),
            is_bare & [len(k.text.get_text()) <= _CODE_LENGTH for k in labels],
        )
        shrinks = np.array([[label.fonts[1] / label.fonts[0]] for label in labels])
        is_last_try = bool((shrinks == 1).all())
        shapes, placed = place_labels(requests, fixed, obstacles, is_last_try)
        if is_last_try or placed.all():
            return shapes, placed
        for label in labels:
            label.text.set_fontsize(label.fonts[1])
        requests.halves = requests.halves * shrinks
        return place_labels(requests, fixed, obstacles, is_last_try=True)

    def _legible(self, colour: Any, fill: Array) -> Any:
        """
        The colour for text on a marker: its own, unless that would be lost.
        """
        ground = 1.0
        for layer in (to_rgba(self.ax.get_facecolor()), fill):
            ground += layer[3] * (_LUMINANCE @ layer[:3] - ground)
        if abs(_LUMINANCE @ to_rgb(colour) - ground) > 0.45:
            return colour
        return "white" if ground < 0.55 else "black"


def _backing(text: Text) -> dict[str, Any]:
    is_dark = _LUMINANCE @ to_rgb(text.get_color()) < 0.7
    return {"facecolor": "white" if is_dark else "black", "linewidth": 0, "pad": 0.4}
