"""What a figure reads from a scan, settled from its formulas and mappings alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial as bind
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ...data.expressions import Expression, unknown_column
from ...data.formula import parse_groups
from ...data.names import columns_named
from ...data.scanning.readings import Reading, not_a_column
from ...data.table import Table
from ...models.spec import ModelSpec
from ..aesthetics import evaluate_mapping
from ..plan import Faceting
from ..request import Request


def heading(columns: Iterable[str]) -> Table:
    """
    A table that has only the names, which is all that a formula is parsed with.
    """
    return Table(pd.DataFrame([dict.fromkeys(columns)]))


def check_is_linear(spec: ModelSpec) -> None:
    for name in ("family", "instruments", "learner"):
        if getattr(spec, name) is not None:
            raise _not_linear(f"{name}=")
    if spec.is_fitted:
        raise _not_linear("a fitted result")


def _not_linear(what: str) -> PlotnineError:
    return PlotnineError(
        f"partial_scan() serves least squares, and not {what}, which needs every row "
        "at hand. Read the columns, or a sample of the rows, into memory."
    )


def readings_of(
    request: Request, faceting: Faceting, looks: Iterable[Mapping[str, Any]]
) -> list[Reading]:
    """
    `looks` has what each layer maps to the data, but for its positions.
    """
    table = request.table
    roles = dict.fromkeys(_of_models(request, faceting))
    found = [
        Reading.of_model(expression, table, request.outer, role)
        for expression, role in roles
        if not (
            role == "axis"
            and roles.keys() & {(expression, "term"), (expression, "response")}
        )
    ]
    mapped = [(name, "facet") for side in faceting.sides for name in side]
    for ae, code in (item for mapping in looks for item in mapping.items()):
        if np.ndim(code):
            raise not_a_column(ae)
        mapped.append((code, "text" if ae == "label" else "look"))
    for code, role in dict.fromkeys(mapped):
        if isinstance(code, str) and (sources := columns_named(code, table)):
            read = bind(_mapped, code, request.environment)
            found.append(Reading(code, tuple(sources), read, role))
    for reading in found:
        if not reading.sources and reading.text.isidentifier():
            raise unknown_column(reading.text, table)
    return found


def _mapped(code: str, environment: Any, table: Table) -> pd.Series:
    return evaluate_mapping({"value": code}, table, environment)["value"]


def _of_models(
    request: Request, faceting: Faceting
) -> Iterator[tuple[Expression, str]]:
    spec, table = request.spec, request.table
    keys = list(parse_groups(spec.cluster, table))
    for formula in faceting.subjects.formulas(request):
        if formula.instruments:
            raise _not_linear("an IV model")
        keys += formula.absorbed
        if formula.response:
            yield formula.response, "response"
        yield from ((e, "term") for product in formula.terms for e in product)
    yield from ((expression, "key") for product in keys for expression in product)
    if spec.offset is not None:
        yield Expression.of(spec.offset, table, "offset"), "term"
    if weight := request.mapped("weight"):
        yield weight, "weight"
    for (
        axis
    ) in "xy":  # x can be a variable that the model leaves out, or uses in a term
        if (mapped := request.mapped(axis)) and mapped.sources(table):
            yield mapped, "axis"
    if (name := request.kind.collapse) is not None:
        yield Expression(str(name)), "text"
