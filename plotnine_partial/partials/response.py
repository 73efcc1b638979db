"""From the scale that a model is linear on to the one that readers think in."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import Floats
from ..data.design import Design
from ..data.expressions import Expression, evaluate
from ..data.names import columns_named, syntax_tree
from ..data.table import Table
from ..models.outcome import Outcome

Function = Callable[[Floats], Floats]
#: Each transform of a response, its inverse, and whether it is a plain log
_TRANSFORMS: tuple[tuple[Function, Function, bool], ...] = (
    (np.log, np.exp, True),
    (np.log10, lambda y: 10**y, True),
    (np.log2, np.exp2, True),
    (np.log1p, np.expm1, False),
    (np.sqrt, lambda y: y.clip(0) ** 2, False),
    (np.cbrt, lambda y: y**3, False),
)


@dataclass(frozen=True)
class Unwritten:
    """
    The inverse of the log or root that a response was written in.
    """

    name: str
    inverse: Function
    is_log: bool


@dataclass(frozen=True)
class ResponseScale:
    function: Function
    #: With {} for the response's name
    title: str
    name: str
    is_ratio: bool = False
    is_difference: bool = False

    def __call__(self, heights: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.function(heights)


def unwritten(name: str, y: Floats, design: Design) -> Unwritten | None:
    """
    Found by value: the response must equal that transform of what it is made from.
    """
    for code, raw in _arguments(name, design):
        for forward, inverse, is_log in _TRANSFORMS:
            with np.errstate(all="ignore"):
                if np.allclose(forward(raw), y, 1e-9, 1e-12) and not np.allclose(
                    raw, y
                ):
                    return Unwritten(code, inverse, is_log)
    return None


def _arguments(name: str, design: Design) -> Iterator[tuple[str, Floats]]:
    """
    The columns in a response's code, and then what its outermost function is given.
    """
    if name in design.table:
        return
    sources = {n: design.source(n) for n in columns_named(name, design.table)}
    table = Table(pd.DataFrame(sources))
    codes, tree = list(sources), syntax_tree(name) if sources else None
    while isinstance(tree, ast.Call | ast.BinOp):
        inner = tree.args[:1] if isinstance(tree, ast.Call) else [tree.left]
        tree = next(iter(inner), None)
        codes += [ast.unparse(tree)] if tree else []
    for code in codes:
        try:
            data = evaluate(Expression.of(code, table, "response"), table, {}).data
        except PlotnineError:
            continue
        if isinstance(data, pd.Series) and values.is_number(data):
            yield code, values.as_floats(data)


def own_units(outcome: Outcome, written: Unwritten | None) -> ResponseScale:
    def function(heights: Floats) -> Floats:
        if outcome.family is not None:
            means = outcome.family.fitted(heights)
            # Across zero, an inverse link comes back from the other side.
            is_lost = (heights <= 0) & (outcome.link in ("inverse", "inversesquared"))
            heights = np.where(is_lost, np.inf, means)
        return written.inverse(heights) if written else heights

    title = "Probability of {}" if outcome.is_binomial else "{}"
    return ResponseScale(function, title, written.name if written else outcome.name)


def against_reference(outcome: Outcome, written: Unwritten | None) -> ResponseScale:
    link, name = outcome.link, written.name if written else outcome.name
    if link is None and written is None:
        return ResponseScale(np.asarray, "Difference in {}", name, is_difference=True)
    if link is None and written and written.is_log:
        return ResponseScale(written.inverse, "Ratio of {}", name, is_ratio=True)
    if written is None and outcome.ratio:
        return ResponseScale(np.exp, outcome.ratio, name, is_ratio=True)
    cause = f"`{outcome.name}`" if written else f"the {link} link"
    raise PlotnineError(
        f"A ratio to reference= is not defined for {cause}: it would depend on the "
        "other terms. Remove reference=, or use scale='link' for a difference."
    )
