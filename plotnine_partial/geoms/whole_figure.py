"""A geom that adds the points, line, band and smoother together."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from plotnine import aes, geom_hline, geom_vline
from plotnine.exceptions import PlotnineError

from ..pipeline.bases import LAYER_PARAMS
from .geom_partial_fit import geom_partial_fit
from .geom_partial_point import geom_partial_point
from .geom_partial_smooth import geom_partial_smooth

if TYPE_CHECKING:
    import pandas as pd
    from plotnine import ggplot

    from ..pipeline.layer_rows import LayerRows

PARTS = ("points", "line", "band", "smooth", "zero_lines")
FIGURE_PARAMS = {
    **LAYER_PARAMS,
    "points": True,
    "line": True,
    "band": True,
    "smooth": True,
    "zero_lines": False,
    "level": 0.95,
}


class whole_figure_geom(geom_partial_point):
    #: Whether x is a residual too, and so has a zero line
    HAS_RESIDUAL_X: ClassVar[bool] = False

    def __init__(self, mapping: Any = None, data: Any = None, **kwargs: Any) -> None:
        if not kwargs.pop("se", True):  # as geom_smooth spells it
            kwargs["band"] = False
        for name in PARTS:
            if not isinstance(kwargs.get(name, True), bool | Mapping):
                raise PlotnineError(
                    f"{name}= takes True, False or a dict of styles, such as "
                    "{'color': 'red'}."
                )
        if isinstance(kwargs.get("points"), Mapping):
            kwargs |= kwargs.pop("points")
        super().__init__(mapping, data, **kwargs)
        self._shared: dict[str, Any] = {
            name: kwargs[name]
            for name in ("inherit_aes", "show_legend")
            if name in kwargs
        }

    def _style(self, part: str) -> dict[str, Any] | None:
        value = self.params[part]
        return None if value is False else {} if value is True else dict(value)

    def __radd__(self, other: ggplot) -> ggplot:
        if (zero := self._style("zero_lines")) is not None:
            zero = {"color": "#8c8c8c", "size": 0.3, **zero}
            other += geom_hline(yintercept=0, **zero)
            other += geom_vline(xintercept=0, **zero) if self.HAS_RESIDUAL_X else None
        other = super().__radd__(other)
        line, band, smooth = map(self._style, ("line", "band", "smooth"))
        if line is not None or band is not None:
            if band and {"color", "colour"} & band.keys():
                band["fill"] = band.pop("color", None) or band.pop("colour")
            style: dict[str, Any] = {"level": self.params["level"], **(band or {})}
            style |= {"linetype": "none"} if line is None else line
            other += self._part(geom_partial_fit, {"se": band is not None, **style})
        if smooth is not None:
            other += self._part(geom_partial_smooth, smooth)
        return other

    def _part(self, kind: type, style: dict[str, Any]) -> Any:
        fixed = {name.replace("colour", "color") for name in style}
        fixed.add("weight")
        mapping = aes(**{ae: v for ae, v in self.mapping.items() if ae not in fixed})
        return kind(mapping, **(self._shared | style))

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        if self.params["points"] is False:
            from ..pipeline.pieces import no_rows

            return no_rows()
        return super().partial_frame(rows)
