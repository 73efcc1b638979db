"""Which layers follow into partial coordinates, and which stay where they are."""

from __future__ import annotations

from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError
from plotnine.mapping.aes import POSITION_AESTHETICS

from ..data.names import canonical
from ..figure.aesthetics import at_stage, mentions
from ..figure.plan import Plan
from .roles import layer_name, model_geom, model_stat

POSITIONS = POSITION_AESTHETICS | {"lower", "middle", "upper", "sample", "geometry"}


def merged_mapping(layer: Any, plot_mapping: Any) -> dict[str, Any]:
    inherited = plot_mapping if layer.inherit_aes else {}
    merged = {**inherited, **layer.mapping}
    return {ae: v for ae, v in merged.items() if ae not in layer.geom.aes_params}


def followed_axes(layer: Any, plot_mapping: Any, plan: Plan) -> dict[str, str] | None:
    """
    For each position aesthetic that follows, the axis it takes its values from.
    `None` if the layer stays.
    """
    lead_mapping, model = plan.request.mapping, plan.models[0]
    is_ours = isinstance(layer.geom, model_geom) or isinstance(layer.stat, model_stat)
    if not (layer.inherit_aes or is_ours):
        return None
    weight = layer.mapping.get("weight")
    if is_ours and weight is not None and not _same(weight, lead_mapping.get("weight")):
        raise PlotnineError(
            f"{layer_name(layer)} maps a weight that the model does not have. Map "
            "it in ggplot(), or in the layer that names the model."
        )
    mapping = merged_mapping(layer, plot_mapping)
    positions = {
        ae: v for ae, v in at_stage(mapping, "start").items() if ae in POSITIONS
    }
    spellings = {
        "x": [lead_mapping.get("x")],
        "y": [lead_mapping.get("y"), model.outcome.name],
    }
    if "x" not in lead_mapping and "x" in positions and len(model.variables.uses) == 1:
        spellings["x"] += model.variables.uses
    following = {
        ae: ae[0]
        for ae, value in positions.items()
        if any(_same(value, known) for known in spellings.get(ae[0], []))
    }
    strays = {
        ae: v
        for ae, v in positions.items()
        if ae not in following and not _is_constant(v)
    }
    has_own_frame = layer._data is not None and not callable(layer._data)
    reads_raw = any(mentions(v, name) for v in strays.values() for name in plan.table)
    if strays and has_own_frame and not (following or reads_raw or is_ours):
        return None  # an annotation, from a table of its own
    for ae, value in strays.items():
        shown = f"`{value}`" if isinstance(value, str) else "values of its own"
        raise PlotnineError(
            f"{layer_name(layer)} maps {ae} to {shown}, which has no place on the "
            "partial axes. Let it inherit the plot's x and y, or give it "
            "inherit_aes=False to draw those values as they are."
        )
    fixed = mapping.keys() | layer.geom.aes_params.keys()
    following |= {axis: axis for axis in "xy" if axis not in fixed}
    computed = at_stage(mapping, "after_stat")
    return following if following or is_ours or computed else None


def _same(value: Any, known: Any) -> bool:
    if isinstance(value, str) and isinstance(known, str):
        return canonical(value) == canonical(known)
    if known is None or isinstance(value, str) or isinstance(known, str):
        return False
    return value is known or pd.Index(np.ravel(value)).equals(pd.Index(np.ravel(known)))


def _is_constant(value: Any) -> bool:
    if not isinstance(value, str):
        return isinstance(value, Number)
    try:
        float(value.replace("np.", ""))
    except ValueError:
        return False
    return True
