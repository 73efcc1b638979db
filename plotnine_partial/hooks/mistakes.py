"""Arguments in the wrong place, which plotnine would ignore or not explain."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from plotnine import position_identity
from plotnine.exceptions import PlotnineError

from ..data.refusals import listing
from ..figure.aesthetics import at_stage
from .roles import layer_name, model_geom, model_stat

_KEYWORDS = {
    "weight": "aes(weight=)",
    "weights": "aes(weight=)",
    "formula": "model=",
    "fml": "model=",
}
_PARAMETERS = (
    "controls",
    "absorb",
    "model",
    "offset",
    "vcov",
    "cluster",
    "weight_type",
)
_AESTHETICS = {"weights": "aes(weight=)"} | {
    name: f"the layer's parameter {name}=" for name in _PARAMETERS
}


def check_arguments(layer: object, first: Any, keywords: Mapping[str, Any]) -> None:
    name = type(layer).__name__
    is_data = (
        hasattr(first, "columns") or hasattr(first, "to_pandas") or callable(first)
    )
    if not (first is None or isinstance(first, Mapping) or is_data):
        raise PlotnineError(
            f"The first argument of {name} is a mapping, not a {type(first).__name__}. "
            "Give the others by name, as in model=, controls= or format=."
        )
    for keyword in _KEYWORDS.keys() & keywords.keys():
        raise PlotnineError(f"{name} has no {keyword}=. Use {_KEYWORDS[keyword]}.")


def check_aesthetics(mapping: Mapping[str, Any]) -> None:
    for name in _AESTHETICS.keys() & mapping.keys():
        raise PlotnineError(
            f"aes({name}=) would not reach the model. Use {_AESTHETICS[name]}."
        )


def check_layer(layer: Any, mapping: Mapping[str, Any], passes_rows: bool) -> None:
    """
    Refuse what one of our layers was asked for and would not do.
    """
    name, geom = layer_name(layer), layer.geom
    is_lead = isinstance(layer.stat, model_stat)
    if not (is_lead or isinstance(geom, model_geom)):
        return
    for ae in {"x", "y"} & (mapping.keys() - at_stage(mapping, "start").keys()) | (
        {"x", "y"} & at_stage(mapping, "after_stat").keys()
    ):
        raise PlotnineError(
            f"after_stat() cannot replace the {ae} of {name}. Plot the columns of "
            "partial_data() instead."
        )
    if is_lead or not isinstance(geom, model_geom):
        return
    if not passes_rows:
        raise PlotnineError(f"{name} computes its own rows. Remove stat=.")
    for ae in {"x", "y"} & geom.aes_params.keys():
        raise PlotnineError(f"{name} takes its {ae} from the model. Remove {ae}=.")
    for ae in (
        set(geom.asked()) - geom.DEFAULT_AES.keys() - {"x", "y", "group", "weight"}
    ):
        raise PlotnineError(
            f"{name} has no aesthetic `{ae}`. It has {listing(geom.DEFAULT_AES)}."
        )
    if "corner" in geom.params and not isinstance(layer.position, position_identity):
        raise PlotnineError(f"{name} places itself. Remove position=, or use corner=.")
