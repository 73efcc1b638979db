"""The right side of a model on one sample, whatever built it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .arrays import Floats

_AS_FACTOR = re.compile(
    r"""(?:C|factor)\(\s*(?:Q\(["'])?`?(.+?)`?(?:["']\))?\s*(?:,.*)?\)"""
)


@dataclass(frozen=True)
class Term:
    label: str
    variables: tuple[str, ...]
    columns: tuple[int, ...]


@dataclass
class Design:
    #: The coefficients' names, without the intercept
    names: list[str]
    terms: list[Term]
    intercept: bool
    n_rows: int
    #: Writes one column, in the sample's rows, into an array
    write_column: Callable[[int, Floats], None]
    #: Some columns at other values of the variables
    matrix_at: Callable[[pd.DataFrame, Sequence[int]], Floats]
    #: A variable in the sample's rows: numbers, times or a factor
    variable: Callable[[str], pd.Series]

    @property
    def columns(self) -> range:
        return range(len(self.names))

    @property
    def variables(self) -> list[str]:
        return variables_of(self.terms)

    def matrix(self, columns: Sequence[int], spare: int = 0) -> Floats:
        """
        A new matrix of these columns, with room for more after them.
        """
        matrix = np.empty((self.n_rows, len(columns) + spare), order="F")
        for column, target in zip(columns, matrix.T, strict=False):
            self.write_column(column, target)
        return matrix

    def terms_with(self, variable: str) -> list[Term]:
        return [term for term in self.terms if variable in term.variables]


def columns_of(terms: Sequence[Term]) -> list[int]:
    return [column for term in terms for column in term.columns]


def variables_of(terms: Sequence[Term]) -> list[str]:
    return list(dict.fromkeys(name for term in terms for name in term.variables))


def factor_argument(code: str) -> str | None:
    """
    What an expression declares to be a factor.

    >>> factor_argument("C(cyl, Treatment(6))"), factor_argument("np.log(x)")
    ('cyl', None)
    """
    match = _AS_FACTOR.fullmatch(code)
    return match[1] if match else None


def with_compound_variables(terms: list[Term], single: Container[str]) -> list[Term]:
    """
    Let a term such as `np.log(gdp / pop)` be a variable of its own, unless
    its parts appear elsewhere too and so make an interaction. `single` has
    the labels of the terms that have one factor.
    """
    uses = Counter(name for term in terms for name in term.variables)
    return [
        replace(term, variables=(term.label,))
        if term.label in single
        and len(term.columns) == 1
        and len(term.variables) != 1
        and all(uses[name] == 1 for name in term.variables)
        else term
        for term in terms
    ]
