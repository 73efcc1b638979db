"""Take our layers' rows past the build steps that go row by row."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from plotnine.scales.scale_continuous import scale_continuous

from ..regression import values
from .aesthetics import at_stage
from .headroom import make_headroom
from .pieces import no_rows
from .position_scales import map_positions, train_positions

#: A continuous scale maps up to this many values one by one, and a grid beyond
PALETTE_STEPS = 2_048


class Held:
    """
    While plotnine builds, these layers are empty. The position scales learn only
    each panel's extremes, and the others map each distinct value once. At the
    end the layers get their rows back.
    """

    def __init__(self) -> None:
        self.layers: list[Any] = []
        self.frames: list[pd.DataFrame] = []
        #: The aesthetics that we mapped ourselves, where a gap means the default
        self.automatic: set[str] = set()

    def add(self, layer: Any, frame: pd.DataFrame, scales: Any) -> None:
        if len(frame):
            scales.add_defaults(
                frame, {name: name for name in frame if name in _SCALED}
            )
        self.layers.append(layer)
        self.frames.append(frame)
        layer.data = no_rows()

    def transform(self, plot: Any) -> None:
        scales = plot.scales
        with np.errstate(all="ignore"):
            self.frames = [scales.transform_df(frame) for frame in self.frames]
        train_positions(self.frames, plot.layout, scales)
        make_headroom(self.layers, self.frames, plot)

    def train(self, scales: Any) -> None:
        for _, frame, scale, ae in self._mapped(scales):
            is_continuous = isinstance(scale, scale_continuous)
            column = frame[ae] if is_continuous else frame[ae].drop_duplicates()
            scale.train(column.dropna() if ae in self.automatic else column)

    def map(self, scales: Any) -> None:
        for layer, frame, scale, ae in self._mapped(scales):
            codes, distinct = _distinct(frame[ae], scale)
            mapped = list(scale.map(distinct))
            if ae in self.automatic:
                default = layer.geom.DEFAULT_AES[ae]
                mapped = [
                    default if gap else v
                    for gap, v in zip(distinct.isna(), mapped, strict=True)
                ]
            frame[ae] = _looked_up(mapped, codes)

    def _mapped(self, scales: Any) -> list[tuple[Any, pd.DataFrame, Any, str]]:
        return [
            (layer, frame, scale, ae)
            for layer, frame in zip(self.layers, self.frames, strict=True)
            for scale in scales
            for ae in scale.aesthetics
            if ae in frame and len(frame)
        ]

    def release(self, layout: Any) -> None:
        for layer, frame in zip(self.layers, self.frames, strict=True):
            if len(frame) and "x" in frame:
                map_positions(frame, layout, layer.geom.CENSORED)
            layer.data = _with_defaults(frame, layer) if len(frame) else frame
        self.frames = []


_SCALED = {"x", "y", "alpha", "color", "fill", "linetype", "shape", "size", "stroke"}


def _distinct(column: pd.Series, scale: Any) -> tuple[Any, pd.Series]:
    if not isinstance(scale, scale_continuous) or len(column) <= PALETTE_STEPS:
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        return codes, pd.Series(distinct)
    low, high = scale.final_limits
    numbers, span = column.to_numpy(dtype=float), (high - low) or 1
    codes = np.rint((numbers - low) * (PALETTE_STEPS / span))
    for extra, where in enumerate(
        [numbers < low, numbers > high, np.isnan(numbers)], 1
    ):
        codes[where] = PALETTE_STEPS + extra
    grid = np.linspace(low, high, PALETTE_STEPS + 1)
    return codes.astype(np.int16), pd.Series([*grid, low - span, high + span, np.nan])


def _looked_up(palette: list[Any], codes: Any) -> Any:
    looks = pd.Series(palette, dtype=object)
    if pd.api.types.infer_dtype(looks) in (
        "floating",
        "integer",
        "mixed-integer-float",
    ):
        return looks.to_numpy(dtype=float, na_value=np.nan)[codes]
    look_codes, distinct = pd.factorize(looks)
    return pd.Categorical.from_codes(
        look_codes.astype(np.int16 if len(distinct) < 2**15 else int)[codes], distinct
    )


def _with_defaults(frame: pd.DataFrame, layer: Any) -> pd.DataFrame:
    geom, late = layer.geom, at_stage(layer.mapping, "after_scale")
    if late or not all(np.isscalar(value) for value in geom.aes_params.values()):
        plain = {
            name: frame[name].astype(object)
            for name in frame
            if values.is_factor(frame[name])
        }
        return geom.use_defaults(frame.assign(**plain), late)
    # A constant costs a byte a row at most.
    columns: dict[str, Any] = {name: frame[name].array for name in frame}
    defaults = {ae: v for ae, v in geom.defaults(columns).items() if ae not in columns}
    for name, value in (defaults | geom.aes_params).items():
        if isinstance(value, int | float | np.number):
            columns[name] = np.broadcast_to(value, len(frame))
        else:
            codes = np.broadcast_to(np.int8(-(value is None)), len(frame))
            columns[name] = pd.Categorical.from_codes(
                codes, dtype=_just(value or ""), validate=False
            )
    return pd.DataFrame(columns, copy=False)


@cache
def _just(value: str) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index([value], dtype=object))
