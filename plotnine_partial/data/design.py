"""The right side of a model on one sample, whatever built it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .arrays import Floats, Ints
from .table import Table


@dataclass(frozen=True)
class Factor:
    """
    One of the things that a term multiplies together.
    """

    code: str
    #: The data's columns that it is computed from
    sources: tuple[str, ...]
    is_categorical: bool = False


@dataclass(frozen=True)
class Term:
    label: str
    factors: tuple[Factor, ...]
    columns: tuple[int, ...]


class Design(ABC):
    #: The coefficients' names, without the intercept
    names: list[str]
    terms: list[Term]
    intercept: bool
    n_rows: int
    #: The data that it was built from, which may have more rows
    table: Table

    @abstractmethod
    def write(self, column: int, target: Floats, rows: Ints | None) -> None:
        """Write some of the sample's rows of one column into an array."""

    @abstractmethod
    def evaluate(self, term: Term, frame: pd.DataFrame) -> Floats:
        """Run a term's code on other data. It may raise anything."""

    @abstractmethod
    def source(self, name: str) -> pd.Series:
        """One of the data's columns, in the sample's rows."""

    @abstractmethod
    def levels(self, factor: Factor) -> pd.Series:
        """A categorical factor's level in each of the sample's rows."""

    @property
    def columns(self) -> range:
        return range(len(self.names))

    def matrix(
        self, columns: Sequence[int], rows: Ints | None = None, spare: int = 0
    ) -> Floats:
        """
        A new matrix of these columns, with room for more after them.
        """
        n_rows = self.n_rows if rows is None else len(rows)
        matrix = np.empty((n_rows, len(columns) + spare), order="F")
        for column, target in zip(columns, matrix.T, strict=False):
            self.write(column, target, rows)
        return matrix


def columns_of(terms: Iterable[Term]) -> list[int]:
    return [column for term in terms for column in term.columns]
