"""Read formulas and lists of names as terms."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from .expressions import Expression, unknown_column
from .table import Table

#: The factors that are multiplied together in one term
Product = tuple[Expression, ...]


@dataclass(frozen=True)
class Formula:
    response: Expression | None = None
    terms: tuple[Product, ...] = ()
    absorbed: tuple[Product, ...] = ()
    intercept: bool = True
    #: The second count of a binomial's `hits + misses`
    misses: Expression | None = None
    #: Those of the terms that are endogenous, and what stands in for them
    endogenous: tuple[Product, ...] = ()
    instruments: tuple[Product, ...] = ()
    #: What the plot maps to x
    x: Expression | None = None

    @property
    def first_stage(self) -> Formula:
        exogenous = (term for term in self.terms if term not in self.endogenous)
        return replace(self, terms=(*exogenous, *self.instruments))

    def terms_made_from(self, x: Expression, table: Table) -> tuple[Product, ...]:
        sources = set(x.sources(table))
        return tuple(
            term
            for term in self.terms
            if x in term
            or any(sources and sources <= set(e.sources(table)) for e in term)
        )

    def instrumented(
        self, endogenous: tuple[Product, ...], instruments: tuple[Product, ...]
    ) -> Formula:
        if not (endogenous and instruments):
            raise PlotnineError(
                "An IV model needs an endogenous term and an instrument. Map x and "
                "give instruments=, or write `y ~ controls | x ~ instruments`."
            )
        terms = tuple(dict.fromkeys([*endogenous, *self.terms]))
        for term in set(instruments) & {*terms, (self.response,)}:
            raise PlotnineError(
                f"`{label(term)}` is both an instrument and in the model itself. "
                "Keep it in one role."
            )
        return replace(
            self, terms=terms, endogenous=endogenous, instruments=instruments
        )


def label(product: Product) -> str:
    return ":".join(expression.text for expression in product)


def parse_model(text: str, table: Table) -> Formula:
    """
    Read `"y ~ x + z | firm"`.
    """
    sides = _split(text, "~")
    if len(sides) < 2 or not sides[0].strip():
        raise PlotnineError(
            f"model={text!r} has no response. Write it as in `y ~ x + z`, "
            "or give the right side to controls=."
        )
    right, endogenous = sides[1], ""
    if len(sides) > 2:
        *parts, endogenous = _split(right, "|")
        if len(sides) > 3 or not parts:
            raise _misplaced_parts(text)
        right = "|".join(parts)
    responses = parse_terms(sides[0], table).terms
    if not 0 < len(responses) < 3 or any(len(term) != 1 for term in responses):
        raise several_responses(sides[0].strip())
    response, misses = (*(term[0] for term in responses), None)[:2]
    used = {name for (each,) in responses for name in each.sources(table)}
    formula = parse_controls(right, table, [n for n in table if n not in used])
    formula = replace(formula, response=response, misses=misses)
    if len(sides) == 2:
        return formula
    return formula.instrumented(
        *(parse_terms(s, table).terms for s in (endogenous, sides[2]))
    )


def several_responses(left_side: str) -> PlotnineError:
    return PlotnineError(
        f"`{left_side}` is several responses. Give the model one, with any arithmetic "
        "inside I(). Only family='binomial' takes two, as hits + misses."
    )


def parse_controls(controls: Any, table: Table, dot: Iterable[str] = ()) -> Formula:
    """
    Read `"z + C(g) | firm"`, a list of names, or nothing.
    """
    if not isinstance(controls, str) or controls in table:
        return parse_terms(controls, table)
    *response, right = _split(controls, "~")
    if any(part.strip() for part in response):
        raise PlotnineError(
            f"controls={controls!r} has a response. Give only the right "
            "side, or give the whole formula to model=."
        )
    _check_no_random_effects(right)
    terms, *absorbed = _split(right, "|")
    if len(absorbed) > 1:
        raise _misplaced_parts(controls)
    effects = parse_groups(absorbed[0], table) if absorbed else ()
    absorbed_columns = {e.text for product in effects for e in product}
    formula = parse_terms(terms, table, [n for n in dot if n not in absorbed_columns])
    for term in set(formula.terms) & set(effects):
        raise PlotnineError(
            f"`{label(term)}` is on both sides of the bar. That is how R's ivreg "
            "names instruments, but here the bar starts the fixed effects. Write "
            "`y ~ controls | x ~ instruments`, or keep it on one side."
        )
    return replace(formula, absorbed=effects)


def _check_no_random_effects(text: str) -> None:
    for part in _split(text, "|")[:-1]:
        if part.count("(") > part.count(")"):
            raise PlotnineError(
                f"`{text.strip()}` has a random effect, as lme4 writes it. Fit it "
                "with statsmodels' mixedlm and give the result to model=, or put "
                "the factor after a bar without brackets for fixed effects."
            )


def parse_groups(groups: Any, table: Table) -> tuple[Product, ...]:
    """
    Read fixed effects or clusters, where `a^b` and `a:b` both cross factors.
    """
    if isinstance(groups, str) and groups not in table:
        if slope := re.search(r"(?<![\w`(.])(\w+)\[([A-Za-z_]\w*)\]", groups):
            raise PlotnineError(
                f"Varying slopes such as `{slope[0]}` cannot be absorbed. Absorb "
                f"`{slope[1]}`, and add C({slope[1]}):{slope[2]} to the controls."
            )
        groups = ":".join(_split(groups, "^"))
    return parse_terms(groups, table).terms


def parse_terms(terms: Any, table: Table, dot: Iterable[str] = ()) -> Formula:
    if terms is None or (isinstance(terms, str) and not terms.strip()):
        return Formula()
    if isinstance(terms, str):
        if terms in table:
            return Formula(terms=((Expression(terms),),))
        return _parse_with_formulaic(terms, list(dot), table)
    names = list(terms) if isinstance(terms, Iterable) else [None]
    holds_values = hasattr(terms, "columns") or np.shape(
        getattr(terms, "index", 0)
    ) == (table.n_rows,)
    if holds_values or not all(isinstance(n, str | int) for n in names):
        raise PlotnineError(
            f"Expected a formula or a list of column names, not a "
            f"{type(terms).__name__}. Add the values to the "
            "data and name the column."
        )
    for name in map(str, names):
        if name not in table:
            raise unknown_column(name, table)
    return Formula(
        terms=tuple((Expression(n),) for n in dict.fromkeys(map(str, names)))
    )


def _parse_with_formulaic(text: str, dot: list[str], table: Table) -> Formula:
    import formulaic
    from formulaic.errors import FormulaicError

    context = {"__formulaic_variables_available__": dot} if dot else None
    try:
        parsed = formulaic.Formula(_with_whole_chains(text.strip()), _context=context)
        if not isinstance(parsed, formulaic.SimpleFormula):
            raise SyntaxError("it has more than one part")
    except (FormulaicError, SyntaxError) as error:
        reason = str(error).splitlines()[0]
        raise PlotnineError(
            f"Could not read the formula `{text.strip()}`: {reason} Put "
            "backticks around names with spaces, or give a list of names."
        ) from error
    _check_powers(text)
    terms, intercept = [], False
    for term in parsed:
        kinds = [factor.eval_method.name for factor in term.factors]
        if str(term) == "1":
            intercept = True
        elif "LITERAL" in kinds:
            raise PlotnineError(
                f"The term `{term}` holds a constant. Put arithmetic inside I()."
            )
        else:
            pairs = zip(term.factors, kinds, strict=True)
            terms.append(tuple(_expression(f.expr, k, table) for f, k in pairs))
    return Formula(terms=tuple(terms), intercept=intercept)


def _with_whole_chains(text: str) -> str:
    """
    formulaic ends a factor at its first call, unless it stands in braces.

    >>> _with_whole_chains("a + x.groupby(g).shift(1):b")
    'a + {x.groupby(g).shift(1)}:b'
    """
    from formulaic.parser.algos import tokenize

    chains: list[list[int]] = []
    for first, second in pairwise(tokenize(text)):
        start, stop = second.source_start or 0, (second.source_end or 0) + 1
        if first.kind is first.Kind.PYTHON and text[start - 1 : start + 1] == ").":
            if chains and chains[-1][1] == start:
                chains[-1][1] = stop
            else:
                chains.append([first.source_start or 0, stop])
    for start, stop in reversed(chains):
        text = f"{text[:start]}{{{text[start:stop]}}}{text[stop:]}"
    return text


def _expression(text: str, kind: str, table: Table) -> Expression:
    # formulaic reads `day.dt.month` as one name, since a column can be called so.
    is_attribute = text not in table and bool(re.fullmatch(r"\w+(\.\w+)+", text))
    return Expression(text, kind == "PYTHON" or is_attribute)


def _check_powers(text: str) -> None:
    from formulaic.parser.algos import tokenize

    for base, operator in pairwise(tokenize(text)):
        if operator.token in ("**", "^") and base.kind.name in ("NAME", "PYTHON"):
            raise PlotnineError(
                f"In a formula, `{base.token}{operator.token}2` is just "
                f"`{base.token}`. For a power, write I({base.token}**2)."
            )


def _split(text: str, operator: str) -> list[str]:
    """
    Split at an operator that stands outside calls and quotes.

    >>> _split("a + I(b | c) | d", "|")
    ['a + I(b | c) ', ' d']
    """
    if operator not in text:
        return [text]
    from formulaic.errors import FormulaicError
    from formulaic.parser.algos import tokenize

    try:
        tokens = [t for t in tokenize(text) if t.kind is t.Kind.OPERATOR]
    except FormulaicError:
        return [text]  # the parser reports it
    cuts = [
        position
        for token in tokens
        for position in range(token.source_start or 0, (token.source_end or 0) + 1)
        if text[position] == operator
    ]
    bounds = zip([-1, *cuts], [*cuts, len(text)], strict=True)
    return [text[start + 1 : stop] for start, stop in bounds]


def _misplaced_parts(text: str) -> PlotnineError:
    return PlotnineError(
        f"The parts of `{text}` are not understood. Their order is "
        "`y ~ controls | effects | x ~ instruments`."
    )
