"""The design's columns for one variable, at any of its values."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from .. import values
from ..arrays import Floats, Ints, take, weighted_mean
from ..design import columns_of, variables_of
from ..fit import Fit
from ..focus import terms_of
from ..slices import Slices
from .partial import positions

_PROBES = 64


class Component:
    """
    Every term in a variable or in its moderators. Where a moderator has a term
    with some third variable, that one is averaged over, as R's effects does.
    """

    def __init__(self, fit: Fit, name: str, slices: Slices) -> None:
        self.fit, self.name, self.slices = fit, name, slices
        design, moderators = fit.design, set(slices.names)
        own = terms_of(design, name)
        labels = {term.label for term in own}
        linked = [
            term
            for term in design.terms
            if term.label not in labels and moderators & set(term.variables)
        ]
        self.averaged = [term for term in linked if set(term.variables) - moderators]
        self.own = columns_of(own)
        self.direct = columns_of([*own, *(t for t in linked if t not in self.averaged)])
        self.columns = self.direct + columns_of(self.averaged)
        self.variable = design.variable(name)
        self.x = positions(self.variable)
        self.observed = design.matrix(self.columns)
        self.slice_codes = slices.codes(design) if slices else None
        self.is_straight = len(self.columns) == 1 and (
            not values.is_factor(self.variable)
            and np.array_equal(self.observed[:, 0], self.x)
        )

    def at(self, x: Floats, slice_code: int) -> Floats:
        if self.is_straight:
            return x[:, None]
        if values.is_factor(self.variable):
            raw = pd.Series(self.variable.cat.categories[x.astype(int) - 1])
        else:
            raw = values.like(x, self.variable)
        try:
            return self._evaluate(raw, np.full(len(x), slice_code))
        except PlotnineError:
            if self.slices:
                raise
        # A term such as x - x.mean() holds only for the data itself.
        seen, first = np.unique(self.x, return_index=True)
        return np.column_stack([np.interp(x, seen, c) for c in self.observed[first].T])

    def at_points(self, coef: Floats) -> Floats:
        """
        The component in each row, with the moderators held at the row's slice.
        """
        codes = self.slice_codes
        moves = self.averaged or any(m.rounds for m in self.slices.moderators)
        if codes is None or not moves:
            return self.observed @ coef
        return self._evaluate(_unfactored(self.variable), codes) @ coef

    def _evaluate(self, raw: pd.Series, slice_codes: Ints) -> Floats:
        """
        Real rows are evaluated alongside, and must come out as they were fitted.
        """
        frame = pd.DataFrame({self.name: raw, **self.slices.held(slice_codes)})
        probes = np.unique(np.linspace(0, self.fit.n - 1, _PROBES).astype(int))
        both = pd.concat([frame, self._rows(list(frame), probes)], ignore_index=True)
        matrix = self.fit.design.matrix_at(both, self.direct)
        expected = self.observed[probes, : len(self.direct)]
        tolerance = 1e-8 * abs(expected).max(axis=0)
        if (
            len(matrix) != len(both)
            or not (abs(matrix[len(frame) :] - expected) <= tolerance).all()
        ):
            raise PlotnineError(
                f"The terms in `{self.name}` cannot be evaluated at other values: "
                "one depends on the whole column, as x - x.mean() does. Use "
                "center() or scale(), or compute the column beforehand."
            )
        matrix = matrix[: len(frame)]
        return (
            np.hstack([matrix, self._averages[slice_codes]])
            if self.averaged
            else matrix
        )

    @cached_property
    def _averages(self) -> Floats:
        frame = self._rows(variables_of(self.averaged), None)
        means = []
        for code in range(len(self.slices.labels)):
            held = self.slices.held(np.full(self.fit.n, code))
            matrix = self.fit.design.matrix_at(
                frame.assign(**held), columns_of(self.averaged)
            )
            means.append(weighted_mean(matrix, self.fit.weight))
        return np.array(means)

    def _rows(self, names: list[str], rows: Ints | None) -> pd.DataFrame:
        variable = self.fit.design.variable
        return pd.DataFrame({n: _unfactored(take(variable(n), rows)) for n in names})


def _unfactored(column: pd.Series) -> pd.Series:
    if values.is_factor(column):
        return pd.Series(column.cat.categories[values.codes_of(column)])
    return column.astype(float) if column.dtype == bool else column
