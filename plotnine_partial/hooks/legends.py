"""Tell curves and groups apart, with a legend for each variable."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotnine as p9

from ..data import values
from ..data.names import columns_named
from ..figure.aesthetics import at_stage, is_as_is, mentions
from ..figure.plan import Plan
from ..figure.portion import Portion
from ..figure.titles import literal, naming, slice_keys
from ..partials.slices import Moderator, Slices
from . import palettes
from .ink import Ink


def slice_aesthetics(
    plan: Plan, portions: Sequence[Portion], mappings: list[dict[str, Any]]
) -> tuple[str, ...]:
    """
    Colour if no layer maps it. Line type for a second moderator, for many levels,
    or where colour shows something else.
    """
    if all(len(portion.slices_shown) < 2 for portion in portions):
        return ()
    stages = [at_stage(m, name) for m in mappings for name in ("start", "after_stat")]
    lines = () if any("linetype" in stage for stage in stages) else ("linetype",)
    if colours := [stage["color"] for stage in stages if "color" in stage]:
        names = {"slice"} | {m.name for s in plan.interactions for m in s.shown}
        is_shown = any(mentions(colour, name) for colour in colours for name in names)
        return () if is_shown else lines
    first, *others = _distinct(plan)
    is_many = len(first) > palettes.DISTINCT_IN_GREY and not _is_ordered(first.shown[0])
    return ("color", *lines * (not others and (len(first.shown) > 1 or is_many)))


def _distinct(plan: Plan) -> list[Slices]:
    return list({tuple(s.labels()): s for s in plan.interactions}.values())


def _is_ordered(moderator: Moderator) -> bool:
    held = moderator.held
    return bool(held.cat.ordered) if values.is_factor(held) else len(held) > 2


def show_slices(
    plan: Plan, aesthetics: tuple[str, ...], plot: Any, ink: Ink
) -> list[Any]:
    """
    Add the scales. plotnine has one legend for colour, so further ones are carried
    by aesthetics that nothing uses: the layers that draw their keys are returned.
    """
    if not aesthetics:
        return []
    name, keys, every = naming(plan), slice_keys(plan), _distinct(plan)
    is_split = len(aesthetics) > 1 and len(every[0].shown) > 1
    carried = []
    for ae in aesthetics:
        looks: dict[str, Any] = {}
        legends = []
        for number, slices in enumerate(every):
            shown = slices.shown
            if is_split:
                shown = shown[:1] if ae == "color" else shown[1:]
            texts = [literal(text) for text in slices.keys(shown, name)]
            levels = list(dict.fromkeys(texts))
            if ae == "linetype":
                palette = palettes.line_types(len(levels))
            elif all(map(_is_ordered, shown)):
                palette = palettes.ramp(len(levels), number)
            else:
                used = len(set(looks.values()))
                palette = palettes.qualitative(used + len(levels), ink.is_dark)[used:]
            labels = [keys[label] for label in slices.labels()]
            looks |= {
                k: palette[levels.index(t)] for k, t in zip(labels, texts, strict=True)
            }
            title = literal(", ".join(name(moderator.name) for moderator in shown))
            legends.append(
                (title, {labels[texts.index(level)]: level for level in levels})
            )
        carriers = [
            c for c in ("fill", "shape", "alpha") if getattr(plot.labels, c) is None
        ]
        if (
            ae != "color"
            or len(legends) - 1 > len(carriers)
            or plot.scales.get_scales(ae)
        ):
            legends = legends if len(legends) == 1 else [("", {k: k for k in looks})]
        for carrier, (title, breaks) in zip([ae, *carriers], legends, strict=False):
            if getattr(plot.labels, carrier) is None:
                setattr(plot.labels, carrier, title)
            if plot.scales.get_scales(carrier) is None:
                scale = getattr(p9, f"scale_{carrier}_manual")(looks)
                scale.breaks, scale.labels = list(breaks), list(breaks.values())
                scale.limits = list(looks)
                plot.scales.append(scale)
            if carrier != ae:
                keys_alone = legend_keys(
                    p9.aes(**{carrier: carrier}), inherit_aes=False
                )
                keys_alone.environment = plot.environment
                carried.append((p9.ggplot() + keys_alone).layers[0])
                carried[-1].data = pd.DataFrame()
    return carried


def title_legends(plan: Plan, mappings: Iterable[Any], plot: Any) -> None:
    """
    A legend that is titled by its mapping takes the variable's name.
    """
    name, dictionary = naming(plan), plan.request.dictionary
    for ae, code in (item for mapping in mappings for item in mapping.items()):
        code = getattr(code, "after_stat", None) or code
        if (
            ae in ("x", "y")
            or not isinstance(code, str)
            or getattr(plot.labels, ae, None) != code
        ):
            continue
        if (
            code == "slice"
            and code not in plan.table
            and len(every := _distinct(plan)) == 1
        ):
            setattr(
                plot.labels,
                ae,
                literal(", ".join(name(m.name) for m in every[0].shown)),
            )
        elif dictionary.keys() & {code, *columns_named(code, dictionary)}:
            setattr(plot.labels, ae, literal(name(code)))


def colour_levels(frames: Iterable[pd.DataFrame], plot: Any, ink: Ink) -> None:
    """
    plotnine's hues are all one grey in print.
    """
    for frame in frames:
        for ae in frame.columns.intersection(["color", "fill"]):
            column = frame[ae]
            is_ordered = values.is_factor(column) and column.cat.ordered
            is_unordered = (
                column.dtype.kind in "ObUS" and not is_ordered and not is_as_is(column)
            )
            if is_unordered and plot.scales.get_scales(ae) is None:
                scale = getattr(p9, f"scale_{ae}_discrete")()
                scale.palette = partial(palettes.qualitative, is_dark=ink.is_dark)
                plot.scales.append(scale)


class legend_keys(p9.geom_blank):
    """
    Draws nothing but the keys of a carried legend, whose values are colours.
    """

    DEFAULT_AES = {"fill": None, "shape": None, "alpha": None}

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        (carrier,) = lyr.mapping
        line = {"color": data[carrier], "alpha": 1, "size": 0.75, "linetype": "solid"}
        return p9.geom_path.draw_legend(pd.Series(line), da, lyr)
