"""What the build needs of our stats, geoms and facets."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from plotnine import facet_wrap
from plotnine.exceptions import PlotnineError
from plotnine.geoms.geom import geom
from plotnine.stats.stat import stat

from ..figure.layer_rows import Claims, LayerRows
from ..figure.scanning.digest import Digest
from ..figure.subjects import Subjects
from ..models.spec import ModelSpec
from ..partials.kind import PlotKind
from .ink import Ink
from .panels import Panel, runs

#: The rows of one panel: numpy arrays, and categoricals for colours and shapes
Columns = dict[str, Any]
#: The column by which a label finds its point again, after a position has moved it
ROW_NUMBER = "row_number"


@dataclass(frozen=True)
class Marks:
    """
    A geom's rows: PANEL, positions as numbers, and mapped aesthetics.
    """

    frame: pd.DataFrame
    #: Default aesthetics for the panels. A legend's are always the geom's own.
    defaults: dict[str, Any] = field(default_factory=dict)
    claims: Claims = field(default_factory=Claims)


class model_stat(stat):
    """
    Names the model. The fit comes earlier in the build than a stat can act.
    """

    spec: ModelSpec
    kind: PlotKind

    def compute_layer(self, data: pd.DataFrame, layout: Any) -> pd.DataFrame:
        name = self.kind.NAME
        raise PlotnineError(
            f"stat='{name}' cannot put the plot into partial coordinates. "
            f"Write stat_{name}(geom='point') instead. If you did, this "
            "version of plotnine is not supported: upgrade plotnine_partial."
        )


class model_geom(geom):
    """
    A geom that makes its own rows from the plot's fits.
    """

    #: Whether scale limits remove its rows. Lines are clipped instead.
    CENSORED = False
    #: Whether it draws a mark for each point, and so for each group of `collapse=`
    MARKS_POINTS = True
    #: Whether a whole-figure geom added it unasked, so that it may draw nothing
    is_default = False
    COLOR_ON_DARK = "white"

    def claim(self, rows: LayerRows) -> Marks | None:
        """
        Its marks, if they ask something of the other layers.
        """
        return None

    def digest(self, rows: LayerRows) -> Digest | None:
        """
        What it must keep of a scan's rows, if more than the pilot and the ends of x.
        """
        return None

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        raise NotImplementedError

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        raise NotImplementedError

    def themed(self, ink: Ink) -> dict[str, Any]:
        """
        The default aesthetics under a theme.
        """
        return self.DEFAULT_AES | ({"color": self.COLOR_ON_DARK} if ink.is_dark else {})

    def asked(self) -> Collection[str]:
        """
        The aesthetics that the user mapped on this very layer.
        """
        return self.mapping.keys()

    def draw_layer(self, data: pd.DataFrame, layout: Any, coord: Any) -> None:
        if not data["PANEL"].is_monotonic_increasing:
            data = data.sort_values("PANEL", kind="stable")
        columns = {name: _bare(data[name]) for name in data}
        n_rows = int(data["counts"].sum()) if "counts" in data else len(data)
        for number, rows in runs(data["PANEL"]):
            part = {name: column[rows] for name, column in columns.items()}
            self.draw_partial(part, Panel(layout, coord, number, self.params, n_rows))

    def handle_na(self, data: pd.DataFrame) -> pd.DataFrame:
        needed = data.columns.intersection(
            list(self.REQUIRED_AES | self.NON_MISSING_AES)
        )
        has_missing = any(data[name].hasnans for name in needed)
        return super().handle_na(data) if self.CENSORED and has_missing else data


class model_facet(facet_wrap):
    """
    A facet whose panels come from the model, not from a column.
    """

    subjects: Subjects
    variable: str
    by: list[str]
    #: Set on the copy that one build works with: its rows, and its panels' axes
    cells: pd.DataFrame
    panel_axes: Any = None


def _bare(column: pd.Series) -> Any:
    return column.array if column.dtype == "category" else column.to_numpy()


def layer_name(layer: Any) -> str:
    named = layer.stat if isinstance(layer.stat, model_stat) else layer.geom
    return type(named).__name__
