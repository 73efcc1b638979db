"""Give each panel of our facets its own axis title and scale."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from mizani.breaks import breaks_date, breaks_extended
from plotnine import coord_flip, scale_x_continuous, scale_x_datetime
from plotnine import theme as make_theme
from plotnine.exceptions import PlotnineError
from plotnine.iapi import strip_label_details

from ..data import values
from ..data.names import Naming, columns_in_coefficient
from ..figure.plan import Plan
from ..figure.portion import Portion
from ..figure.titles import DefaultTitle, axis_title, literal, naming
from .ink import font_size
from .plotnine_015 import themed_texts


class Widened(float):
    """
    A panel spacing that has room for titles, and knows what it was before.
    """

    base: float


class PanelAxes:
    """
    The subjects are axis titles, unless one title was asked for or the axis is
    shared. Then they go in the strips, as in any other facet.
    """

    def __init__(
        self, plan: Plan, portions: Sequence[Portion], plot: Any, has_rows: bool
    ) -> None:
        facet, subjects = plot.facet, plan.faceting.subjects
        self.variable = facet.variable
        self.sides = dict(
            zip(
                "xy",
                "yx" if isinstance(plot.coordinates, coord_flip) else "xy",
                strict=True,
            )
        )
        examples = {portion.subject: portion for portion in portions}
        self.templates = {
            name: portion.partial.axis
            for name, portion in examples.items()
            if plan.has_mixed_x
        }
        name, shown = _labelled_naming(plan, facet)
        self.names = {subject: shown(name(subject)) for subject in plan.subjects}
        self.titles = {
            axis: {
                n: shown(axis_title(plan, p, axis, name, has_rows))
                for n, p in examples.items()
            }
            for axis in subjects.OWN_AXES
            if facet.free[self.sides[axis]]
            and isinstance(getattr(plot.labels, axis), DefaultTitle)
            and getattr(getattr(plot.scales, axis), "name", None) is None
            and not plot.theme.T.is_blank(f"axis_title_{self.sides[axis]}")
        }
        self.name = naming(plan)
        self.replaces_strips = bool(self.titles) and not subjects.IS_SEQUENCE
        kind = plan.request.kind
        # A blank title keeps the room for those of the outermost panels.
        self.shared_titles = {
            axis: " " if axis in self.titles else kind.ANY_TITLE.get(axis, "")
            for axis in subjects.OWN_AXES
        }

    def adapt_scales(self, axis: str, scales: Any, layout: pd.DataFrame) -> None:
        """
        Small panels read better with fewer ticks, and ticks are most of their cost.
        """
        for scale in scales:
            is_plain = scale.breaks is True and scale.labels is True
            if is_plain and getattr(scale, "is_linear_scale", False):
                scale.breaks = _few_breaks
                if scale.minor_breaks is True:
                    scale.minor_breaks = False
        if axis == "x":
            self._give_own_scales(scales, layout)

    def _give_own_scales(self, scales: Any, layout: pd.DataFrame) -> None:
        for number, term in zip(layout["SCALE_X"], layout[self.variable], strict=True):
            given, template = scales[number - 1], self.templates.get(term)
            if template is None or template.dtype.kind not in "OM":
                continue
            if len(scales) < len(layout) and len(self.templates) > 1:
                raise PlotnineError(
                    f"`{term}` is not a number, so it cannot share an x scale with "
                    "other terms. Use facet_term(scales='free')."
                )
            scales[number - 1] = _own_scale(template, given.name, self.name)

    def draw_titles(self, axs: list[Any], layout: pd.DataFrame, theme: Any) -> None:
        for axis, titles in self.titles.items():
            side = self.sides[axis]
            element = f"axis_title_{side}"
            style = {
                name: value
                for name in ("color", "family", "weight", "style")
                if (value := theme.getp((element, name))) is not None
            }
            size = font_size(theme, element)
            for ax, subject in zip(axs, layout[self.variable], strict=True):
                getattr(ax, f"set_{side}label")(
                    titles[subject], labelpad=0.3 * size, size=size, **style
                )
        self.make_room(axs, theme)

    def make_room(self, axs: list[Any], theme: Any) -> None:
        """
        plotnine's layout takes no notice of an Axes' own label.
        """
        for side in (self.sides[axis] for axis in self.titles):
            labels = [getattr(ax, f"{side}axis").label for ax in axs]
            lines = max(label.get_text().count("\n") + 1 for label in labels)
            spacing = "panel_spacing_y" if side == "x" else "panel_spacing_x"
            base = theme.getp(spacing)
            base = getattr(base, "base", base)
            room = (0.7 + 1.2 * lines) * labels[0].get_fontsize() / 72
            widened = Widened(base + room / theme.getp("figure_size")[0])
            widened.base = base
            theme += make_theme(**{spacing: widened})
            for blank in themed_texts(theme, f"axis_title_{side}") if lines > 1 else ():
                blank.set(text="\n".join(" " * lines), linespacing=1.5)


def _labelled_naming(plan: Plan, facet: Any) -> tuple[Naming, Callable[[str], str]]:
    """
    A labeller can rename a subject as a whole, or the variables in it. What it writes
    may be mathtext, so the function that is returned leaves that as it is.
    """

    def labelled(text: str) -> str:
        details = strip_label_details({facet.variable: text}, {"dimension": "cols"})
        return str(facet.labeller(details).text())

    sources = (
        n
        for subject in plan.subjects
        for n in columns_in_coefficient(subject, plan.table)
    )
    given = {n: text for n in (*plan.subjects, *sources) if (text := labelled(n)) != n}

    def shown(title: str) -> str:
        title = literal(title)
        for text in given.values():
            title = title.replace(literal(text), text)
        return title

    return Naming(plan.table, {**plan.request.dictionary, **given}), shown


def _few_breaks(limits: tuple[float, float]) -> Any:
    few = breaks_extended(4)(limits)
    is_readable = ((few >= limits[0]) & (few <= limits[1])).sum() >= 3
    return few if is_readable else breaks_extended(5)(limits)


def _own_scale(template: pd.Series, name: str | None, naming: Naming) -> Any:
    if not values.is_factor(template):
        few_breaks: Any = breaks_date(3)
        return scale_x_datetime(name=name, breaks=few_breaks, minor_breaks=False)
    levels = template.cat.categories
    return scale_x_continuous(
        name=name,
        breaks=list(range(1, len(levels) + 1)),
        labels=[literal(naming.level(str(level))) for level in levels],
        minor_breaks=False,
        limits=(0.4, len(levels) + 0.6),
        expand=(0, 0),
    )
