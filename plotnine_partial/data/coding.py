"""
The design of a formula. formulaic decides its columns and contrasts; they are
multiplied out here, straight into the solver's matrix.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from . import values
from .arrays import Floats, Ints, take
from .design import Design, Factor, Term
from .expressions import Evaluated, Expression, evaluate
from .formula import Formula, label
from .refusals import check_design_size
from .table import Table

Data: TypeAlias = Floats | pd.Series | pd.DataFrame
#: The factors of some columns, by number, and whether each loses a level
Block = tuple[tuple[int, bool], ...]


@dataclass
class Coding:
    """
    How one factor of one term becomes columns.
    """

    expression: Expression
    names: list[str]
    n_levels: int = 0
    #: A row for each level. Without it, the last levels get a dummy each.
    contrasts: Floats | None = None

    def column(self, data: Data, index: int, rows: Ints | None) -> Any:
        if isinstance(data, pd.DataFrame):
            return take(data.iloc[:, index].to_numpy(), rows)
        if isinstance(data, np.ndarray):
            return take(data, rows)
        codes = take(values.codes_of(data), rows)
        if self.contrasts is not None:
            return self.contrasts[codes, index]
        return codes == self.n_levels - len(self.names) + index


class FormulaDesign(Design):
    """
    `data` holds each factor in the sample's rows, which are `rows` of the table.
    """

    def __init__(
        self,
        formula: Formula,
        factors: Mapping[Expression, Evaluated],
        data: Mapping[Expression, Data],
        table: Table,
        outer: Mapping[str, Any],
        rows: Ints | None,
    ) -> None:
        self._factors, self._data = factors, data
        self.table, self._outer, self._rows = table, outer, rows
        self.n_rows = table.n_rows if rows is None else len(rows)
        self.intercept = formula.intercept or bool(formula.absorbed)
        self.names, self.terms = [], []
        self._recipes: list[tuple[tuple[Coding, int], ...]] = []

        order = list(factors)
        structure = _structure(
            tuple(tuple(map(order.index, product)) for product in formula.terms),
            tuple(factor.is_factor for factor in factors.values()),
            self.intercept,
        )
        widths = [
            sum(math.prod(self._width(order[i], r) for i, r in b) for b in blocks)
            for blocks in structure
        ]
        if widths:
            widest = label(formula.terms[int(np.argmax(widths))])
            check_design_size(self.n_rows, sum(widths), widest)
        for product, blocks in zip(formula.terms, structure, strict=True):
            start = len(self.names)
            for block in blocks:
                self._add([self._coding(order[i], reduced) for i, reduced in block])
            described = (
                Factor(e.text, factors[e].sources, factors[e].is_factor)
                for e in product
            )
            columns = tuple(range(start, len(self.names)))
            self.terms.append(Term(label(product), tuple(described), columns))

    def _add(self, codings: list[Coding]) -> None:
        choices = [[(c, i) for i in range(len(c.names))] for c in codings]
        for parts in itertools.product(*choices[::-1]):  # the first varies fastest
            self._recipes.append(parts[::-1])
            self.names.append(":".join(c.names[i] for c, i in parts[::-1]))

    def write(
        self,
        column: int,
        target: Floats,
        rows: Ints | None,
        data: Mapping[Expression, Data] | None = None,
    ) -> None:
        first, *rest = (
            coding.column((data or self._data)[coding.expression], index, rows)
            for coding, index in self._recipes[column]
        )
        target[:] = first
        for part in rest:
            target *= part

    def evaluate(self, term: Term, frame: pd.DataFrame) -> Floats:
        table, codes = Table(frame), {factor.code for factor in term.factors}
        data, known = {}, np.ones(len(frame), bool)
        for expression, fitted in self._factors.items():
            if expression.text not in codes:
                continue
            new: Any = table.get(expression.text)
            if new is None:
                new = evaluate(expression, table, self._outer, fitted.state, True).data
            if fitted.is_factor:
                new = values.as_factor(new, self._factor(expression).cat.categories)
                known &= values.codes_of(new) >= 0
            elif new.ndim == 1:
                new = values.as_floats(values.plain(new))
            data[expression] = new
        matrix = np.empty((len(frame), len(term.columns)), order="F")
        for column, target in zip(term.columns, matrix.T, strict=True):
            self.write(column, target, None, data)
        matrix[~known] = np.nan
        return matrix

    def on(
        self, table: Table, read: Mapping[Expression, Evaluated], rows: Ints | None
    ) -> FormulaDesign:
        """
        The same columns in some rows of another table, which has been `read` with
        the levels and knots of the whole model.
        """
        other = copy(self)
        other.table, other._rows, other._factors = table, rows, read
        other.n_rows = table.n_rows if rows is None else len(rows)
        other._data = data = {}
        for expression, fitted in self._factors.items():
            factor, own, local = read[expression], self._data[expression], rows
            if any(fitted.state.values()) and fitted.state is not factor.state:
                part, local = table.part(fitted.sources, rows), None
                factor = evaluate(expression, part, self._outer, fitted.state)
            data[expression] = in_rows(factor, local)
            if isinstance(own, pd.Series):
                data[expression] = values.like(other._factor(expression), own)
        return other

    def subset(self, rows: Ints) -> FormulaDesign:
        other = copy(self)
        other._rows = rows if self._rows is None else self._rows[rows]
        other._data = {e: _taken(data, rows) for e, data in self._data.items()}
        other.n_rows = len(rows)
        return other

    def source(self, name: str) -> pd.Series:
        return values.plain(take(self.table[name], self._rows))

    def levels(self, factor: Factor) -> pd.Series:
        whole = next(f for e, f in self._factors.items() if e.text == factor.code)
        is_local = len(whole.data) != self.table.n_rows
        data = self._data[whole.expression] if is_local else whole.data
        assert isinstance(data, pd.Series)
        return data if is_local else take(data, self._rows)

    def _factor(self, expression: Expression) -> pd.Series:
        return cast(pd.Series, self._data[expression])

    def _width(self, expression: Expression, reduced: bool) -> int:
        data = self._data[expression]
        if isinstance(data, pd.DataFrame):
            return data.shape[1]
        return 1 if isinstance(data, np.ndarray) else len(data.cat.categories) - reduced

    def _coding(self, expression: Expression, reduced: bool) -> Coding:
        data, text = self._data[expression], expression.text
        if isinstance(data, pd.DataFrame):
            return Coding(expression, [f"{text}[{key}]" for key in data])
        if isinstance(data, np.ndarray):
            return Coding(expression, [text])
        levels, contrasts = data.cat.categories, self._factors[expression].contrasts
        if reduced and contrasts is not None:
            return _custom_coding(expression, levels, contrasts)
        names = [f"{text}[{'T.' * reduced}{level}]" for level in levels[int(reduced) :]]
        return Coding(expression, names, len(levels))


def in_rows(factor: Evaluated, rows: Ints | None) -> Data:
    is_number = isinstance(factor.data, pd.Series) and not factor.is_factor
    return _taken(factor.floats if is_number else factor.data, rows)


def _taken(data: Data, rows: Ints | None) -> Data:
    if isinstance(data, pd.DataFrame):
        return data if rows is None else data.iloc[rows]
    return take(data, rows)


@lru_cache(maxsize=64)
def _structure(
    terms: tuple[tuple[int, ...], ...], categorical: tuple[bool, ...], intercept: bool
) -> list[list[Block]]:
    """
    Each term's blocks of columns, as formulaic lays them out for stand-in data.
    """
    if not any(categorical):
        return [[tuple((index, False) for index in term)] for term in terms]
    import formulaic

    stand_in = {
        f"f{index}": pd.Categorical(["a", "b"]) if is_categorical else [0.0, 1.0]
        for index, is_categorical in enumerate(categorical)
    }
    labels = {":".join(f"f{index}" for index in term): term for term in terms}
    formula = " + ".join([str(int(intercept)), *labels])
    matrix = formulaic.model_matrix(formula, pd.DataFrame(stand_in), context={})
    blocks = {
        frozenset(int(factor.expr[1:]) for factor in entry.term.factors): [
            {int(part.factor.expr[1:]): part.reduced for part in scoped.factors}
            for scoped in entry.scoped_terms
        ]
        for entry in matrix.model_spec.structure[int(intercept) :]
    }
    return [
        [
            tuple((index, block[index]) for index in term if index in block)
            for block in blocks[frozenset(term)]
        ]
        for term in terms
    ]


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
    return Coding(expression, names, len(levels), matrix.to_numpy(dtype=float))
