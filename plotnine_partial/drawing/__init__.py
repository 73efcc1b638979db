"""
Fast points, curves and label placement, with matplotlib and numpy alone.

Its classes derive from matplotlib's, which plotnine does not import until it
draws. So each name here is loaded when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import (
        annotations,
        corners,
        dry_run,
        edges,
        flatten,
        hooks,
        marks,
        metrics,
        styles,
        tex,
        wrapping,
    )

__all__ = [
    "annotations",
    "corners",
    "dry_run",
    "edges",
    "flatten",
    "hooks",
    "marks",
    "metrics",
    "styles",
    "tex",
    "wrapping",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
