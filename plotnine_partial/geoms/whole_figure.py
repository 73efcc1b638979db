"""A geom that adds the points, line, band and smoother together."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from plotnine import aes
from plotnine.exceptions import PlotnineError

from ..data.refusals import check_switch
from ..figure.layer_rows import Claims, LayerRows
from ..figure.pieces import no_rows
from ..figure.scanning.digest import Digest
from ..hooks.bases import LAYER_PARAMS
from ..hooks.ink import Ink
from ..hooks.roles import Marks
from .geom_partial_bins import geom_partial_bins
from .geom_partial_fit import geom_partial_fit
from .geom_partial_point import geom_partial_point
from .geom_partial_smooth import geom_partial_smooth
from .zero_lines import zero_lines_geom

if TYPE_CHECKING:
    from plotnine import ggplot

PARTS = ("points", "line", "band", "smooth", "zero_lines")
FIGURE_PARAMS = {
    **LAYER_PARAMS,
    "points": None,
    "line": True,
    "band": True,
    "smooth": True,
    "zero_lines": False,
    "level": 0.95,
}


class whole_figure_geom(geom_partial_point):
    def __init__(self, mapping: Any = None, data: Any = None, **kwargs: Any) -> None:
        check_switch("se", se := kwargs.pop("se", True))  # as geom_smooth spells it
        if not se:
            kwargs["band"] = False
        if kwargs.get("reference") is not None:
            kwargs.setdefault("zero_lines", True)
        for name in PARTS:
            if not isinstance(kwargs.get(name, True), bool | Mapping) and (
                name,
                kwargs[name],
            ) != ("points", None):
                raise PlotnineError(
                    f"{name}= takes True, False or a dict of styles, such as "
                    "{'color': 'red'}."
                )
        if isinstance(kwargs.get("points"), Mapping):
            kwargs |= {**kwargs["points"], "points": True}
        super().__init__(mapping, data, **kwargs)
        is_linear = kwargs.get("family") is None and isinstance(
            kwargs.get("model"), str | None
        )
        self._may_bin = kwargs.get("points") is None and not is_linear
        self._asks_smooth = "smooth" in kwargs
        self._shared: dict[str, Any] = {
            name: kwargs[name]
            for name in ("inherit_aes", "show_legend")
            if name in kwargs
        }

    def check(self) -> None:
        line, band = self._style("line") or {}, self._style("band") or {}
        for name in band.keys() - {"alpha", "color", "colour", "fill", "level"}:
            raise PlotnineError(f"band= has no `{name}`. It takes fill and alpha.")
        for name in line.keys() & {"alpha", "fill"}:
            raise PlotnineError(
                f"line= has no `{name}`: give it to band=. For a translucent line, "
                "use a colour such as '#0072B280'."
            )

    def _style(self, part: str) -> dict[str, Any] | None:
        value = self.params[part]
        return None if value is False else {} if value is True else dict(value)

    def __radd__(self, other: ggplot) -> ggplot:
        if (zero := self._style("zero_lines")) is not None:
            other += self._part(zero_lines_geom, {"color": "#8c8c8c", **zero})
        other = super().__radd__(other)
        line, band, smooth = map(self._style, ("line", "band", "smooth"))
        if line is not None or band is not None:
            if band and {"color", "colour"} & band.keys():
                band["fill"] = band.pop("color", None) or band.pop("colour")
            style: dict[str, Any] = {"level": self.params["level"], **(band or {})}
            style |= {"linetype": "none"} if line is None else line
            other += self._part(geom_partial_fit, {"se": band is not None, **style})
        if smooth is not None:
            part = self._part(geom_partial_smooth, smooth)
            part.is_default = not self._asks_smooth
            other += part
        if self._may_bin:
            part = self._part(geom_partial_bins, {})
            part.is_default = True
            other += part
        return other

    def _part(self, kind: type, style: dict[str, Any]) -> Any:
        fixed = {name.replace("colour", "color") for name in style}
        fixed.add("weight")
        mapping = aes(**{ae: v for ae, v in self.mapping.items() if ae not in fixed})
        part = kind(mapping, **(self._shared | style))
        part.is_part = True
        return part

    def digest(self, rows: LayerRows) -> Digest | None:
        return super().digest(rows) if rows.display.own_rows else None

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        if not rows.display.own_rows:
            return Marks(no_rows())
        marks = super().marks(rows, claims, ink)
        has_own_lines = rows.plan.interactions or len(rows.plan.cells.groups.columns)
        if has_own_lines or any(p.is_on_factor for p in rows.portions):
            # Estimates of the points' own colour, or in their midst, must stand out.
            marks.defaults["alpha"] = min(marks.defaults["alpha"], 0.5)
        return marks
