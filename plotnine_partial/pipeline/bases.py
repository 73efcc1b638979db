"""What the public stats and geoms have in common."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, ClassVar

from plotnine.exceptions import PlotnineError
from plotnine.geoms.geom import geom
from plotnine.stats.stat import stat

from .layers import install
from .mistakes import check_arguments

if TYPE_CHECKING:
    import pandas as pd
    from plotnine import ggplot

    from .context import Context
    from .layer_rows import LayerRows
    from .panels import Panel

#: The rows of one panel: numpy arrays, and categoricals for colours and shapes
Columns = dict[str, Any]

LAYER_PARAMS = {"stat": "identity", "position": "identity", "na_rm": False}
MODEL_PARAMS = {
    "geom": "partial_point",
    "position": "identity",
    "na_rm": False,
    "controls": None,
    "absorb": None,
    "model": None,
    "family": None,
    "offset": None,
    "vcov": "iid",
    "cluster": None,
    "fit_by": "panel",
    "add_means": False,
    "sample": None,
    "progress": True,
}


class partial_stat(stat):
    """
    Names the model. The fit comes earlier in the build than a stat can act,
    so by the time this runs its rows are in partial coordinates already.
    """

    KIND: ClassVar[str]
    DEFAULT_AES: dict[str, Any] = {"weight": None}
    #: Set on the copy that one build works with
    is_placed = False

    def __init__(self, mapping: Any = None, data: Any = None, **kwargs: Any) -> None:
        from ..regression.errors import check_count
        from ..regression.spec import Spec

        check_arguments(self, mapping, kwargs)
        super().__init__(mapping, data, **kwargs)
        self.spec = Spec.from_params(self.KIND, self.params)
        if self.params["sample"] is not None:
            check_count("sample", self.params["sample"])

    def __deepcopy__(self, memo: dict[int, Any]) -> stat:
        # Every + copies the plot, and a fitted model holds all of its data.
        memo[id(self.params["model"])] = self.params["model"]
        return super().__deepcopy__(memo)

    def __radd__(self, other: ggplot) -> ggplot:
        return super().__radd__(install(other))

    def compute_layer(self, data: pd.DataFrame, layout: Any) -> pd.DataFrame:
        if not self.is_placed:
            raise PlotnineError(
                f"stat='{self.KIND}' cannot put the plot into partial coordinates. "
                f"Write stat_{self.KIND}(geom='point') instead. If you did, this "
                "version of plotnine is not supported: upgrade plotnine_partial."
            )
        return data


class partial_geom(geom):
    """
    A geom that makes its own rows from the plot's fits.
    """

    #: Whether scale limits remove its rows. Lines are clipped instead.
    CENSORED = False
    #: Layers with lower numbers make their rows first
    BUILD_ORDER = 1
    COLOR_ON_DARK = "white"
    #: The heights that a summary must keep clear of
    INK: tuple[str, ...] = ("y",)

    def __init__(self, mapping: Any = None, data: Any = None, **kwargs: Any) -> None:
        check_arguments(self, mapping, kwargs)
        super().__init__(mapping, data, **kwargs)

    def level(self, context: Context) -> float:
        from ..regression.errors import check_fraction

        level = context.level if self.params["level"] is None else self.params["level"]
        check_fraction("level", level)
        return float(level)

    def __radd__(self, other: ggplot) -> ggplot:
        return super().__radd__(install(other))

    def suit_theme(self, context: Context) -> None:
        if context.is_dark:
            self.DEFAULT_AES = {**self.DEFAULT_AES, "color": self.COLOR_ON_DARK}

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        """
        The layer's rows: PANEL, positions as numbers, and mapped aesthetics.
        """
        raise NotImplementedError

    def defaults(self, mapped: Collection[str]) -> dict[str, Any]:
        """
        The panels' default aesthetics. A legend's are always DEFAULT_AES.
        """
        return self.DEFAULT_AES

    def use_defaults(
        self, data: pd.DataFrame, aes_modifiers: dict[str, Any]
    ) -> pd.DataFrame:
        if "PANEL" in data:
            for ae, value in self.defaults(data.columns).items():
                if ae not in data:
                    data[ae] = value  # plotnine expects this done in place
        return super().use_defaults(data, aes_modifiers)

    def draw_layer(self, data: pd.DataFrame, layout: Any, coord: Any) -> None:
        from .panels import Panel, runs

        if not data["PANEL"].is_monotonic_increasing:
            data = data.sort_values("PANEL", kind="stable")
        columns = {name: _bare(data[name]) for name in data}
        for number, rows in runs(data["PANEL"]):
            part = {name: column[rows] for name, column in columns.items()}
            self.draw_partial(part, Panel(layout, coord, number, self.params))

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        raise NotImplementedError

    def handle_na(self, data: pd.DataFrame) -> pd.DataFrame:
        needed = data.columns.intersection(
            list(self.REQUIRED_AES | self.NON_MISSING_AES)
        )
        has_missing = any(data[name].hasnans for name in needed)
        return super().handle_na(data) if self.CENSORED and has_missing else data


def _bare(column: pd.Series) -> Any:
    return column.array if column.dtype == "category" else column.to_numpy()
