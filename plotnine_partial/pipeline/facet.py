"""What facet_term and facet_controls have in common."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
from plotnine import facet_wrap
from plotnine.facets.strips import Strips, strip

from .layers import install
from .titles import literal

if TYPE_CHECKING:
    from plotnine import ggplot

    from .scene import Scene
    from .term_axes import TermAxes


class partial_facet(facet_wrap):
    """
    A facet whose panels come from the model, not from a column.
    """

    terms: Sequence[str] | None = None
    control_sets: Mapping[str, Any] | None = None
    _term_axes: TermAxes | None = None

    def __init__(self, variable: str, by: Sequence[str], **kwargs: Any) -> None:
        self.variable = variable if variable not in by else f"model {variable}"
        self.by = list(by)
        super().__init__([*by, self.variable], **kwargs)

    def __radd__(self, other: ggplot) -> ggplot:
        return super().__radd__(install(other))

    def prepare(self, cells: pd.DataFrame) -> None:
        self._cells = cells

    def compute_layout(self, data: list[pd.DataFrame], *scales: Any) -> pd.DataFrame:
        given = self._nrow, self._ncol
        count = len(self._cells[self.variable].cat.categories)
        if given == (None, None) and (self.by or self.control_sets) and count <= 6:
            self._ncol = count if count > 1 else None  # a row for each group
        try:
            return super().compute_layout([self._cells], *scales)
        finally:
            self._nrow, self._ncol = given

    def map(self, data: pd.DataFrame, layout: pd.DataFrame) -> pd.DataFrame:
        name = self.variable
        if name not in data or data[name].isin(layout[name]).any():
            return super().map(data, layout)
        # The user's own column of that name has nothing to do with the panels.
        mapped = super().map(data.rename(columns={name: f" {name}"}), layout)
        return mapped.rename(columns={f" {name}": name})

    def title_panels(self, scene: Scene, plot: Any, shared_title: str) -> str:
        """
        Decide where the terms are named. Returns the title under all panels.
        """
        if not scene.by_term:
            return shared_title
        from .term_axes import TermAxes

        self._term_axes = TermAxes(self, scene, plot)
        return self._term_axes.shared_title

    def init_scales(
        self, layout: pd.DataFrame, x_scale: Any = None, y_scale: Any = None
    ) -> Any:
        scales = super().init_scales(layout, x_scale, y_scale)
        if self._term_axes and x_scale is not None:
            self._term_axes.thin_ticks(scales.x)
            self._term_axes.adapt_scales(scales.x, layout)
        if self._term_axes and y_scale is not None:
            self._term_axes.thin_ticks(scales.y)
        return scales

    def setup(self, plot: ggplot) -> Any:
        result = super().setup(plot)
        if self._term_axes:
            self._term_axes.draw_titles(self.axs, self.layout.layout, plot.theme)
        return result

    def make_strips(self, layout_info: Any, ax: Any) -> Strips:
        has_titles = self._term_axes and self._term_axes.has_own_titles
        names = self.by if has_titles else self.vars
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
        if self._term_axes and name == self.variable:
            return self._term_axes.names[value]
        return literal(value if isinstance(value, str) else f"{name} = {value}")
