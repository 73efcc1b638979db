"""The x axis: from a view's numbers to what the scale expects, and back."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError
from plotnine.scales.scale_continuous import scale_continuous

from ..regression import values
from ..regression.arrays import Floats
from .scene import Scene
from .titles import literal
from .view import View

CURVE_POINTS = 101


class Axis:
    def __init__(self, scene: Scene, plot: Any) -> None:
        self.scene = scene
        #: Under facet_term every panel has numbers, on a scale of its own
        self.template = (
            pd.Series([], dtype=float) if scene.by_term else scene.views[0].partial.axis
        )
        self._extents: dict[int, tuple[float, float]] = {}
        scale = plot.scales.x
        self._check(scale, "x", getattr(plot.coordinates, "trans_x", None))
        self._check(plot.scales.y, "y", getattr(plot.coordinates, "trans_y", None))
        is_bent = (
            isinstance(scale, scale_continuous)
            and scale.domain_is_numerical
            and not scale.is_linear_scale
        )
        self._scale = scale if is_bent else None

    def _check(self, scale: Any, axis: str, coord_trans: Any) -> None:
        is_residual = axis == "y" or self.scene.spec.kind == "added_variable"
        for trans in (getattr(scale, "_trans", None), coord_trans):
            if is_residual and trans is not None and _is_for_positives(trans):
                raise PlotnineError(
                    f"A log or square-root scale cannot show the {axis} axis: it holds "
                    "residuals, which can be negative. Transform the variable in the "
                    f"model instead, as in aes({axis}='np.log(...)')."
                )
        if scale is None:
            return
        wanted = _kind_of_values(self.template) if axis == "x" else "continuous"
        if _kind_of_scale(scale) != wanted:
            raise PlotnineError(
                f"{type(scale).__name__} does not suit this plot's {axis} axis. "
                f"Use scale_{axis}_{wanted}."
            )
        mixed = [
            v.partial.term
            for v in self.scene.views
            if v.partial.axis.dtype.kind in "OM"
        ]
        if (
            axis == "x"
            and self.scene.by_term
            and mixed
            and type(scale._trans).__name__ != "identity_trans"
        ):
            raise PlotnineError(
                f"A transformed x scale cannot show `{mixed[0]}`, which is not a "
                "number. Leave it out with facet_term(terms=)."
            )

    def forward(self, x: Floats) -> Floats:
        """
        x as it is spaced on the page; not finite where the scale cannot show it.
        """
        with np.errstate(all="ignore"):
            return x if self._scale is None else np.asarray(self._scale.transform(x))

    def backward(self, spaced: Floats) -> Floats:
        return (
            spaced if self._scale is None else np.asarray(self._scale.inverse(spaced))
        )

    def grid(self, view: View) -> Floats:
        """
        The x values at which to draw a view's curve.
        """
        if view.is_on_factor:
            return np.sort(pd.unique(view.x))
        spaced = self.forward(view.x)
        spaced = spaced if self._scale is None else spaced[np.isfinite(spaced)]
        if not len(spaced):
            return spaced
        low, high = self.crop(view, spaced.min(), spaced.max())
        grid = self.backward(np.linspace(low, high, CURVE_POINTS))
        if self._scale is not None:  # a spline refuses a value an ulp outside its knots
            grid = grid.clip(view.x.min(), view.x.max())
        pivot = view.partial.pivot
        if pivot is not None:
            return np.union1d(grid, np.clip(pivot, grid.min(), grid.max()))
        sample = view.x[:: max(len(view) // 5000, 1)]
        if len(pd.unique(sample)) <= 2 and len(pd.unique(view.x)) <= 2:
            return np.unique(view.x)
        # A skewed variable has most of its bends in a small part of its range.
        crowded = np.quantile(sample, np.linspace(0, 1, 21))
        return np.union1d(grid, crowded.clip(grid.min(), grid.max()))

    def stop_curves_near(self, panel: int, x: Floats) -> None:
        """
        Without points, a line over the data's whole range would squeeze the bins.
        """
        spaced = self.forward(x)
        spaced = spaced[np.isfinite(spaced)]
        if len(spaced) > 1:
            margin = 0.03 * np.ptp(spaced)
            low, high = self._extents.get(panel, (np.inf, -np.inf))
            self._extents[panel] = (
                min(low, spaced.min() - margin),
                max(high, spaced.max() + margin),
            )

    def crop(self, view: View, low: float, high: float) -> tuple[float, float]:
        start, stop = self._extents.get(view.panel, (low, high))
        return max(low, start), min(high, stop)

    def raw_values(self, x: Floats) -> pd.Series:
        if not values.is_factor(self.template):
            return values.like(x, self.template)
        codes = np.rint(x).astype(np.intp) - 1
        return pd.Series(pd.Categorical.from_codes(codes, self.template.cat.categories))

    def restore(self, frame: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        """
        Turn positions into levels or dates, keeping any jitter in a column of its own.
        """
        if values.is_number(self.template):
            return frame
        for name in columns:
            x = frame[name].to_numpy()
            raw = self.raw_values(x)
            if values.is_factor(raw):
                raw = raw.cat.rename_categories(
                    lambda v: literal(v) if isinstance(v, str) else v
                )
                if name == "x" and (jitter := x - np.rint(x)).any():
                    frame["jitter"] = jitter
            frame[name] = raw.array
        return frame


def _is_for_positives(trans: Any) -> bool:
    return bool(trans.domain_is_numerical and trans.domain[0] > -np.inf)


def _kind_of_values(template: pd.Series) -> str:
    return {"O": "discrete", "M": "datetime", "m": "timedelta"}.get(
        template.dtype.kind, "continuous"
    )


def _kind_of_scale(scale: Any) -> str:
    if not isinstance(scale, scale_continuous):
        return "discrete"
    if scale.domain_is_numerical:
        return "continuous"
    return "timedelta" if "timedelta" in type(scale._trans).__name__ else "datetime"
