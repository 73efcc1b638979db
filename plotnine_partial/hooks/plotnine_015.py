"""What only plotnine 0.15 needs. It goes when that version does."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotnine


def repeat_weights(frame: pd.DataFrame) -> None:
    """
    Its geom_smooth(method="lm") looks for them under another name.
    """
    if plotnine.__version__.startswith("0.15"):
        frame["weights"] = frame["weight"]


def themed_texts(theme: Any, name: str) -> list[Any]:
    """
    It has one target for an axis's titles or strips, where 0.16 has one a side.
    """
    sides = ("", "_bottom", "_top", "_left", "_right")
    found = (getattr(theme.targets, name + side, None) for side in sides)
    lists = (each if isinstance(each, list) else [each] for each in found if each)
    return [text for texts in lists for text in texts]


@contextmanager
def keeping_strips(figure: Any) -> Iterator[None]:
    """
    Its layout evens out the strips, and a second run would undo that.
    """
    patches: list[Any] = [getattr(artist, "patch", None) for artist in figure.artists]
    before = {patch: patch.expand for patch in patches if hasattr(patch, "expand")}
    try:
        yield
    finally:
        for patch, expand in before.items():
            patch.expand = expand


def forget_drawing(plot: Any) -> None:
    """
    It builds a plot in place, and would draw over an earlier drawing.
    """
    for axis in "xy":
        vars(plot.layout).pop(f"panel_scales_{axis}", None)
    if not hasattr(plot, "axs"):
        return
    if not plot._gridspec.nested:
        plot.figure.clear()
    elif plot.axs[0] in plot.figure.axes:
        if not hasattr(plot.theme, "targets"):
            return  # a copy of a drawn composition cannot tell which parts were whose
        _leave_composition(plot)
    del plot.axs


def _leave_composition(plot: Any) -> None:
    """
    Take this plot's parts off a figure that other plots draw on too.
    """
    targets = plot.theme.targets
    parts = [*plot.axs, *(targets.legends.boxes if targets.legends else ())]
    for target in vars(targets).values():
        parts += target if isinstance(target, list) else [target]
    own = set(map(id, parts))
    for artist in plot.figure.get_children():
        if id(artist) in own:
            artist.remove()
