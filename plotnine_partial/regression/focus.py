"""Find the coefficient or variable that a name picks, and check it can be shown."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from plotnine.exceptions import PlotnineError

from .arrays import weighted_mean
from .design import Design, Term, columns_of, factor_argument
from .errors import Unfittable, listing, suggestion
from .fit import Fit


def canonical(name: str) -> str:
    """
    One spelling for what different formula libraries call the same thing.

    >>> canonical("I(hp ** 2)"), canonical("factor(`a b`)"), canonical("Q('x')")
    ('hp**2', 'C(ab)', 'x')
    """
    name = re.sub(r"""Q\((["'])(.*?)\1\)""", r"\2", name)
    name = re.sub(r"[\s`]", "", name).replace("factor(", "C(").replace('"', "'")
    return ":".join(sorted(re.sub(r"^I\((.*)\)$", r"\1", name).split(":")))


def _matching(name: str, known: Sequence[str]) -> str | None:
    if name in known:
        return name
    wanted = canonical(name)
    return next((other for other in known if canonical(other) == wanted), None)


def _term(design: Design, name: str) -> Term | None:
    terms = {term.label: term for term in design.terms}
    label = _matching(name, list(terms))
    return None if label is None else terms[label]


def _variable(design: Design, name: str) -> str | None:
    return _matching(factor_argument(name) or name, design.variables)


def is_in_model(design: Design, name: str) -> bool:
    return bool(
        _matching(name, design.names) or _term(design, name) or _variable(design, name)
    )


def coefficients_named(design: Design, name: str) -> list[str]:
    """
    The coefficient of this name, or else those of this term or variable.
    """
    if coefficient := _matching(name, design.names):
        return [coefficient]
    if term := _term(design, name):
        terms = [term]
    elif variable := _variable(design, name):
        terms = design.terms_with(variable)
        terms = [term for term in terms if term.variables == (variable,)] or terms
    else:
        raise _not_in_model(name, [*design.names, *design.variables])
    if not (columns := columns_of(terms)):
        raise _constant(name)
    return [design.names[column] for column in columns]


def variable_named(design: Design, name: str) -> str:
    """
    The variable of this name. A term of one column can serve as its own.
    """
    if variable := _variable(design, name) or _matching(name, design.variables):
        return variable
    term = _term(design, name)
    if term is None or not term.variables:
        raise _not_in_model(name, design.variables)
    if len(term.variables) > 1 and len(term.columns) == 1 and ":" not in term.label:
        return term.label
    source = term.variables[0]
    if design.terms_with(source) == [term] and len(term.variables) == 1:
        return term.label if len(term.columns) == 1 else source
    raise PlotnineError(
        f"`{name}` is only part of what `{source}` does in the model. Map x to "
        f"`{source}` and give all the terms to model=, so that one curve sums them."
    )


def terms_of(design: Design, variable: str) -> list[Term]:
    """
    The terms in what `variable_named` returned.
    """
    own = [term for term in design.terms if term.label == variable]
    terms = design.terms_with(variable) or [
        Term(term.label, (variable,), term.columns) for term in own
    ]
    if not terms:
        raise _not_in_model(variable, design.variables)
    return terms


def check_coefficient(fit: Fit, column: int) -> None:
    if fit.solution.is_entangled([column]):
        raise _determined(fit, fit.design.names[column], [column])
    _check_errors(fit, [column])


def check_component(fit: Fit, name: str, columns: list[int]) -> None:
    """
    The columns may be redundant among themselves, but their sum must be the
    same whichever of them is dropped.
    """
    solution = fit.solution
    varying = [column for column in columns if solution.spread[column]]
    if not varying:
        raise _constant(name)
    if solution.is_entangled(varying):
        null = solution.null_space[varying] / solution.spread[varying, None]
        shifts = fit.design.matrix(varying) @ null
        shifts -= weighted_mean(shifts, fit.weight)
        if (weighted_mean(shifts**2, fit.weight) * solution.total_weight > 1e-10).any():
            raise _determined(fit, name, varying)
    _check_errors(fit, columns)


def _check_errors(fit: Fit, columns: list[int]) -> None:
    for column in columns:
        if np.isnan(fit.covariance.matrix[column, column]):
            raise Unfittable(
                f"The standard error of `{fit.design.names[column]}` is undefined. "
                "Under HC2 and HC3 this happens when it rests on a row of "
                "leverage 1: use vcov='HC1', or merge rare levels."
            )


def _determined(fit: Fit, name: str, columns: list[int]) -> Unfittable:
    solution = fit.solution
    if not solution.spread[columns].any():
        return _constant(name)
    involved = solution.null_space != 0
    linked = involved[:, involved[columns].any(axis=0)].any(axis=1)
    linked[columns] = False
    causes = [
        term.label for term in fit.design.terms if linked[list(term.columns)].any()
    ]
    if solution.effects and not causes:
        return Unfittable(
            f"`{name}` is absorbed by the fixed effects "
            f"{listing(solution.effects.names)}, so it has no coefficient. "
            "Absorb fewer factors, or choose another x."
        )
    causes += solution.effects.names if solution.effects else []
    return Unfittable(
        f"`{name}` is determined by {listing(causes) or 'the intercept'} (they are "
        "collinear), so it has no coefficient of its own. Drop one of them, or "
        "choose another x."
    )


def _constant(name: str) -> Unfittable:
    return Unfittable(
        f"`{name}` is constant in these rows, so it has no coefficient. "
        "Choose another x, or other rows."
    )


def _not_in_model(name: str, known: list[str]) -> Unfittable:
    return Unfittable(f"`{name}` is not a term of the model. {suggestion(name, known)}")
