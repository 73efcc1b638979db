"""What our facets have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
from plotnine.facets.strips import Strips, strip

from ..data.names import PLAIN
from ..figure.subjects import Subjects
from ..figure.titles import literal
from .layers import install
from .roles import model_facet

if TYPE_CHECKING:
    from plotnine import ggplot


class partial_facet(model_facet):
    def __init__(
        self,
        subjects: Subjects,
        variable: str,
        by: str | Sequence[str] | None,
        **kwargs: Any,
    ) -> None:
        self.subjects, self.by = (
            subjects,
            [by] if isinstance(by, str) else list(by or []),
        )
        self.variable = variable if variable not in self.by else f"model {variable}"
        super().__init__([*self.by, self.variable], **kwargs)

    def __radd__(self, other: ggplot) -> ggplot:
        return super().__radd__(install(other))

    def compute_layout(self, data: list[pd.DataFrame], *scales: Any) -> pd.DataFrame:
        given = self._nrow, self._ncol
        count = len(self.cells[self.variable].cat.categories)
        if (
            given == (None, None)
            and (self.by or self.subjects.IS_SEQUENCE)
            and count <= 6
        ):
            self._ncol = count if count > 1 else None  # a row for each group
        try:
            return super().compute_layout([self.cells], *scales)
        finally:
            self._nrow, self._ncol = given

    def map(self, data: pd.DataFrame, layout: pd.DataFrame) -> pd.DataFrame:
        name = self.variable
        if name not in data or data[name].isin(layout[name]).any():
            return super().map(data, layout)
        # The user's own column of that name has nothing to do with the panels.
        mapped = super().map(data.rename(columns={name: f" {name}"}), layout)
        return mapped.rename(columns={f" {name}": name})

    def init_scales(
        self, layout: pd.DataFrame, x_scale: Any = None, y_scale: Any = None
    ) -> Any:
        scales = super().init_scales(layout, x_scale, y_scale)
        for axis, given in (("x", x_scale), ("y", y_scale)):
            if self.panel_axes and given is not None:
                self.panel_axes.adapt_scales(axis, getattr(scales, axis), layout)
        return scales

    def setup(self, plot: ggplot) -> Any:
        result = super().setup(plot)
        if self.panel_axes:
            self.panel_axes.draw_titles(self.axs, self.layout.layout, plot.theme)
        return result

    def make_strips(self, layout_info: Any, ax: Any) -> Strips:
        is_titled = self.panel_axes and self.panel_axes.replaces_strips
        names = self.by if is_titled else self.vars
        if not names:
            return Strips([])
        label = strip(names, layout_info, self, ax, "top")
        texts = label.label_info.variables
        for name in texts.keys() & set(names):
            value = str(layout_info.variables[name])
            if texts[name] == value:  # what a labeller writes is left as it is
                texts[name] = self._strip_text(name, layout_info.variables[name])
        return Strips([label])

    def _strip_text(self, name: str, value: Any) -> str:
        if self.panel_axes and name == self.variable:
            return self.panel_axes.names[value]
        named = self.panel_axes.name if self.panel_axes else PLAIN
        level = named.level(str(value))
        return literal(
            level if isinstance(value, str) else f"{named.level(name)} = {level}"
        )
