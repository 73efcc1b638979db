"""Tell an interaction's curves apart, if the user has not."""

from __future__ import annotations

from itertools import cycle
from typing import Any

import numpy as np
from plotnine import after_stat, scale_color_manual

from .aesthetics import at_stage, mentions
from .scene import Scene
from .titles import literal

# One for each moderator, from dark to light: ordered, and safe in greyscale
_RAMPS = (("viridis", 0.05, 0.7), ("YlOrBr", 0.95, 0.45), ("Greys", 0.95, 0.45))


def slice_aesthetic(scene: Scene, mappings: list[dict[str, Any]]) -> str | None:
    """
    Colour if no layer maps it, else the line type if colour shows something else.
    """
    if not any(
        v.slice_codes is not None and np.ptp(v.slice_codes) for v in scene.views
    ):
        return None
    stages = [
        at_stage(mapping, name)
        for mapping in mappings
        for name in ("start", "after_stat")
    ]
    colours = [stage["color"] for stage in stages if "color" in stage]
    if not colours:
        return "color"
    names = {"slice"} | {
        n for slices in scene.term_set.interactions for n in slices.names
    }
    is_shown = any(mentions(colour, name) for colour in colours for name in names)
    return (
        None if is_shown or any("linetype" in stage for stage in stages) else "linetype"
    )


def show_slices(scene: Scene, aesthetic: str, plot: Any) -> Any:
    """
    Prepare the legend, and return what to map the aesthetic to.
    """
    if getattr(plot.labels, aesthetic) is None:
        setattr(plot.labels, aesthetic, "")  # each key names its moderator
    if aesthetic == "color" and plot.scales.get_scales("color") is None:
        from matplotlib import colormaps, colors

        palette: dict[str, str] = {}
        ramps = dict(
            zip(
                dict.fromkeys(tuple(s.labels) for s in scene.term_set.interactions),
                cycle(_RAMPS),
            )
        )
        for labels, (name, dark, light) in ramps.items():
            shades = colormaps[name](np.linspace(dark, light, len(labels)))
            palette |= dict(
                zip(map(literal, labels), map(colors.to_hex, shades), strict=True)
            )
        plot.scales.append(scale_color_manual(palette))
    return after_stat("slice")
