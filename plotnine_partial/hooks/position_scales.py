"""Train and apply the position scales for rows that plotnine does not see."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from plotnine.layer import Layers
from plotnine.scales.scales import Scales

from ..data import values
from .panels import runs

_COLUMNS = {"x": ("x",), "y": ("y", "ymin", "ymax", "lower", "upper")}


class Anchored(Scales):
    """
    The panels' scales. plotnine resets them after the stats have run, and then
    they learn our layers' extremes again.
    """

    anchors: list[tuple[int, Any]]

    def append(self, sc: Any) -> None:
        # A copy is built by appending, where Scales would keep only one x scale.
        list.append(self, sc)

    def reset(self) -> None:
        for scale in self:
            with suppress(AttributeError):  # an empty panel's scale has no range
                scale.reset()
        self.learn()

    def learn(self) -> None:
        for index, extremes in self.anchors:
            self[index].train(extremes)
            if isinstance(extremes, pd.Series):
                self[index].train(np.ones(1))  # a discrete scale expects a position too


def train_positions(frames: list[pd.DataFrame], layout: Any, scales: Any) -> None:
    scales.add_missing(("x", "y"))
    layout.train_position(Layers(), scales)  # makes each panel's scales
    for axis, names in _COLUMNS.items():
        anchored = Anchored(getattr(layout, f"panel_scales_{axis}"))
        numbers = scale_numbers(layout, axis)
        anchored.anchors = [
            (numbers[panel - 1], _extremes(column, rows))
            for frame in frames
            for column in [frame[name] for name in names if name in frame]
            for panel, rows in runs(frame["PANEL"])
        ]
        anchored.anchors = [anchor for anchor in anchored.anchors if len(anchor[1])]
        anchored.learn()
        setattr(layout, f"panel_scales_{axis}", anchored)


def map_positions(frame: pd.DataFrame, layout: Any, censor: bool) -> None:
    for axis in frame.columns.intersection(["x", "y"]):
        column, scales = frame[axis], getattr(layout, f"panel_scales_{axis}")
        is_factor = values.is_factor(column)
        may_censor = not is_factor and any(
            s.limits is not None or not s.is_linear_scale for s in scales
        )
        if not (is_factor or (censor and may_censor)):
            continue
        positions, numbers = np.empty(len(frame)), scale_numbers(layout, axis)
        for panel, rows in runs(frame["PANEL"]):
            scale = scales[numbers[panel - 1]]
            if is_factor:
                places = (
                    pd.Index(scale.final_limits).get_indexer(column.cat.categories)
                    + 1.0
                )
                positions[rows] = np.where(places, places, np.nan)[
                    values.codes_of(column)[rows]
                ]
            else:
                shown = column.to_numpy()[rows]
                positions[rows] = scale.map(np.where(np.isfinite(shown), shown, np.nan))
        if is_factor and "jitter" in frame:
            positions += frame.pop("jitter").to_numpy()
        frame[axis] = positions


def scale_numbers(layout: Any, axis: str) -> list[int]:
    return list(layout.layout[f"SCALE_{axis.upper()}"] - 1)


def _extremes(column: pd.Series, rows: slice) -> Any:
    if values.is_factor(column):
        present = pd.unique(values.codes_of(column)[rows])
        return pd.Series(pd.Categorical.from_codes(present, dtype=column.dtype))
    numbers = column.to_numpy()[rows]
    ends = np.array([numbers.min(), numbers.max()])
    return ends if np.isfinite(ends).all() else numbers[np.isfinite(numbers)]
