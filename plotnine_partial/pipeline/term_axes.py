"""Give each panel of facet_term its own x scale and title."""

from __future__ import annotations

import re
from typing import Any

import pandas as pd
from mizani.breaks import breaks_date, breaks_extended
from plotnine import coord_flip, scale_x_continuous, scale_x_datetime
from plotnine import theme as make_theme
from plotnine.exceptions import PlotnineError
from plotnine.iapi import strip_label_details

from ..regression import values
from .scene import Scene
from .titles import DefaultTitle, literal, x_title


class Widened(float):
    """
    A panel spacing that has room for titles, and knows what it was before.
    """

    base: float


class TermAxes:
    """
    The terms are axis titles, unless one title was asked for or the axis is
    shared. Then they go in the strips, as in any other facet.
    """

    def __init__(self, facet: Any, scene: Scene, plot: Any) -> None:
        self.variable = facet.variable
        self.side = "y" if isinstance(plot.coordinates, coord_flip) else "x"
        self.templates = {view.partial.term: view.partial.axis for view in scene.views}
        self.names = {term: self._name(facet, scene, term) for term in scene.terms}
        self.titles = {t: x_title(scene, self.names[t], t) for t in scene.terms}
        self.has_own_titles = (
            facet.free[self.side]
            and isinstance(plot.labels.x, DefaultTitle)
            and getattr(plot.scales.x, "name", None) is None
            and not plot.theme.T.is_blank(f"axis_title_{self.side}")
        )
        in_strips = "Term | others" if scene.spec.kind == "added_variable" else ""
        # A blank title keeps the room for those of the outermost panels.
        self.shared_title = " " if self.has_own_titles else in_strips

    def _name(self, facet: Any, scene: Scene, term: str) -> str:
        """
        A labeller can rename the term as a whole, or the variables in it.
        """

        def labelled(text: str) -> str:
            details = strip_label_details({self.variable: text}, {"dimension": "cols"})
            return str(facet.labeller(details).text())

        if (whole := labelled(term)) != term:
            return whole
        variables = scene.source.design.variables
        return re.sub(
            r"\w+",
            lambda word: labelled(word[0]) if word[0] in variables else word[0],
            scene.readable(term),
        )

    def thin_ticks(self, scales: Any) -> None:
        """
        Small panels read better with fewer ticks, and ticks are most of their cost.
        """
        for scale in scales:
            is_plain = scale.breaks is True and scale.labels is True
            if is_plain and getattr(scale, "is_linear_scale", False):
                scale.breaks = _few_breaks
                if scale.minor_breaks is True:
                    scale.minor_breaks = False

    def adapt_scales(self, scales: Any, layout: pd.DataFrame) -> None:
        for number, term in zip(layout["SCALE_X"], layout[self.variable], strict=True):
            given, template = scales[number - 1], self.templates.get(term)
            if template is None or template.dtype.kind not in "OM":
                continue
            if len(scales) < len(layout) and len(self.templates) > 1:
                raise PlotnineError(
                    f"`{term}` is not a number, so it cannot share an x scale with "
                    "other terms. Use facet_term(scales='free')."
                )
            scales[number - 1] = _own_scale(template, given.name)

    def draw_titles(self, axs: list[Any], layout: pd.DataFrame, theme: Any) -> None:
        if not self.has_own_titles:
            return
        element = f"axis_title_{self.side}"
        style = {
            name: value
            for name in ("size", "color", "family", "weight", "style")
            if (value := theme.getp((element, name))) is not None
        }
        size = style.get("size", 11)
        for ax, term in zip(axs, layout[self.variable], strict=True):
            getattr(ax, f"set_{self.side}label")(
                self.titles[term], labelpad=0.3 * size, **style
            )
        # plotnine's layout takes no notice of an Axes' own label.
        spacing = "panel_spacing_y" if self.side == "x" else "panel_spacing_x"
        base = theme.getp(spacing)
        base = getattr(base, "base", base)
        lines = 0.8 + 1.1 * max(title.count("\n") + 1 for title in self.titles.values())
        widened = Widened(base + lines * size / 72 / theme.getp("figure_size")[0])
        widened.base = base
        theme += make_theme(**{spacing: widened})


def _few_breaks(limits: tuple[float, float]) -> Any:
    few = breaks_extended(4)(limits)
    is_readable = ((few >= limits[0]) & (few <= limits[1])).sum() >= 3
    return few if is_readable else breaks_extended(5)(limits)


def _own_scale(template: pd.Series, name: str | None) -> Any:
    if not values.is_factor(template):
        few_breaks: Any = breaks_date(3)
        return scale_x_datetime(name=name, breaks=few_breaks, minor_breaks=False)
    levels = template.cat.categories
    return scale_x_continuous(
        name=name,
        breaks=list(range(1, len(levels) + 1)),
        labels=[literal(level) for level in levels],
        minor_breaks=False,
        limits=(0.4, len(levels) + 0.6),
        expand=(0, 0),
    )
