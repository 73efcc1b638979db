"""Evaluate a mapping on the data, once and by position."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
from plotnine.exceptions import PlotnineError
from plotnine.facets.facet import eval_facet_vars
from plotnine.mapping.evaluation import EVAL_ENVIRONMENT, evaluate, stage

from ..data import values
from ..data.expressions import unknown_column
from ..data.table import Table


def namespace(environment: Any) -> Mapping[str, Any]:
    """
    The names that an `aes` string sees beside the data's.
    """
    return environment.with_outer_namespace(EVAL_ENVIRONMENT).namespace


def at_stage(mapping: Mapping[str, Any], name: str) -> dict[str, Any]:
    """
    The part of a mapping that is evaluated at "start", "after_stat" or "after_scale".
    """
    staged = {ae: v if isinstance(v, stage) else stage(v) for ae, v in mapping.items()}
    found = {ae: getattr(value, name) for ae, value in staged.items()}
    return {ae: value for ae, value in found.items() if value is not None}


def mentions(code: Any, name: str) -> bool:
    """
    >>> mentions("factor(am)", "am"), mentions("name", "am")
    (True, False)
    """
    return isinstance(code, str) and bool(
        re.search(rf"(?<!\w){re.escape(name)}(?!\w)", code)
    )


def evaluate_on(
    mapping: Mapping[str, Any], frame: pd.DataFrame, environment: Any
) -> dict[str, pd.Series]:
    given = {
        ae: v.array if isinstance(v, pd.Series) else v for ae, v in mapping.items()
    }
    # A first column spares plotnine its special case for a leading scalar.
    result = evaluate({"": range(len(frame)), **given}, frame, environment)
    return {ae: pd.Series(result[ae].array, copy=False) for ae in mapping}


def evaluate_mapping(
    mapping: Mapping[str, Any], table: Table, environment: Any
) -> dict[str, pd.Series]:
    if not mapping:
        return {}
    try:
        columns = evaluate_on(
            mapping, table.mentioned_in(mapping.values()), environment
        )
    except PlotnineError as error:
        if isinstance(cause := error.__cause__, NameError) and cause.name:
            raise unknown_column(cause.name, table) from error
        raise
    return {
        ae: column if ae == "label" else _scalable(column)
        for ae, column in columns.items()
    }


def evaluate_facets(names: list[str], table: Table, environment: Any) -> dict[str, Any]:
    if not names:
        return {}
    return dict(eval_facet_vars(table.mentioned_in(names), names, environment).items())


def _scalable(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind in "OU":
        return values.as_variable(column)
    is_nullable = (
        pd.api.types.is_extension_array_dtype(column) and column.dtype.kind in "iufMm"
    )
    return values.plain(column) if is_nullable and not is_as_is(column) else column


def is_as_is(column: pd.Series) -> bool:
    """
    Whether plotnine 0.16's I() has marked these values to bypass the scales.
    """
    return type(column.dtype).__name__ == "AsIsDtype"


def grouping_columns(columns: Mapping[str, pd.Series]) -> list[str]:
    if "group" in columns:
        return ["group"]
    return [ae for ae, c in columns.items() if ae != "label" and c.dtype.kind in "ObUS"]
