"""Start afresh where plotnine 0.15 would draw over a plot's earlier drawing."""

from __future__ import annotations

from typing import Any


def forget_drawing(plot: Any) -> None:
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
