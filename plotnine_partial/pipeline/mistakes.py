"""Arguments in the wrong place, which plotnine would ignore or not explain."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from plotnine.exceptions import PlotnineError

_KEYWORDS = {
    "weight": "aes(weight=)",
    "weights": "aes(weight=)",
    "formula": "model=",
    "fml": "model=",
}
_PARAMETERS = ("controls", "absorb", "model", "offset", "vcov", "cluster")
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
