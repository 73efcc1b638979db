"""What the public stats and geoms have in common."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from plotnine.exceptions import PlotnineError

from ..data.refusals import check_count, check_fraction, check_switch
from ..figure.layer_rows import LayerRows
from ..models.spec import ModelSpec
from ..partials.kind import PlotKind
from .layers import install
from .mistakes import check_arguments
from .roles import model_geom, model_stat

if TYPE_CHECKING:
    from plotnine import ggplot

LAYER_PARAMS = {"stat": "identity", "position": "identity", "na_rm": False}


def stat_params(kind: type[PlotKind]) -> dict[str, Any]:
    own = {"geom": "partial_point", "position": "identity", "na_rm": False}
    own |= {"sample": None, "progress": True, "dictionary": None}
    return own | ModelSpec.defaults() | kind.defaults()


class partial_stat(model_stat):
    KIND: ClassVar[type[PlotKind]]
    DEFAULT_AES: dict[str, Any] = {"weight": None}

    def __init__(self, mapping: Any = None, data: Any = None, **kwargs: Any) -> None:
        check_arguments(self, mapping, kwargs)
        super().__init__(mapping, data, **kwargs)
        self.spec, self.kind = ModelSpec.of(self.params), self.KIND.of(self.params)
        if self.params["sample"] is not None:
            check_count("sample", self.params["sample"])
        if not isinstance(self.params["dictionary"], Mapping | None):
            raise PlotnineError("dictionary= takes a dict, as in {'wt': 'Weight'}.")
        for name in ("na_rm", "progress"):
            check_switch(name, self.params[name])

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        # Every + copies the plot, and a fitted model holds all of its data.
        for name in ("model", "learner"):
            memo[id(self.params[name])] = self.params[name]
        return super().__deepcopy__(memo)

    def __radd__(self, other: ggplot) -> ggplot:
        return super().__radd__(install(other))


class partial_geom(model_geom):
    def __init__(self, mapping: Any = None, data: Any = None, **kwargs: Any) -> None:
        check_arguments(self, mapping, kwargs)
        super().__init__(mapping, data, **kwargs)
        if self.params.get("level") is not None:
            check_fraction("level", self.params["level"])
        for name in self.DEFAULT_PARAMS.keys() & {"se", "spread", "parse", "na_rm"}:
            check_switch(name, self.params[name])
        self.check()

    def check(self) -> None:
        """Refuse parameters that are wrong whatever the data."""

    def level(self, rows: LayerRows) -> float:
        return float(self.params["level"] or rows.level)

    def __radd__(self, other: ggplot) -> ggplot:
        return super().__radd__(install(other))
