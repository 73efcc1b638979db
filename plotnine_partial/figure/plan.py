"""Every fit of a figure, made once and read by the drawing and the tables alike."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from warnings import warn

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError, PlotnineWarning

from ..data import values
from ..data.arrays import Ints
from ..data.expressions import unknown_column
from ..data.names import Naming
from ..data.refusals import Unfittable, attempt, check_panel_count
from ..data.table import Table
from ..models.fit import Fit
from ..models.model import Model
from ..partials.partial import Partial
from ..partials.slices import Slices
from .aesthetics import evaluate_facets, evaluate_mapping, grouping_columns
from .cells import Cells, Unit
from .fits import Fits, fit_in_memory
from .request import Request
from .subjects import Subject, Subjects


@dataclass(frozen=True)
class Faceting:
    """
    What the plan must know of the plot's facet.
    """

    subjects: Subjects
    #: The facet variable whose values are the subjects' names
    variable: str | None
    #: The other facet variables: one list, or a grid's rows and columns
    sides: tuple[list[str], ...]
    has_margins: bool
    #: Whether some layer's own data could hold a facet variable in our place
    may_be_absent: bool


@dataclass(frozen=True)
class Plan:
    request: Request
    faceting: Faceting
    subjects: Mapping[str, Subject]
    cells: Cells
    #: By subject, and by the rows that share a fit
    partials: Mapping[tuple[str, Unit], Partial | Unfittable]
    #: How many rows no fit uses, by reason
    removed: Mapping[str, int]
    #: Each row's group, if the points are groups' means
    collapse_codes: Ints | None

    @property
    def table(self) -> Table:
        return self.request.table

    @property
    def has_mixed_x(self) -> bool:
        """
        Whether panels differ in their x, which is then numeric in all of them.
        """
        return "x" in self.faceting.subjects.OWN_AXES

    @property
    def interactions(self) -> list[Slices]:
        return [slices for slices in _held(self.subjects) if slices.shown]

    @property
    def models(self) -> list[Model]:
        return list(dict.fromkeys(subject.model for subject in self.subjects.values()))

    def facet_frame(self) -> pd.DataFrame:
        frame, variable = self.cells.frame(), self.faceting.variable
        if variable is None:
            return frame
        names = list(self.subjects)
        own = pd.DataFrame({variable: pd.Categorical(names, names)})
        return frame.merge(own, how="cross")


Fitter = Callable[[Mapping[str, Subject], Cells, list[Unit]], Fits]


def make_plan(
    request: Request, faceting: Faceting, fitter: Fitter = fit_in_memory
) -> Plan:
    subjects, groups = faceting.subjects.of(request), collapse_codes(request)
    cells = _cells(request, faceting, subjects)
    units = cells.units(faceting.sides if faceting.has_margins else ())
    request.spec.check_serves(len(units) * len({s.model for s in subjects.values()}))
    fits = fitter(subjects, cells, units)
    partials = {
        (name, unit): attempt(subject.partial, fit) if isinstance(fit, Fit) else fit
        for unit in units
        for name, subject in subjects.items()
        for fit in [fits.by_model[subject.model, unit]]
    }
    if faceting.subjects.OWN_AXES:
        subjects = _fittable(subjects, partials, faceting)
    return Plan(request, faceting, subjects, cells, partials, fits.removed, groups)


def collapse_codes(request: Request) -> Ints | None:
    if (name := request.kind.collapse) is None:
        return None
    if name not in request.table:
        raise unknown_column(str(name), request.table)
    return values.codes_of(values.as_factor(request.table[name]))


def _fittable(
    subjects: Mapping[str, Subject],
    partials: Mapping[tuple[str, Unit], Partial | Unfittable],
    faceting: Faceting,
) -> dict[str, Subject]:
    drawn = {name for (name, _), made in partials.items() if isinstance(made, Partial)}
    failures = {
        name: made
        for (name, _), made in reversed(list(partials.items()))
        if name not in drawn and isinstance(made, Unfittable)
    }
    if failed := [name for name in subjects if name in failures]:
        reason = failures[failed[0]].message
        if not (drawn and faceting.subjects.are_optional):
            raise PlotnineError(reason)
        names = ", ".join(f"`{name}`" for name in failed)
        warn(
            f"facet_term : No panel for {names}. {reason}",
            PlotnineWarning,
            stacklevel=2,
        )
    return {name: subject for name, subject in subjects.items() if name in drawn}


def _held(subjects: Mapping[str, Subject]) -> list[Slices]:
    return [s.focus.slices for s in subjects.values() if s.focus.slices is not None]


def cell_columns(
    request: Request, faceting: Faceting
) -> tuple[dict[str, pd.Series], dict[str, pd.Series]]:
    """
    The data's own facet variables, and the groups that get a fit each.
    """
    names = [name for side in faceting.sides for name in side]
    facets = evaluate_facets(names, request.table, request.environment)
    if request.spec.fit_by != "group":
        return facets, {}
    looks = {a: v for a, v in request.mapping.items() if a not in ("x", "y", "weight")}
    columns = evaluate_mapping(looks, request.table, request.environment)
    return facets, {
        looks[ae] if isinstance(looks[ae], str) else ae: columns[ae]
        for ae in grouping_columns(columns)
    }


def _cells(
    request: Request, faceting: Faceting, subjects: Mapping[str, Subject]
) -> Cells:
    table, spec = request.table, request.spec
    found, groups = cell_columns(request, faceting)
    facets = dict(_facet_values(found, request, faceting, subjects))
    # A moderator does not split the fit: within a panel it is constant, and
    # the interaction would be gone.
    moderators = {name for each in _held(subjects) for name in each.names}
    if moderators and "slice" not in table:
        moderators.add("slice")
    splitting = [name for name in facets if Naming(table)(name) not in moderators]
    if spec.fit_by == "plot" or spec.is_fitted:
        splitting = []
    usable = np.any([subject.model.sample.usable for subject in subjects.values()], 0)
    cells = Cells(facets, groups, splitting, usable, len(subjects))
    if len(faceting.sides) > 1:  # a grid has a panel for empty cells too
        check_panel_count(math.prod(map(cells.count, faceting.sides)))
    return cells


def _facet_values(
    found: Mapping[str, pd.Series],
    request: Request,
    faceting: Faceting,
    subjects: Mapping[str, Subject],
) -> Iterator[tuple[str, pd.Series]]:
    for name in (name for side in faceting.sides for name in side):
        if name in found:
            yield name, found[name]
        elif name == "slice":
            yield name, _slice_of_each_row(subjects.values(), request.table)
        elif not faceting.may_be_absent:
            raise unknown_column(name, request.table)


def _slice_of_each_row(subjects: Collection[Subject], table: Table) -> pd.Series:
    subject = next(iter(subjects))
    if len(subjects) > 1 or not ((slices := subject.focus.slices) and slices.shown):
        raise PlotnineError(
            "Faceting by `slice` needs a component-plus-residual plot of one "
            "variable that is in an interaction."
        )
    codes = np.full(table.n_rows, -1)
    codes[subject.model.sample.usable] = slices.codes(subject.model.variables)
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(slices.labels())))
