"""The design's columns for one variable, at any of its values."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from ..data import values
from ..data.arrays import Floats, Ints, first_rows
from ..data.basis import from_main_terms
from ..data.design import Term, columns_of
from ..data.refusals import Unfittable
from ..data.variables import is_column
from ..models.fit import Fit
from .slices import Slices
from .steps import steps


class Component:
    """
    Every term in a variable or in its moderators. Where a moderator has a term
    with some third variable, that one is averaged over, as R's effects does.
    """

    def __init__(self, fit: Fit, name: str, slices: Slices | None) -> None:
        self.fit, self.name, self.slices = fit, name, slices
        self.variables = variables = fit.variables
        self.held = slices.names if slices else []
        self.own_terms = variables.terms_with(name)
        if not self.own_terms:
            raise Unfittable(f"`{name}` is not a term of the model. Choose another x.")
        linked = [
            t for t in variables.terms_with(*self.held) if t not in self.own_terms
        ]
        self.terms = self.own_terms + linked
        self.own, self.columns = columns_of(self.own_terms), columns_of(self.terms)
        self.variable = variables.values(name)
        self.x = values.positions(self.variable)
        self.observed = fit.design.matrix(self.columns)
        self.centre = fit.mean(self.observed)
        self.n_slices = len(slices) if slices else 1
        self.is_factor = values.is_factor(self.variable)
        self.is_straight = not self.is_factor and all(
            factor.code == name or is_column(factor) or name not in factor.sources
            for term in self.own_terms
            for factor in term.factors
        )
        self._averages: dict[Term, Floats] = {}

    def at(self, x: Floats, slice_codes: Ints | int) -> Floats:
        frame = {self.name: values.at_positions(x, self.variable)}
        codes = np.broadcast_to(slice_codes, len(x))
        frame |= self.slices.held(codes) if self.slices else {}
        at = pd.DataFrame(frame, copy=False)
        return np.hstack([self._columns(term, at, codes) for term in self.terms])

    def _columns(self, term: Term, at: pd.DataFrame, codes: Ints) -> Floats:
        if set(self.variables.in_terms([term], at.columns)) <= set(at.columns):
            return self.fit.basis(term, at)
        if term not in self._averages:
            self._averages[term] = self._average(term)
        return self._averages[term][codes]

    def _average(self, term: Term) -> Floats:
        """
        In each slice, over the variables that are not held.
        """
        assert self.slices is not None
        fit, every = self.fit, np.arange(len(self.slices))
        names = self.variables.in_terms([term], self.held)
        if not set(names) & set(self.held):
            return np.tile(typical(fit, term), (len(every), 1))
        at = pd.DataFrame(self.slices.held(every))
        product = from_main_terms(
            self.variables, term, lambda main: self._columns(main, at, every)
        )
        if product is not None:
            return product
        rows = pd.DataFrame({name: self.variables.values(name) for name in names})
        held = (self.slices.held(np.full(len(rows), code)) for code in every)
        return np.array([fit.mean(fit.basis(term, rows.assign(**h))) for h in held])

    def at_points(self, rows: Fit) -> tuple[Floats, Floats, Ints | None]:
        """
        Each row's x, its columns with the moderators held at its slice, and that slice.
        """
        x = values.positions(
            values.like(rows.variables.values(self.name), self.variable)
        )
        codes = self.slices.codes(rows.variables) if self.slices else None
        names = self.variables.in_terms(self.terms, [self.name, *self.held])
        if self.slices is None or (
            set(names) <= {self.name, *self.held}
            and not any(moderator.rounds for moderator in self.slices.moderators)
        ):
            is_own = rows is self.fit
            return (
                x,
                self.observed if is_own else rows.design.matrix(self.columns),
                codes,
            )
        assert codes is not None
        return x, self.at(x, codes.clip(0)), codes

    @cached_property
    def alone(self) -> list[Term]:
        """
        The terms in this variable and no other.
        """
        of = self.variables.in_terms
        return [t for t in self.own_terms if of([t], [self.name]) == [self.name]]

    def _observed(self, term: Term) -> Floats:
        start = self.columns.index(term.columns[0])
        return self.observed[:, start : start + len(term.columns)]

    def breaks(self) -> tuple[Floats, bool]:
        """
        Where the curve jumps, and whether it is known only at the data's own x.
        """
        edges, needs_observed = np.empty(0), False
        for term in [] if self.is_straight or self.is_factor else self.alone:
            if not term.columns or all(map(is_column, term.factors)):
                continue
            is_categorical = any(factor.is_categorical for factor in term.factors)
            found = steps(self.x, self._observed(term), is_categorical)
            if found is None:
                needs_observed |= not self.variables.is_row_wise(term)
            else:
                edges, needs_observed = (
                    np.union1d(edges, found),
                    needs_observed or not len(found),
                )
        return edges, needs_observed

    def slope(self, slice_code: int) -> Floats:
        """
        How the own columns move for a unit of the variable's one column.
        """
        ends = self._ends
        assert ends is not None
        rise = np.diff(self.at(ends[0], slice_code)[:, : len(self.own)], axis=0)[0]
        return rise / ends[1]

    @property
    def has_slope(self) -> bool:
        return self._ends is not None

    @cached_property
    def _ends(self) -> tuple[Floats, float] | None:
        """
        Two values of x, and the run between them, if x enters in one form only.
        """
        ends = np.array([self.x.min(), self.x.max()])
        if self.is_factor:
            present = first_rows(self.x.astype(int) - 1, int(ends[1])) >= 0
            return (ends, 1.0) if present.sum() == 2 else None
        if self.is_straight:
            return ends, float(np.ptp(ends))
        forms = {f for t in self.own_terms for f in t.factors if self.name in f.sources}
        if len(forms) > 1 or len(columns_of(self.alone)) != 1:
            return None
        column = self._observed(self.alone[0])[:, 0]
        return self.x[[column.argmin(), column.argmax()]], float(np.ptp(column))


def typical(fit: Fit, term: Term) -> Floats:
    """
    A term's columns at their means; an interaction is the product of its parts'.
    """

    def means(each: Term) -> Floats:
        return np.array(
            [[fit.mean(fit.design.matrix([c])[:, 0]) for c in each.columns]]
        )

    product = from_main_terms(fit.variables, term, means)
    return (means(term) if product is None else product)[0]
