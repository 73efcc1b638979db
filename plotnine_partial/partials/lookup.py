"""Find the coefficient or variable that a name picks."""

from __future__ import annotations

from collections.abc import Iterable

from plotnine.exceptions import PlotnineError

from ..data.design import Term, columns_of
from ..data.names import canonical, factor_argument
from ..data.refusals import Unfittable, suggestion
from ..data.variables import Variables, is_column
from ..models.identification import constant


def matching(name: str, known: Iterable[str]) -> str | None:
    known = list(known)
    if name in known:
        return name
    wanted = canonical(name)
    return next((other for other in known if canonical(other) == wanted), None)


def _term(variables: Variables, name: str) -> Term | None:
    terms = {term.label: term for term in variables.design.terms}
    label = matching(name, terms)
    return None if label is None else terms[label]


def _variable(variables: Variables, name: str) -> str | None:
    source = matching(factor_argument(name) or name, variables.uses)
    if source is not None and variables.terms_with(source):
        return source
    return matching(name, variables.names)


def is_in_model(variables: Variables, name: str) -> bool:
    found = matching(name, variables.design.names) or _term(variables, name)
    return bool(found or _variable(variables, name))


def columns_picked(variables: Variables, name: str) -> list[int]:
    """
    The coefficient of this name, or else those of this term or variable.
    """
    names = variables.design.names
    if coefficient := matching(name, names):
        return [names.index(coefficient)]
    if term := _term(variables, name):
        terms = [term]
    elif variable := _variable(variables, name):
        terms = variables.terms_with(variable)
        alone = [t for t in terms if variables.in_terms([t], [variable]) == [variable]]
        terms = alone or terms
    else:
        raise _not_in_model(name, [*names, *variables.names])
    if not (columns := columns_of(terms)):
        raise constant(name)
    return columns


def variable_named(variables: Variables, name: str) -> str:
    """
    The variable of this name. A factor such as `np.log(x)` can serve as its own.
    """
    if variable := _variable(variables, name):
        return variable
    term = _term(variables, name)
    if term is None or len(term.factors) > 1:
        raise _not_in_model(name, variables.names)
    (factor,) = term.factors
    shared = [source for source in factor.sources if variables.uses[source] > 1]
    if shared and len(factor.sources) == 1:
        raise PlotnineError(
            f"`{name}` is only part of what `{shared[0]}` does in the model. Map x to "
            f"`{shared[0]}` and give all the terms to model=, so that one curve sums "
            "them."
        )
    is_basis = len(term.columns) > 1 and not factor.is_categorical
    return factor.sources[0] if is_basis or is_column(factor) else factor.code


def _not_in_model(name: str, known: list[str]) -> Unfittable:
    return Unfittable(f"`{name}` is not a term of the model. {suggestion(name, known)}")
