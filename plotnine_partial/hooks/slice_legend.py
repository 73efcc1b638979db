"""Tell an interaction's curves apart, if the user has not."""

from __future__ import annotations

from itertools import cycle, islice, product
from typing import Any

import numpy as np
from plotnine import after_stat, scale_color_manual
from plotnine.scales.scale_linetype import LINETYPES, scale_linetype

from ..figure.aesthetics import at_stage, mentions
from ..figure.plan import Plan
from ..figure.portion import Portion
from ..figure.titles import literal

# One for each moderator, from dark to light: ordered, and safe in greyscale
_RAMPS = (("viridis", 0.05, 0.7), ("YlOrBr", 0.95, 0.45), ("Greys", 0.95, 0.45))


def slice_aesthetic(
    plan: Plan, portions: list[Portion], mappings: list[dict[str, Any]]
) -> str | None:
    """
    Colour if no layer maps it, else the line type if colour shows something else.
    """
    if all(len(portion.slices_shown) < 2 for portion in portions):
        return None
    stages = [
        at_stage(mapping, name)
        for mapping in mappings
        for name in ("start", "after_stat")
    ]
    colours = [stage["color"] for stage in stages if "color" in stage]
    if not colours:
        return "color"
    names = {"slice"} | {n for slices in plan.interactions for n in slices.names}
    is_shown = any(mentions(colour, name) for colour in colours for name in names)
    return (
        None if is_shown or any("linetype" in stage for stage in stages) else "linetype"
    )


def show_slices(plan: Plan, aesthetic: str, plot: Any) -> Any:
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
                dict.fromkeys(tuple(s.labels()) for s in plan.interactions),
                cycle(_RAMPS),
            )
        )
        for labels, (name, dark, light) in ramps.items():
            shades = colormaps[name](np.linspace(dark, light, len(labels)))
            palette |= dict(
                zip(map(literal, labels), map(colors.to_hex, shades), strict=True)
            )
        plot.scales.append(scale_color_manual(palette))
    if aesthetic == "linetype" and plot.scales.get_scales("linetype") is None:
        scale = scale_linetype()
        scale.palette = _line_types  # type: ignore[method-assign,assignment]
        plot.scales.append(scale)
    return after_stat("slice")


def _line_types(count: int) -> list[Any]:
    """
    plotnine's four, then a dash and some dots, with the simplest patterns first.
    """
    patterns = [
        (0, (dash, 1.5) + (1, 1.5) * dots)
        for dots, dash in sorted(product(range(10), range(3, 43, 4)), key=_period)
        if (dots, dash) not in ((0, 3), (1, 7))  # as "dashed" and "dashdot"
    ]
    return list(islice(cycle([*LINETYPES, *patterns]), count))


def _period(pattern: tuple[int, int]) -> float:
    dots, dash = pattern
    return dash + 2.5 * dots
