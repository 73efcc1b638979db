"""Turn a formula's evaluated factors into the columns of a design."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from . import values
from .arrays import Floats, Ints, take
from .design import Design, Term, factor_argument, with_compound_variables
from .errors import check_design_size
from .expressions import Evaluated, Expression, evaluate
from .formula import Formula, Product, label
from .table import Table

Data: TypeAlias = pd.Series | pd.DataFrame


@dataclass
class Coding:
    """
    How one factor of one term becomes columns.
    """

    expression: Expression
    names: list[str]
    levels: pd.Index | None = None
    #: A row for each level. Without it, the last levels get a dummy each.
    contrasts: Floats | None = None

    def column(self, data: Data, index: int) -> Any:
        if isinstance(data, pd.DataFrame):
            return data.iloc[:, index].to_numpy()
        if self.levels is None:
            return values.as_floats(data)
        codes = values.codes_of(data)
        if self.contrasts is not None:
            return self.contrasts[codes, index]
        return codes == len(self.levels) - len(self.names) + index


class FormulaDesign:
    """
    Builds the `Design` of a formula on some rows of a table.
    """

    def __init__(
        self,
        formula: Formula,
        factors: Mapping[Expression, Evaluated],
        table: Table,
        outer: Mapping[str, Any],
        rows: Ints | None,
        keep_reference: bool,
    ) -> None:
        self.factors, self.table, self.outer, self.rows = factors, table, outer, rows
        self.n_rows = table.n_rows if rows is None else len(rows)
        self.intercept = formula.intercept or bool(formula.absorbed)
        self.data = {
            expression: self._in_sample(factors[expression], keep_reference)
            for product in formula.terms
            for expression in product
        }
        self.products = formula.terms
        self.recipes: list[list[tuple[Coding, int]]] = []

    def build(self) -> Design:
        reduced = self._reduced_flags()
        widths = [
            math.prod(map(self._width, product, flags))
            for product, flags in zip(self.products, reduced, strict=True)
        ]
        if widths:
            widest = label(self.products[int(np.argmax(widths))])
            check_design_size(self.n_rows, sum(widths), widest)
        names: list[str] = []
        terms = []
        for product, flags in zip(self.products, reduced, strict=True):
            codings = list(map(self._coding, product, flags))
            choices = [[(c, i) for i in range(len(c.names))] for c in codings]
            # As in R and patsy, the first factor varies fastest.
            recipes = [list(parts[::-1]) for parts in itertools.product(*choices[::-1])]
            columns = tuple(range(len(names), len(names) + len(recipes)))
            names += [":".join(c.names[i] for c, i in parts) for parts in recipes]
            self.recipes += recipes
            variables = (name for e in product for name in self._variables(e))
            terms.append(Term(label(product), tuple(dict.fromkeys(variables)), columns))
        single = {label(product) for product in self.products if len(product) == 1}
        return Design(
            names=names,
            terms=with_compound_variables(terms, single),
            intercept=self.intercept,
            n_rows=self.n_rows,
            write_column=partial(self._write, self.data.__getitem__),
            matrix_at=self.matrix_at,
            variable=cache(self.variable),
        )

    def matrix_at(self, frame: pd.DataFrame, columns: Sequence[int]) -> Floats:
        table = Table(frame)

        @cache
        def data_at(expression: Expression) -> Data:
            if expression.text in table:
                data: Data = table[expression.text]
            else:
                state = self.factors[expression].state
                data = evaluate(expression, table, self.outer, state).data
            fitted = self.data[expression]
            if isinstance(data, pd.Series) and self.factors[expression].is_factor:
                return values.as_factor(data, fitted.cat.categories)
            return data

        matrix = np.empty((len(frame), len(columns)), order="F")
        for column, target in zip(columns, matrix.T, strict=True):
            self._write(data_at, column, target)
        return matrix

    def variable(self, name: str) -> pd.Series:
        own = [
            factor.data
            for expression, factor in self.factors.items()
            if expression in self.data
            and isinstance(factor.data, pd.Series)
            and name in (expression.text, factor_argument(expression.text))
        ]
        factors = [data for data in own if values.is_factor(data)]
        if factors or own:
            return take((factors or own)[0], self.rows)
        column = evaluate(Expression(name), self.table, {}, any_text=True).data
        return take(values.as_variable(column), self.rows)

    def _write(
        self, data_of: Callable[[Expression], Data], column: int, target: Floats
    ) -> None:
        first, *rest = (
            coding.column(data_of(coding.expression), index)
            for coding, index in self.recipes[column]
        )
        target[:] = first
        for part in rest:
            target *= part

    def _in_sample(self, factor: Evaluated, keep_reference: bool) -> Data:
        if isinstance(factor.data, pd.DataFrame):
            return factor.data if self.rows is None else factor.data.iloc[self.rows]
        data = take(factor.data, self.rows)
        # Where a panel lacks the reference level, a coefficient of the same
        # name must not silently compare with another level.
        if not factor.is_factor or (keep_reference and factor.contrasts is not None):
            return data
        return values.without_unused(data, keep_first=keep_reference)

    def _variables(self, expression: Expression) -> tuple[str, ...]:
        factor = self.factors[expression]
        others = {
            n for e in self.data if e != expression for n in self.factors[e].sources
        }
        # A cut of x belongs to x's component, but a season is not part of a trend.
        stands_alone = ".dt." in expression.text or not others & set(factor.sources)
        is_derived = factor_argument(expression.text) not in factor.sources
        if (factor.is_factor and is_derived and stands_alone) or not factor.sources:
            return (expression.text,)
        return factor.sources

    def _reduced_flags(self) -> list[list[bool]]:
        """
        R's rule: a factor loses a level if the term without it is in the model.
        """
        spanned: set[frozenset[Expression]] = {frozenset()} if self.intercept else set()
        flags = []
        for product in sorted(self.products, key=len):
            flags.append(
                (product, [frozenset(product) - {e} in spanned for e in product])
            )
            spanned.add(frozenset(product))
            if all(self.factors[e].is_factor for e in product):
                spanned.add(frozenset())
        by_product: dict[Product, list[bool]] = dict(flags)
        return [by_product[product] for product in self.products]

    def _width(self, expression: Expression, reduced: bool) -> int:
        data = self.data[expression]
        if isinstance(data, pd.DataFrame):
            return data.shape[1]
        return len(data.cat.categories) - reduced if values.is_factor(data) else 1

    def _coding(self, expression: Expression, reduced: bool) -> Coding:
        data, text = self.data[expression], expression.text
        if isinstance(data, pd.DataFrame):
            return Coding(expression, [f"{text}[{key}]" for key in data])
        if not values.is_factor(data):
            return Coding(expression, [text])
        levels, contrasts = data.cat.categories, self.factors[expression].contrasts
        if not reduced:
            return Coding(expression, [f"{text}[{level}]" for level in levels], levels)
        if contrasts is None:
            return Coding(expression, [f"{text}[T.{v}]" for v in levels[1:]], levels)
        return _custom_coding(expression, levels, contrasts)


def _custom_coding(expression: Expression, levels: pd.Index, contrasts: Any) -> Coding:
    from formulaic.transforms.contrasts import Contrasts, CustomContrasts

    try:
        contrasts = contrasts() if isinstance(contrasts, type) else contrasts
        if not isinstance(contrasts, Contrasts):
            contrasts = CustomContrasts(contrasts)
        matrix = contrasts.get_coding_matrix(list(levels))
    except (ValueError, TypeError, IndexError) as error:
        raise PlotnineError(
            f"The contrasts of `{expression.text}` do not suit its levels: {error}"
        ) from error
    pattern = contrasts.get_factor_format(list(levels))
    names = [pattern.format(name=expression.text, field=field) for field in matrix]
    return Coding(expression, names, levels, matrix.to_numpy(dtype=float))
