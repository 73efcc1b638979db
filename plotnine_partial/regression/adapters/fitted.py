"""A fitted result, aligned with the plot's rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from .. import values
from ..arrays import Floats, Ints, take
from ..covariance import Covariance
from ..design import Design, Term, with_compound_variables
from ..effects import Effects
from ..expressions import Expression, evaluate
from ..fit import Fit, estimate, linearize
from ..matching import NoMatch, locate
from ..model import Sample
from ..table import Table
from .reported import Reported, columns_named

#: How far, in standard errors, an optimizer may stop short of the maximum
_SLACK = 0.02


class FittedModel:
    """
    The estimates and covariance are the result's own. Only the geometry of
    the design is computed here.
    """

    def __init__(self, reported: Reported, table: Table) -> None:
        self.reported = reported
        self.response = reported.outcome.name
        self.factors: list[Ints] = []
        codes = [self.response, *(c for term in reported.terms for c in term.factors)]
        self.sources = {
            n for code in codes for n in columns_named(code, reported.table)
        }
        self.sources.update(reported.effect_sources)
        self._check_unchanged()

        exog = reported.exog.to_numpy(dtype=float)
        constant = (np.ptp(exog, axis=0) == 0) & (exog[0] != 0)
        constant &= constant.cumsum() == 1  # any further one is a constant term
        self._intercept = bool(constant.any() or reported.effects)
        self._slopes = np.flatnonzero(~constant)
        self._exog = exog
        self.sources -= set(reported.exog.columns[constant]) - set(table)

        positions = self._locate(table)
        weight = reported.outcome.weight
        positive = np.ones(len(positions), bool) if weight is None else weight > 0
        in_order = positive.all() and (np.diff(positions) > 0).all()
        order = None if in_order else np.argsort(positions)
        #: The result's rows in the order of the plot's data
        self._order = None if order is None else order[positive[order]]
        self._rows = take(positions, self._order)
        self.sample = Sample(np.zeros(table.n_rows, bool), np.zeros(table.n_rows, bool))
        self.sample.complete[positions] = True
        self.sample.usable[self._rows] = True
        self.y = np.full(table.n_rows, np.nan)
        self.y[positions] = reported.outcome.y
        self.weight = np.ones(table.n_rows)
        self.weight[positions] = 1 if weight is None else weight

    def _check_unchanged(self) -> None:
        reported = self.reported
        fitted = {self.response: reported.outcome.y, **dict(reported.exog.items())}
        for name, used in fitted.items():
            if not _still_holds(name, np.asarray(used), reported.table):
                raise PlotnineError(
                    f"`{name}` has changed in the model's data frame since the "
                    "fit, so its rows cannot be identified. Fit the model again."
                )

    def _locate(self, table: Table) -> Ints:
        if table is self.reported.table:
            return np.arange(table.n_rows)
        try:
            return locate(self.reported.table, table, self.sources)
        except NoMatch as reason:
            raise PlotnineError(
                f"The model's rows are not found in the plot's data: {reason}. "
                "Give ggplot() the data that the model was fitted to."
            ) from None

    def design(self) -> Design:
        names = list(self.reported.exog.columns[self._slopes])
        position = {name: index for index, name in enumerate(names)}
        terms, single = [], set()
        for term in self.reported.terms:
            columns = tuple(position[n] for n in term.columns if n in position)
            found = [
                n for c in term.factors for n in columns_named(c, self.reported.table)
            ]
            if columns:
                terms.append(Term(term.label, tuple(dict.fromkeys(found)), columns))
            if len(term.factors) == 1:
                single.add(term.label)
        terms = with_compound_variables(terms, single)

        def write_column(column: int, target: Floats) -> None:
            target[:] = take(self._exog[:, self._slopes[column]], self._order)

        def variable(name: str) -> pd.Series:
            if name in self.reported.table:
                return take(self._variable(name), self._order)
            term = next(term for term in terms if term.label == name)
            return pd.Series(design.matrix(term.columns)[:, 0])

        design = Design(
            names, terms, self._intercept, len(self._rows), write_column,
            self._matrix_at, cache(variable),
        )  # fmt: skip
        return design

    def _variable(self, name: str) -> pd.Series:
        column = values.as_variable(self.reported.table[name]).reset_index(drop=True)
        declared = rf"(\w+\(\s*)?(Q\(.|`)?{re.escape(name)}(.\)|`)?(\s*(,.*)?\))?"
        is_categorical = column.dtype != bool and any(
            categorical and re.fullmatch(declared, code) and "cut(" not in code
            for term in self.reported.terms
            for code, categorical in term.factors.items()
        )
        if is_categorical or values.is_factor(column):
            return values.without_unused(values.as_factor(column))
        return column

    def _matrix_at(self, frame: pd.DataFrame, columns: Sequence[int]) -> Floats:
        table, first = self.reported.table, np.zeros(len(frame), int)
        others = {n: take(table[n], first) for n in self.sources if n not in frame}
        try:
            rebuilt = self.reported.rebuild(frame.assign(**others))
        except Exception as error:  # it runs the formula's own code
            raise PlotnineError(
                f"Could not evaluate the model's formula: {error}"
            ) from error
        return rebuilt.to_numpy(dtype=float)[:, self._slopes[list(columns)]]

    def fit(self, rows: Ints, candidates: Ints | None) -> Fit:
        reported, order, design = self.reported, self._order, self.design()
        given = reported.outcome
        outcome = replace(
            given,
            y=take(given.y, order),
            weight=take(given.weight, order),
            offset=take(given.offset, order),
        )
        if outcome.family is None:
            factors = [take(codes, order) for codes in reported.effects.values()]
            effects = (
                Effects(list(reported.effects), factors, outcome.weight)
                if factors
                else None
            )
            solution, working = estimate(design, outcome, effects)
        else:
            predictor = take(self._exog @ reported.coef, order)
            predictor += 0 if outcome.offset is None else outcome.offset
            solution, working = linearize(design, outcome, predictor)

        coef = reported.coef[self._slopes]
        gap = solution.within @ (solution.coef - coef)
        squares = gap @ (gap if solution.weight is None else gap * solution.weight)
        allowed = _SLACK**2 * solution.residual_squares / solution.n
        if squares > allowed + 1e-14 * ((solution.coef * solution.spread) ** 2).sum():
            raise PlotnineError(
                "The result's coefficients are not the best fit to its data: it "
                "is penalized, constrained or has not converged. Fit it again "
                "with a plain .fit(), and a larger maxiter if it has one."
            )
        residual = (
            solution.residual + gap if solution.residual.any() else solution.residual
        )
        solution = replace(solution, coef=coef, residual=residual)
        matrix = np.pad(reported.covariance[np.ix_(self._slopes, self._slopes)], (0, 1))
        covariance = Covariance(matrix, reported.df)
        errors = reported.errors.subset(order)
        return Fit(design, outcome, solution, errors, covariance, self._rows, working)


def _still_holds(name: str, used: Floats, table: Table) -> bool:
    """
    statsmodels keeps the user's own frame, not a copy. Columns and their plain
    transforms can be checked against it.
    """
    if name in table:
        column = values.plain(table[name])
        return not values.is_number(column) or np.array_equal(column, used)
    if (call := re.fullmatch(r"np\.(?:log\w*|sqrt)\((\w+)\)", name)) and call[
        1
    ] in table:
        return np.allclose(evaluate(Expression(name, True), table, {}).data, used, 1e-3)
    return True
