"""What each panel is about: a model, and a term of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_, methodcaller
from typing import Any, ClassVar

import numpy as np
from plotnine.exceptions import PlotnineError

from ..data.expressions import Expression
from ..data.formula import Formula
from ..data.refusals import check_panel_count, listing
from ..models.estimators.linear import SharedDecomposition, fit_linear
from ..models.fit import Fit
from ..models.model import Model
from ..partials.kind import Focus, PlotKind
from ..partials.kinds.added_variable import AddedVariable
from ..partials.partial import Partial
from .request import Request


@dataclass(frozen=True)
class Subject:
    model: Model
    kind: PlotKind
    focus: Focus
    #: Other models that must be fitted to the same rows
    peers: tuple[Model, ...] = ()
    #: From the model's fit to the one that is shown, if that is another
    derive: Callable[[Any], Fit] | None = None

    def partial(self, fit: Fit) -> Partial:
        return self.kind.partial(self.derive(fit) if self.derive else fit, self.focus)


class Subjects:
    """
    How a facet gets its panels from the model. This one has no facet.
    """

    #: The axes whose title and scale differ between its panels
    OWN_AXES: ClassVar[str] = ""
    #: Whether its panels are read in order, and so belong in one row
    IS_SEQUENCE: ClassVar[bool] = False
    #: What titles call the controls, if they differ between its panels
    others: str | None = None
    #: Whether a subject that cannot be fitted is left out, with a warning
    are_optional = False

    def formulas(self, request: Request) -> list[Formula]:
        return [request.own_formula()]

    def of(self, request: Request) -> dict[str, Subject]:
        model = request.model()
        return {"": Subject(model, request.kind, mapped_focus(request, model))}


class ByTerm(Subjects):
    OWN_AXES = "x"

    def __init__(self, names: Sequence[str] | None) -> None:
        self.names, self.are_optional = names, names is None

    def of(self, request: Request) -> dict[str, Subject]:
        model, kind = request.model(), request.kind
        if kind.fixed_term:
            raise PlotnineError(
                "against='fitted' gives one panel for the whole model. "
                "Remove it or facet_term()."
            )
        terms = _terms(kind, model, self.names)
        check_panel_count(len(terms))
        return {f.term: Subject(model, kind, f) for f in kind.foci(model, terms)}


class ByControls(Subjects):
    IS_SEQUENCE = True

    def __init__(self, sets: Mapping[str, Any]) -> None:
        self.sets, self.others = sets, "controls" if len(sets) > 1 else None

    def formulas(self, request: Request) -> list[Formula]:
        spec = request.spec
        if any(given is not None for given in (spec.model, spec.controls, spec.absorb)):
            raise PlotnineError(
                "facet_controls() names each panel's controls. Remove controls=, "
                "absorb= and model= from the layer."
            )
        return [request.formula(controls) for controls in self.sets.values()]

    def of(self, request: Request) -> dict[str, Subject]:
        formulas = dict(zip(self.sets, self.formulas(request), strict=True))
        models = tuple(map(request.model_of, formulas.values()))
        sample = reduce(and_, (model.sample for model in models))
        subjects = {}
        for (name, formula), model in zip(formulas.items(), models, strict=True):
            model.restrict(sample)
            is_raw = len(formula.terms) <= 1 and not formula.absorbed
            kind = request.kind.as_raw() if is_raw else request.kind
            subjects[name] = Subject(model, kind, mapped_focus(request, model), models)
        return subjects


class ByOutcome(Subjects):
    OWN_AXES = "y"

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(dict.fromkeys(names))

    def formulas(self, request: Request) -> list[Formula]:
        y = request.mapped("y")
        if request.spec.model is not None or (y and y.text not in self.names):
            raise PlotnineError(
                "facet_outcome() names the responses. Remove the mapping of y, and "
                "give the other terms to controls= in place of model=."
            )
        check_panel_count(len(self.names))
        formula = request.formula(request.spec.controls)
        responses = (Expression.of(name, request.table, "y") for name in self.names)
        return [replace(formula, response=response) for response in responses]

    def of(self, request: Request) -> dict[str, Subject]:
        made = map(request.model_of, self.formulas(request))
        models = dict(zip(self.names, made, strict=True))
        # The panels share an x axis, and so its levels.
        seen = np.any([model.sample.usable for model in models.values()], axis=0)
        shared = SharedDecomposition()
        for model in models.values():
            model.restrict(model.sample, seen)
            model.estimator = (
                shared if model.estimator is fit_linear else model.estimator
            )
        return {
            name: Subject(model, request.kind, mapped_focus(request, model))
            for name, model in models.items()
        }


class ByStage(Subjects):
    OWN_AXES = "xy"
    IS_SEQUENCE = True

    def of(self, request: Request) -> dict[str, Subject]:
        model, kind = request.model(), request.kind
        if (instruments := model.instruments()) is None or not isinstance(
            kind, AddedVariable
        ):
            raise PlotnineError(
                "facet_stage() needs an added-variable plot of an IV model. Give "
                "geom_added_variable() instruments=, or an IV formula or result."
            )
        names = model.variables.design.names
        columns = instruments.endogenous
        if request.mapped("x") or len(columns) > 1:
            columns = [names.index(mapped_focus(request, model).term)]
        if (column := columns[0]) not in instruments.endogenous:
            raise PlotnineError(
                f"`{names[column]}` is not instrumented, so it has no stages. Map x to "
                f"{listing(names[c] for c in instruments.endogenous)}."
            )
        excluded = [instruments.design.names[c] for c in instruments.excluded]
        subjects = {
            f"{stage} ({name})" if len(excluded) > 1 else stage: Subject(
                model, kind, Focus(name), derive=methodcaller("stage", of)
            )
            for stage, of in (("First stage", column), ("Reduced form", None))
            for name in excluded
        }
        return subjects | {"Second stage": Subject(model, kind, Focus(names[column]))}


def _terms(kind: PlotKind, model: Model, names: Sequence[str] | None) -> list[str]:
    if not (terms := list(dict.fromkeys(kind.terms(model.variables, names)))):
        raise PlotnineError("There is no term to plot. Map x, or give model= a term.")
    return terms


def mapped_focus(request: Request, model: Model) -> Focus:
    kind, x = request.kind, request.mapped("x")
    if kind.fixed_term:
        return Focus(kind.fixed_term)
    if x and (
        focus := kind.outside(model.variables, x.text, lambda: request.column(x))
    ):
        return focus
    if x is None and request.spec.model is None:
        raise PlotnineError(
            "x is not mapped. Map it, as in aes('x', 'y'), or add facet_term()."
        )
    terms = _terms(kind, model, [x.text] if x else None)
    if len(terms) > 1 and x:
        raise PlotnineError(
            f"`{x.text}` has several coefficients ({listing(terms, 4)}), and an "
            "added-variable plot shows one. Add facet_term() for a panel each, "
            "or use geom_component_residual() to see them together."
        )
    if len(terms) > 1:
        raise PlotnineError(
            f"The model has several terms ({listing(terms, 4)}). Pick one with "
            "aes(x=), or add facet_term() to show them all."
        )
    return kind.foci(model, terms)[0]
