"""A comparison with a missing value is missing, as in R."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Container
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Bools

#: The name by which watched code reaches `Comparisons.watch`
WATCH = "watch_comparison_"


class Comparisons:
    """
    Python says False to `nan > 3`. Columns that pass through `watch` note each
    such answer, and can give the other one: a row whose value then changes
    rests on an answer that nobody knows.
    """

    def __init__(self, reversed_ones: Container[int] = ()) -> None:
        #: For each comparison that met a missing value, where it did
        self.gaps: list[Bools] = []

        def watched(compare: Callable[[Any, Any], Any]) -> Any:
            def method(left: pd.Series, right: Any) -> Any:
                result = compare(pd.Series(left, copy=False), right)
                gaps = left.isna().to_numpy() | np.asarray(pd.isna(right))
                if result.dtype == bool and gaps.any():
                    if len(self.gaps) in reversed_ones:
                        result = result ^ gaps
                    self.gaps.append(gaps)
                return self.watch(result)

            return method

        names = ("lt", "le", "gt", "ge", "eq", "ne")
        methods = {f"__{name}__": watched(getattr(operator, name)) for name in names}
        methods |= {name: methods[f"__{name}__"] for name in names}
        self._series = type(
            "Series", (pd.Series,), {**methods, "_constructor": property(type)}
        )

    def watch(self, values: Any) -> Any:
        is_column = isinstance(values, pd.Series | np.ndarray) and values.ndim == 1
        return self._series(values, copy=False) if is_column else values


def with_watched_operands(tree: ast.expr) -> ast.expr:
    """
    Accessors and numpy return plain columns, so watch what is compared again.
    """
    for node in [n for n in ast.walk(tree) if isinstance(n, ast.Compare)]:
        operands: list[ast.expr] = [
            ast.Call(ast.Name(WATCH, ast.Load()), [operand], [])
            for operand in (node.left, *node.comparators)
        ]
        node.left, *node.comparators = operands
    return tree
