"""Which variables each term is a function of, found by what its values do."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from . import values
from .arrays import Floats, Ints, take
from .design import Design, Factor, Term
from .names import canonical, factor_argument
from .refusals import Unfittable

_PROBES = 24


class Variables:
    """
    A variable is a column of the data, or a factor that stands for itself:
    `np.log(gdp / pop)`, `pd.cut(x, 3)` where x has no other term, or a lag.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        #: The term that holds a factor alone
        self.main_terms = {t.factors[0]: t for t in design.terms if len(t.factors) == 1}
        self.factors = {f.code: f for term in design.terms for f in term.factors}
        self.uses = Counter(n for f in self.factors.values() for n in f.sources)
        self._values: dict[str, pd.Series] = {}
        self._row_wise: dict[Term, bool] = {}
        self._own_row: dict[Term, bool] = {}

    @cached_property
    def names(self) -> list[str]:
        return self.in_terms(self.design.terms)

    def in_terms(self, terms: Iterable[Term], focus: Iterable[str] = ()) -> list[str]:
        """
        The variables of these terms. Those in `focus` count wherever they can.
        """
        focus = set(focus)
        found = (name for term in terms for name in self._in_term(term, focus))
        return list(dict.fromkeys(found))

    def terms_with(self, *names: str) -> list[Term]:
        wanted = set(names)
        reading = (
            term
            for term in self.design.terms
            if any(wanted & {term.label, f.code, *f.sources} for f in term.factors)
        )
        return [term for term in reading if wanted & set(self._in_term(term, wanted))]

    def _in_term(self, term: Term, focus: set[str]) -> list[str]:
        unseen = [f for f in term.factors if f not in self.main_terms]
        if not all(map(is_column, unseen)) and not self._reads_own_row(term):
            return [term.label]
        return [n for factor in term.factors for n in self._in_factor(factor, focus)]

    def _in_factor(self, factor: Factor, focus: set[str]) -> tuple[str, ...]:
        if is_column(factor):
            return factor.sources
        main = self.main_terms.get(factor)
        if factor.code in focus or not factor.sources:
            return (factor.code,)
        if main and not self._reads_own_row(main):
            return (factor.code,)
        is_compound = len(factor.sources) > 1 and main and len(main.columns) == 1
        is_derived = factor.is_categorical and _declared(factor) is None
        is_alone = all(self.uses[n] == 1 and n not in focus for n in factor.sources)
        stands = is_alone and (is_compound or is_derived)
        return (factor.code,) if stands else factor.sources

    def values(self, name: str) -> pd.Series:
        """
        A variable in the sample's rows: numbers, times or a factor.
        """
        if name not in self._values:
            self._values[name] = self._read(name)
        return self._values[name]

    def _read(self, name: str) -> pd.Series:
        for factor in self.factors.values():
            if factor.is_categorical and name in (factor.code, _declared(factor)):
                return self.design.levels(factor)
        if name in self.uses:
            return values.as_variable(self.design.source(name))
        columns = [t.columns for t in self.design.terms if t.label == name]
        if not columns or len(columns[0]) != 1:
            raise Unfittable(
                f"`{name}` is no function of one variable in its own row, so it "
                "has no axis. Compute that variable beforehand, as a column."
            )
        return pd.Series(self.design.matrix(columns[0])[:, 0])

    def is_row_wise(self, term: Term) -> bool:
        """
        Whether a row on its own gets the columns that it has in the data.
        """
        if term not in self._row_wise:
            probes = [self._spread]
            for column in self._sources(term).values():
                if values.is_number(column) or values.is_time(column):
                    numbers = np.nan_to_num(values.as_floats(column))
                    probes += [
                        np.array([numbers.argmin()]),
                        np.array([numbers.argmax()]),
                    ]
            self._row_wise[term] = all(
                _agree(self._run(term, rows), self.design.matrix(term.columns, rows))
                for rows in probes[::-1]
            )
        return self._row_wise[term]

    def has_changed(self, term: Term) -> bool:
        """
        Whether code that works row by row no longer gives the design's columns.
        """
        if all(map(is_column, term.factors)):
            return False
        now = self._run(term, self._spread)
        # Levels that come from the data match none of the design's, and give zeros.
        if now is None or not now.any():
            return False
        if not all(
            _agree(self._run(term, self._spread[[end]]), now[[end]]) for end in (0, -1)
        ):
            return False
        held = self.design.matrix(term.columns, self._spread)
        return bool(np.isclose(now, held).all(axis=1).mean() < 0.5)

    def _reads_own_row(self, term: Term) -> bool:
        if term not in self._own_row:
            self._own_row[term] = self.is_row_wise(term) or self._ignores_order(term)
        return self._own_row[term]

    def _ignores_order(self, term: Term) -> bool:
        """
        A mean or a quantile of the one source does, and a lag does not.
        """
        computed = [f for f in term.factors if not is_column(f)]
        if any(len(factor.sources) != 1 for factor in computed):
            return False
        order = np.random.default_rng(0).permutation(len(self._spread))
        first, second = (
            self._run(term, r) for r in (self._spread, self._spread[order])
        )
        if first is not None and np.isfinite(first).any():
            return _agree(second, first[order])
        # Its levels come from the data, as those of pd.cut(x, 3) do.
        source = values.as_variable(self.design.source(computed[0].sources[0]))
        rows = np.argsort(values.positions(source))
        changes = np.diff(self.design.matrix(term.columns, rows), axis=0).any(axis=1)
        return bool(changes.sum() <= len(term.columns))

    @cached_property
    def _spread(self) -> Ints:
        return np.unique(np.linspace(0, self.design.n_rows - 1, _PROBES).astype(int))

    def _sources(self, term: Term) -> dict[str, pd.Series]:
        return {n: self.design.source(n) for f in term.factors for n in f.sources}

    def _run(self, term: Term, rows: Ints) -> Floats | None:
        columns = {n: take(column, rows) for n, column in self._sources(term).items()}
        return self.evaluated(term, pd.DataFrame(columns, index=range(len(rows))))

    def evaluated(self, term: Term, frame: pd.DataFrame) -> Floats | None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                matrix = self.design.evaluate(term, frame)
        except Exception:  # it runs the formula's own code, on data it has not met
            return None
        return matrix if matrix.shape == (len(frame), len(term.columns)) else None


def is_column(factor: Factor) -> bool:
    """
    Whether it is one of the data's columns, as it is or declared a factor.
    """
    if len(factor.sources) != 1:
        return False
    (source,) = factor.sources
    return source == _declared(factor) or canonical(factor.code) == canonical(source)


def _declared(factor: Factor) -> str | None:
    if factor.code in factor.sources:
        return factor.code
    argument = factor_argument(factor.code)
    return argument if argument in factor.sources else None


def _agree(got: Floats | None, want: Floats) -> bool:
    tolerance = 1e-9 * np.nanmax(abs(want), initial=0)
    return got is not None and np.allclose(got, want, 1e-9, tolerance, equal_nan=True)
