"""Take our layers' rows past the build steps that go row by row."""

from __future__ import annotations

from functools import cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from plotnine.scales.scale_continuous import scale_continuous
from plotnine.scales.scale_identity import MapTrainMixin

from ..data import values
from ..figure.aesthetics import at_stage
from ..figure.pieces import no_rows
from .position_scales import map_positions, train_positions

#: A continuous scale maps up to this many values one by one, and a grid beyond
PALETTE_STEPS = 2_048
#: As a share of the range of sizes, or of a colour channel
_VISIBLE_JUMP = 0.02


class Bypass:
    """
    While plotnine builds, these layers are empty. The position scales learn only
    each panel's extremes, and the others map each distinct value once. At the
    end the layers get their rows back.
    """

    def __init__(self, automatic: tuple[str, ...]) -> None:
        self.layers: list[Any] = []
        self.frames: list[pd.DataFrame] = []
        self.defaults: list[dict[str, Any]] = []
        #: The aesthetics that we mapped ourselves, where a gap means the default
        self.automatic = automatic

    def add(
        self, layer: Any, frame: pd.DataFrame, defaults: dict[str, Any], scales: Any
    ) -> None:
        if len(frame):
            scales.add_defaults(
                frame, {name: name for name in frame if name in _SCALED}
            )
        self.layers.append(layer)
        self.frames.append(frame)
        self.defaults.append(defaults)
        layer.data = no_rows()

    def transform(self, plot: Any) -> None:
        scales = plot.scales
        with np.errstate(all="ignore"):
            self.frames = [scales.transform_df(frame) for frame in self.frames]
        train_positions(self.frames, plot.layout, scales)

    def train(self, scales: Any) -> None:
        for _, frame, scale, ae in self._mapped(scales):
            is_continuous = isinstance(scale, scale_continuous)
            column = frame[ae] if is_continuous else frame[ae].drop_duplicates()
            scale.train(column.dropna() if ae in self.automatic else column)

    def map(self, scales: Any) -> None:
        for layer, frame, scale, ae in self._mapped(scales):
            if isinstance(scale, MapTrainMixin) and isinstance(scale, scale_continuous):
                continue  # an identity scale
            codes, mapped = _palette(frame[ae], scale)
            if ae in self.automatic:
                for code in np.unique(codes[frame[ae].isna()]):
                    mapped[code] = layer.geom.DEFAULT_AES[ae]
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
        for layer, frame, defaults in zip(
            self.layers, self.frames, self.defaults, strict=True
        ):
            if len(frame):
                map_positions(frame, layout, layer.geom.CENSORED)
            layer.data = _with_defaults(frame, layer, defaults) if len(frame) else frame
        self.frames = []


_SCALED = {"x", "y", "alpha", "color", "fill", "linetype", "shape", "size", "stroke"}


def _palette(column: pd.Series, scale: Any) -> tuple[Any, list[Any]]:
    """
    Codes into a list of looks. Where the scale is smooth, many rows share one.
    """
    is_usual = type(scale).map is scale_continuous.map
    if not is_usual or len(column) <= PALETTE_STEPS:
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        return codes, list(scale.map(pd.Series(distinct)))
    low, high = scale.final_limits
    looks = list(scale.map(pd.Series(np.linspace(low, high, PALETTE_STEPS + 1))))
    numbers = column.to_numpy(dtype=float)
    is_inside = (numbers >= low) & (numbers <= high)
    steps = (numbers - low) * (PALETTE_STEPS / ((high - low) or 1))
    codes = np.where(is_inside, steps + 0.5, 0).astype(np.int32)
    if len(exact := np.flatnonzero(~is_inside | _is_beside_jump(looks)[codes])):
        own_codes, distinct = pd.factorize(numbers[exact], use_na_sentinel=False)
        codes[exact] = len(looks) + own_codes
        looks += list(scale.map(pd.Series(distinct)))
    return codes, looks


def _is_beside_jump(looks: list[Any]) -> Any:
    from matplotlib.colors import to_rgba_array

    codes, distinct = pd.factorize(pd.Series(looks, dtype=object))
    if all(isinstance(look, Real) for look in distinct):
        shades = np.array([*distinct, np.nan], float)[:, None]
        shades /= np.ptp(shades[:-1]) if len(distinct) > 1 else 1
    else:
        shades = to_rgba_array([*distinct, "none"])
    jumps = ~(abs(np.diff(shades[codes], axis=0)).max(axis=1) < _VISIBLE_JUMP)
    return np.r_[False, jumps] | np.r_[jumps, False]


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


def _with_defaults(
    frame: pd.DataFrame, layer: Any, defaults: dict[str, Any]
) -> pd.DataFrame:
    geom, late = layer.geom, at_stage(layer.mapping, "after_scale")
    defaults = {
        ae: v for ae, v in (geom.DEFAULT_AES | defaults).items() if ae not in frame
    }
    if late or not all(np.isscalar(value) for value in geom.aes_params.values()):
        plain = {
            name: frame[name].astype(object)
            for name in frame
            if values.is_factor(frame[name])
        }
        return geom.use_defaults(frame.assign(**defaults, **plain), late)
    # A constant costs a byte a row at most.
    columns: dict[str, Any] = {name: frame[name].array for name in frame}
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
