"""Escape a plot's names and numbers when TeX is to set them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from .. import drawing
from ..figure.titles import DefaultTitle, literal
from .plotnine_015 import themed_texts


class TexTexts:
    """
    What the user wrote for display, as in labs(), keeps plotnine's rules.
    """

    def __init__(self, plot: Any) -> None:
        self.plot, self.axs = plot, list(plot.layout.axs)
        #: For each text or tick formatter, what it held and what we gave it
        self._changed: dict[Any, tuple[Any, Any]] = {}

    def suit_format(self) -> None:
        from matplotlib.ticker import FixedFormatter

        is_pgf = type(self.axs[0].figure.canvas).__name__ == "FigureCanvasPgf"
        for ax in self.axs:
            for artist in ax.artists if is_pgf else ():
                for text in (
                    artist.texts
                    if isinstance(artist, drawing.annotations.Annotations)
                    else ()
                ):
                    tex, has_math = drawing.tex, text.get_parse_math()
                    escape = tex.escape_around_math if has_math else tex.escape
                    self._change(text, escape(text.get_text()))
            for axis in (ax.xaxis, ax.yaxis):
                ticks = axis.get_major_formatter()
                is_tex = is_pgf or axis.majorTicks[0].label1.get_usetex()
                if is_tex and isinstance(ticks, FixedFormatter):
                    self._change(ticks, [self._escaped(str(s)) for s in ticks.seq])
        for text in self._names():
            if is_pgf or text.get_usetex():
                self._change(text, self._escaped(text.get_text()))

    def _names(self) -> Iterator[Any]:
        from matplotlib.text import Text

        theme = self.plot.theme
        titles = [t for axis in "xy" for t in themed_texts(theme, f"axis_title_{axis}")]
        defaults = self._default_titles()
        given = self._given()
        yield from (
            t
            for t in titles
            if t and (t.get_text() in defaults or t.get_text() not in given)
        )
        yield from (axis.label for ax in self.axs for axis in (ax.xaxis, ax.yaxis))
        yield from (t for a in "xy" for t in themed_texts(theme, f"strip_text_{a}"))
        for box in legend_boxes(self.plot):
            for text in box.findobj(Text):
                if text.get_text() in defaults or text.get_text() not in self._given():
                    yield text

    def _default_titles(self) -> set[str]:
        plot = self.plot
        ours = {
            t for t in (plot.labels.x, plot.labels.y) if isinstance(t, DefaultTitle)
        }
        mappings = [plot.mapping, *(layer.mapping for layer in plot.layers)]
        return ours | {v for m in mappings for v in m.values() if isinstance(v, str)}

    def _given(self) -> list[Any]:
        return [*vars(self.plot.labels).values(), *(s.name for s in self.plot.scales)]

    def _escaped(self, string: str) -> str:
        from matplotlib.cbook import is_math_text

        plain = string.replace(r"\$", "$")
        is_markup = is_math_text(string) or (
            re.search(r"\\(?!\$)", string)
            and not any("\\" in name and name in string for name in self._data_names())
        )
        if is_markup:  # a labeller's name for a term can end in our "| others"
            return re.sub(
                r" \| (?=[^$]*$)", lambda bar: drawing.tex.escape(bar[0]), string
            )
        return drawing.tex.escape(plain)

    def _data_names(self) -> Iterator[str]:
        """
        In these, unlike in the labels that a user writes, a backslash is no command.
        """
        layout = self.plot.layout
        yield from self._default_titles()
        yield from map(literal, layout.layout.to_numpy().ravel())
        for scale in (*self.plot.scales, *layout.panel_scales_x):
            if not scale.is_empty():
                yield from map(str, scale.final_limits)

    def _change(self, holder: Any, content: Any) -> None:
        if holder not in self._changed:
            self._changed[holder] = _content(holder), content
            _put(holder, content)

    def restore(self) -> None:
        for holder, (before, ours) in self._changed.items():
            if _content(holder) == ours:  # or the user has edited it since
                _put(holder, before)
        self._changed.clear()


def legend_boxes(plot: Any) -> list[Any]:
    legends = plot.theme.targets.legends
    return list(legends.boxes) if legends else []


def _content(holder: Any) -> Any:
    return holder.get_text() if hasattr(holder, "get_text") else holder.seq


def _put(holder: Any, content: Any) -> None:
    if hasattr(holder, "get_text"):
        holder.set_text(content)
    else:
        holder.seq = content
        holder.axis.get_majorticklabels()  # plotnine measures them without an update
