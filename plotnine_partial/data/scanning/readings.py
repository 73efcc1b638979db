"""The things that a figure computes from each row, checked to need no other row."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from .. import values
from ..arrays import Ints
from ..expressions import Expression, evaluate
from ..names import syntax_tree
from ..table import Table
from ..transforms import SCALINGS, SPLINES
from .keys import keys_of


class Reading(NamedTuple):
    text: str
    sources: tuple[str, ...]
    of: Callable[[Table], pd.Series | pd.DataFrame]
    #: In the model: "response", "term", "weight", or "key" for effects and clusters.
    #: In the plot: "axis", "facet", "look" for an aesthetic, or "text" for a name.
    role: str

    @classmethod
    def of_model(
        cls, expression: Expression, table: Table, outer: Mapping[str, Any], role: str
    ) -> Reading:
        if expression.given is not None:
            raise not_a_column(expression.text)
        plain = _without_bases(expression) if expression.is_code else expression

        def read(batch: Table) -> pd.Series | pd.DataFrame:
            evaluated = evaluate(plain, batch, outer, any_text=True)
            data, known = evaluated.data, evaluated.known
            return data if known.all() else data.where(pd.Series(known), axis=0)

        return cls(expression.text, expression.sources(table), read, role)

    def check_row_wise(self, table: Table) -> None:
        """
        Parts of the rows must get the values that they have among all of them.
        """
        if self.text in table:
            return
        whole = pd.DataFrame(self.of(table))
        for rows in _probes(table, self.sources):
            try:
                part = pd.DataFrame(self.of(table.part(self.sources, rows)))
            except PlotnineError:
                part = whole[:0]
            if not _agree(part, whole.iloc[rows]):
                raise _needs_other_rows(self.text)


def not_a_column(name: str) -> PlotnineError:
    return PlotnineError(
        f"The rows of a scan have no order to match the values given for `{name}` to. "
        "Add them to the source as a column, and map its name."
    )


def _needs_other_rows(text: str) -> PlotnineError:
    return PlotnineError(
        f"`{text}` looks at other rows, and a scan sees one batch at a time. Compute "
        "it in the source's engine, as a column, or write a mean out as a number."
    )


def _without_bases(expression: Expression) -> Expression:
    """
    A spline's argument in place of the spline, whose knots are not yet known.
    """

    class Bare(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> Any:
            name = getattr(node.func, "id", None)
            if name in SCALINGS:
                raise _needs_other_rows(expression.text)
            is_basis = name in SPLINES and node.args
            return self.visit(node.args[0]) if is_basis else self.generic_visit(node)

    try:
        tree = syntax_tree(expression.text)
    except SyntaxError:
        return expression
    before, after = ast.unparse(tree), ast.unparse(Bare().visit(tree))
    return expression if before == after else Expression(after, True)


def _probes(table: Table, sources: tuple[str, ...]) -> list[Ints]:
    every = np.arange(table.n_rows)
    lone = {0, table.n_rows - 1}
    for name in sources:
        column = values.plain(table[name])
        lone.add(int(column.isna().to_numpy().argmax()))
        if values.is_number(column) or values.is_time(column):
            numbers = np.nan_to_num(values.as_floats(column))
            lone |= {int(numbers.argmin()), int(numbers.argmax())}
    return [every[::-2], *(every[[row]] for row in lone)]


def _agree(got: pd.DataFrame, want: pd.DataFrame) -> bool:
    if got.shape != want.shape:
        return False
    for (_, first), (_, second) in zip(got.items(), want.items(), strict=True):
        if first.dtype.kind == second.dtype.kind == "f":
            if not np.allclose(first, second, 1e-12, 0, equal_nan=True):
                return False
        elif not np.array_equal(keys_of(first), keys_of(second)):
            return False
    return True
