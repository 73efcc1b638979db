"""A term's columns at chosen values of its variables."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd

from . import values
from .arrays import Floats, Ints, first_rows
from .design import Term
from .names import factors_of
from .refusals import Unfittable, listing
from .variables import Variables, is_column


def basis(variables: Variables, term: Term, at: pd.DataFrame) -> Floats:
    """
    The term's code is run only if it works row by row. Otherwise the result is
    read off the design's own rows. `at` holds all of the term's variables.
    """
    names, design = variables.in_terms([term], at.columns), variables.design
    if len(names) == 1 and values.is_factor(observed := variables.values(names[0])):
        rows = _rows_with(observed, at[names[0]])
        return np.where(rows[:, None] < 0, np.nan, design.matrix(term.columns, rows))
    if names == [term.label] or (len(term.factors) == 1 and is_column(term.factors[0])):
        return values.as_floats(at[names[0]])[:, None]
    product = from_main_terms(variables, term, lambda t: basis(variables, t, at))
    if product is not None:
        return product
    if variables.is_row_wise(term):
        frame = pd.DataFrame({name: _unfactored(at[name]) for name in names})
        for factor in term.factors:
            if factor.is_categorical and factor.code in frame:
                rows = _rows_with(variables.values(factor.code), at[factor.code])
                sources = {n: design.source(n).array.take(rows) for n in factor.sources}
                frame = frame.assign(**sources)
        if (evaluated := variables.evaluated(term, frame)) is not None:
            return evaluated
    if len(names) > 1:
        raise Unfittable(
            f"`{term.label}` cannot be evaluated at other values of "
            f"{listing(names)}. Compute its parts beforehand, as columns."
        )
    seen, first = np.unique(values.as_floats(observed), return_index=True)
    x = values.as_floats(at[names[0]])
    x = np.where(np.isclose(x, x.clip(seen[0], seen[-1])), x.clip(seen[0], seen[-1]), x)
    columns = design.matrix(term.columns, first).T
    if term.factors[0].is_categorical:
        return columns.T[np.searchsorted((seen[1:] + seen[:-1]) / 2, x)]
    return np.column_stack(
        [np.interp(x, seen, column, np.nan, np.nan) for column in columns]
    )


def from_main_terms(
    variables: Variables, term: Term, columns_of: Callable[[Term], Floats]
) -> Floats | None:
    """
    An interaction as the product of its factors' own terms, if it has them all.
    """
    if len(term.factors) < 2 or not set(term.factors) <= variables.main_terms.keys():
        return None
    names, mains = (
        variables.design.names,
        [variables.main_terms[f] for f in term.factors],
    )
    places = {
        names[column]: (number, index)
        for number, main in enumerate(mains)
        for index, column in enumerate(main.columns)
    }
    recipes = [factors_of(names[column]) for column in term.columns]
    if not recipes or not all(set(recipe) <= places.keys() for recipe in recipes):
        return None
    parts = list(map(columns_of, mains))
    return np.column_stack([
        np.prod([parts[places[name][0]][:, places[name][1]] for name in recipe], axis=0)
        for recipe in recipes
    ])  # fmt: skip


def _rows_with(observed: pd.Series, wanted: pd.Series) -> Ints:
    """
    For each wanted level, a row that has it, or -1.
    """
    levels = observed.cat.categories
    rows = first_rows(values.codes_of(observed), len(levels))
    return rows[values.codes_of(values.as_factor(wanted, levels))]


def _unfactored(column: pd.Series) -> pd.Series:
    if values.is_factor(column):
        return pd.Series(column.cat.categories[values.codes_of(column)])
    return column
