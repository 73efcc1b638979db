"""The design that another library's result holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from . import values
from .arrays import Floats, Ints, take
from .design import Design, Factor, Term
from .expressions import Expression, evaluate
from .names import columns_named, factor_argument
from .table import Table
from .variables import Variables, is_column


@dataclass(frozen=True)
class HeldTerm:
    label: str
    #: The code of each factor, and whether it was taken as categorical
    factors: dict[str, bool]
    columns: Sequence[str]
    #: Builds the term's columns from other data
    build: Callable[[pd.DataFrame], Any] | None = None


class HeldDesign(Design):
    """
    `table` is the data in the rows of `held`, which has any intercept in it.
    """

    def __init__(
        self,
        held: pd.DataFrame,
        terms: Iterable[HeldTerm] | None,
        table: Table,
        outer: Mapping[str, Any],
        has_effects: bool = False,
    ) -> None:
        self.held, self.table, self._outer = held.to_numpy(dtype=float), table, outer
        self.n_rows = len(held)
        self._rows: Ints | None = None
        every = [str(name) for name in held.columns]
        ends_agree = (self.held[0] == self.held[-1]) & (self.held[0] != 0)
        candidates = (
            c for c in np.flatnonzero(ends_agree) if not np.ptp(self.held[:, c])
        )
        #: Any further constant column is a constant term
        self.constant = list(candidates)[:1]
        self.slopes = [c for c in range(len(every)) if c not in self.constant]
        self.intercept = bool(self.constant) or has_effects
        self.names = [every[column] for column in self.slopes]
        if terms is None:
            terms = [HeldTerm(name, {name: False}, [name]) for name in every]
        position = {name: index for index, name in enumerate(self.names)}
        self._held_terms = {
            Term(
                term.label,
                tuple(self._factor(*factor) for factor in term.factors.items()),
                tuple(position[name] for name in term.columns if name in position),
            ): term
            for term in terms
            if position.keys() & set(term.columns)
        }
        self.terms = list(self._held_terms)

    def _factor(self, code: str, is_categorical: bool) -> Factor:
        return Factor(code, tuple(columns_named(code, self.table)), is_categorical)

    def in_rows(self, rows: Ints | None) -> HeldDesign:
        part = copy(self)
        part._rows, part.n_rows = rows, len(self.held) if rows is None else len(rows)
        return part

    def write(self, column: int, target: Floats, rows: Ints | None) -> None:
        rows = rows if self._rows is None else take(self._rows, rows)
        target[:] = take(self.held[:, self.slopes[column]], rows)

    def evaluate(self, term: Term, frame: pd.DataFrame) -> Floats:
        held = self._held_terms[term]
        assert held.build is not None
        built = held.build(frame).reindex(frame.index)
        return built[[self.names[column] for column in term.columns]].to_numpy(float)

    def source(self, name: str) -> pd.Series:
        return values.plain(take(self.table[name], self._rows))

    def levels(self, factor: Factor) -> pd.Series:
        code = factor_argument(factor.code) or factor.code
        expression = Expression.of(code, self.table, "factor")
        if factor.code.startswith("C(") and "levels" in factor.code:
            expression = Expression(factor.code, True)
        column = evaluate(expression, self.table, self._outer, any_text=True).data
        return values.without_unused(values.as_factor(take(column, self._rows)))

    def check_unchanged(self, response: str, y: Floats) -> None:
        """
        A result may keep the user's own frame, not a copy of it.
        """
        variables = Variables(self)
        changed = [term.label for term in self.terms if variables.has_changed(term)]
        columns = {response: y} | {
            term.factors[0].sources[0]: self.held[:, self.slopes[term.columns[0]]]
            for term in self.terms
            if len(term.factors) == 1
            and is_column(term.factors[0])
            and not term.factors[0].is_categorical
        }
        for name, used in columns.items():
            column = self.source(name) if name in self.table else None
            if column is not None and column.dtype == float and (column != used).any():
                changed.append(name)
        for name in changed:
            raise PlotnineError(
                f"`{name}` has changed in the model's data frame since the "
                "fit, so its rows cannot be identified. Fit the model again."
            )


def terms_of_spec(spec: Any, context: Mapping[str, Any]) -> list[HeldTerm]:
    """
    The terms of formulaic's ModelSpec, or of patsy's DesignInfo.
    """
    if hasattr(spec, "structure"):
        return [_formulaic_term(spec, entry, context) for entry in spec.structure]
    return [_patsy_term(spec, term) for term in spec.terms]


def _formulaic_term(spec: Any, entry: Any, context: Mapping[str, Any]) -> HeldTerm:
    def is_categorical(code: str) -> bool:
        kind, _ = spec.encoder_state.get(code, (None, None))
        return kind is not None and kind.name == "CATEGORICAL"

    def build(frame: pd.DataFrame) -> Any:
        part = spec.subset([entry.term]).update(output="pandas")
        return part.get_model_matrix(frame, context=context)

    factors = {
        factor.expr: is_categorical(factor.expr) for factor in entry.term.factors
    }
    return HeldTerm(str(entry.term), factors, list(map(str, entry.columns)), build)


def _patsy_term(info: Any, term: Any) -> HeldTerm:
    import patsy

    def is_categorical(factor: Any) -> bool:
        levels = info.factor_infos[factor].categories
        # patsy codes a condition as a factor, and formulaic as 0 and 1.
        is_condition = levels is not None and isinstance(levels[0], bool | np.bool_)
        is_one_column = len(info.column_names[info.term_slices[term]]) == 1
        is_number = (
            is_condition and is_one_column and not factor_argument(factor.name())
        )
        return levels is not None and not is_number

    def build(frame: pd.DataFrame) -> Any:
        part = info.subset([term])
        return patsy.build_design_matrices([part], frame, return_type="dataframe")[0]

    factors = {factor.name(): is_categorical(factor) for factor in term.factors}
    columns = info.column_names[info.term_slices[term]]
    return HeldTerm(term.name(), factors, columns, build)
