"""Fit our titles, strips and level names to the panels, once their size is known."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from .. import drawing
from ..figure.titles import DefaultTitle
from .plotnine_015 import themed_texts
from .roles import model_facet

_MOST_LINES = 3
#: In font sizes: more than a letter's width, to tell cheaply that a text will fit
_LETTER = 0.62
_PASSES = 4


class TextFitter:
    """
    What the user wrote for display, as in labs(), is left as it is.
    """

    def __init__(self, plot: Any, factor_panels: Collection[int]) -> None:
        self.plot, self.axs = plot, list(plot.layout.axs)
        self.factor_axs = [self.axs[panel - 1] for panel in factor_panels]
        self._written: dict[Any, Any] = {}
        self._fitted_for: Any = None

    def passes(self) -> int:
        """
        How often to lay out and fit: wrapping along one axis takes room from the other.
        """
        figure = self.axs[0].figure
        size = tuple(figure.get_size_inches())
        if size == self._fitted_for or figure.get_layout_engine() is None:
            return 0
        self._fitted_for = size
        # Before the layout the panels fill their plot, so they have yet to shrink.
        names = ((self._original(text), text, room) for text, room in self._names())
        ticks = (
            (label, ax.get_xticklabels()[0], self._pitch(ax))
            for ax in self.factor_axs
            for label in self._levels(ax)
        )
        is_tight = any(
            len(string) * text.get_fontsize() * _LETTER > 0.7 * room
            for string, text, room in (*names, *ticks)
        )
        return _PASSES * is_tight

    def fit(self) -> bool:
        """
        Returns whether anything changed.
        """
        changed = False
        for text, room in self._names():
            font = text.get_fontproperties()
            new = drawing.wrapping.wrapped(
                self._original(text), font, room, _MOST_LINES
            )
            changed |= new != text.get_text()
            text.set_text(new)
        for ax in self.factor_axs:
            changed |= self._fit_levels(ax)
        if changed and (panel_axes := getattr(self.plot.facet, "panel_axes", None)):
            panel_axes.make_room(self.axs, self.plot.theme)
        return changed

    def _original(self, text: Any) -> str:
        return self._written.setdefault(text, text.get_text())

    def _names(self) -> Iterator[tuple[Any, float]]:
        """
        Each text, and the room that it has.
        """
        plot, figure = self.plot, self.axs[0].figure
        points = 72 / figure.dpi
        corners = np.array([ax.bbox.get_points() for ax in self.axs]) * points
        low, high = corners[:, 0].min(axis=0), corners[:, 1].max(axis=0)
        margin = np.minimum(low, figure.bbox.size * points - high).clip(
            0, 0.05 * (high - low)
        )
        labels = plot.coordinates.labels(plot.labels)
        for index, side in enumerate("xy"):
            title = next(iter(themed_texts(plot.theme, f"axis_title_{side}")), None)
            is_ours = isinstance(getattr(labels, side), DefaultTitle)
            if (
                title
                and is_ours
                and self._original(title) == getattr(labels, side) != " "
            ):
                yield title, (high - low + 2 * margin)[index]
            for ax, box in zip(self.axs, corners, strict=True):
                if (label := getattr(ax, f"{side}axis").label).get_text():
                    yield label, (box[1] - box[0])[index]
        for strip in (
            themed_texts(plot.theme, "strip_text_x")
            if isinstance(plot.facet, model_facet)
            else ()
        ):
            yield strip, (corners[0, 1, 0] - corners[0, 0, 0]) - 4

    def _levels(self, ax: Any) -> list[str]:
        formatter = ax.xaxis.get_major_formatter()
        if not ax.get_xticklabels() or not hasattr(formatter, "seq"):
            return []
        return self._written.setdefault(formatter, list(map(str, formatter.seq)))

    def _pitch(self, ax: Any) -> float:
        return ax.bbox.width * 72 / ax.figure.dpi / np.ptp(ax.get_xlim())

    def _fit_levels(self, ax: Any) -> bool:
        """
        Wrap the names or, if a word is too long for that, turn them.
        """
        if not (levels := self._levels(ax)) or self.plot.theme.getp(
            ("axis_text_x", "rotation")
        ):
            return False
        wrapping, texts = drawing.wrapping, ax.get_xticklabels()
        font, pitch = texts[0].get_fontproperties(), self._pitch(ax)
        room, size = pitch - 0.4 * font.get_size(), font.get_size()
        new = [
            "\n".join(wrapping.lines(level, font, room, _MOST_LINES))
            for level in levels
        ]
        widths = np.array([wrapping.width(text, font) for text in new])
        is_turned = bool(
            (widths[1:] + widths[:-1] > 2 * room).any() or widths.max() > 1.5 * pitch
        )
        if is_turned:
            length = self._written.setdefault(
                ax, 0.4 * ax.bbox.height * 72 / ax.figure.dpi
            )
            lines, stride = (
                max(int(pitch / (1.3 * size)), 1),
                int(np.ceil(1.1 * size / pitch)),
            )
            new = [
                ""
                if index % stride
                else wrapping.wrapped(level, font, length, min(lines, 2))
                for index, level in enumerate(levels)
            ]
        formatter = ax.xaxis.get_major_formatter()
        changed = (
            new != list(formatter.seq) or bool(texts[0].get_rotation()) != is_turned
        )
        formatter.seq = new
        for text in ax.get_xticklabels():
            text.set(
                rotation=90 * is_turned,
                multialignment="right" if is_turned else "center",
            )
        return changed
