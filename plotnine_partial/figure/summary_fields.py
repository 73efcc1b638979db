"""The fields of a summary's format, as numbers and as text."""

from __future__ import annotations

import math
import re
import string
from collections.abc import Mapping
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ..data.refusals import listing
from ..models.inference import Test
from .rounding import MINUS, fixed, to_precision_of
from .summary_markup import as_text, is_in_math, italic

_BOUNDS = ("conf_low", "conf_high")
#: Those that need a single estimate
OF_ONE_ESTIMATE = (
    "estimate", "std_error", *_BOUNDS, "interval", "partial_r",
    "exp_estimate", "exp_conf_low", "exp_conf_high", "exp_interval",
)  # fmt: skip
#: Each has a `_test`, a `_p` and a `_p_value`
NAMED_TESTS = ("interaction", "nonlinear")
FIELDS = (
    "term", "slice", *OF_ONE_ESTIMATE, "statistic", "df", "test", "p_value", "p",
    "stars", "partial_r2", "n", "n_clusters", "vcov", "first_stage_f",
    *(f"{test}_{part}" for test in NAMED_TESTS for part in ("test", "p", "p_value")),
)  # fmt: skip

#: For each field, its number (none for text) and how it reads by default
Fields = dict[str, tuple[Any, str]]


def fields_in(template: str) -> list[str]:
    try:
        names = [
            n for _, n, _, _ in string.Formatter().parse(template) if n is not None
        ]
    except ValueError as error:
        raise _unreadable(template, error) from error
    for name in names:
        if name not in FIELDS:
            raise PlotnineError(
                f"format= has no field `{name}`. The fields are "
                f"{listing(FIELDS, len(FIELDS))}."
            )
    return names


def fields_of_test(test: Test, signed: float | None = None) -> Fields:
    """
    `signed` is the t or z of a single estimate.
    """
    p, df, r2 = test.p_value, test.df, test.partial_r2
    statistic = test.statistic if signed is None else signed
    p_value = "< 0.001" if p < 0.001 else fixed(p, 3 if p < 0.1 else 2)
    if math.isinf(df):
        name = f"χ²({test.size})" if signed is None else "z"
    else:
        name = f"F({test.size}, {df:.0f})" if signed is None else f"t({df:.0f})"
    return {
        "p_value": (p, p_value),
        "p": (None, f"p {p_value}" if p < 0.001 else f"p = {p_value}"),
        "stars": (None, "*" * sum(bool(p < cut) for cut in (0.05, 0.01, 0.001))),
        "df": (df, "∞" if math.isinf(df) else f"{df:,.0f}"),
        "statistic": (statistic, fixed(statistic, 2)),
        "test": (None, f"{name} = {fixed(statistic, 2)}"),
        "partial_r2": (
            r2,
            fixed(r2, -math.floor(math.log10(r2)) if 1e-6 < r2 < 0.01 else 2),
        ),
    }


def fields_of_estimate(row: Mapping[str, float], error: float | None) -> Fields:
    """
    Estimates are rounded to the second digit of `error`, or else of their own.
    """
    test = Test(np.nan, 1, row["df"], row["p_value"], row["partial_r2"])
    fields = fields_of_test(test, row["statistic"])
    error = error or row["std_error"] or row["estimate"] / 10
    for name in ("estimate", "std_error", *_BOUNDS):
        fields[name] = row[name], to_precision_of(row[name], error)
    with np.errstate(over="ignore"):
        ratios = {name: np.exp(row[name]) for name in ("estimate", *_BOUNDS)}
    for name, ratio in ratios.items():
        step = min(error * ratios["estimate"], 0.1 * max(ratio, 1), ratios["conf_low"])
        fields[f"exp_{name}"] = ratio, to_precision_of(ratio, step)
    for scale in ("", "exp_"):
        low, high = (fields[scale + name][1] for name in _BOUNDS)
        fields[f"{scale}interval"] = None, f"[{low}, {high}]"
    return fields | {"partial_r": (row["partial_r"], fixed(row["partial_r"], 2))}


def fill(template: str, fields: Fields, parse: bool = False) -> str:
    """
    As `str.format`, but a field is only ever a name: no attributes, no indexing.
    With `parse`, the template is mathtext.
    """
    pieces = []
    for literal, name, spec, _ in string.Formatter().parse(template):
        pieces.append(literal)
        if name is None:
            continue
        if name not in fields:
            raise PlotnineError(
                f"format= asks for `{name}`, which this model and term do not have. "
                f"Here the fields are {listing(fields, len(fields))}."
            )
        number, text = fields[name]
        if spec and number is None:
            raise PlotnineError(
                f"format= cannot give `{name}` a format: it is text. Use a "
                "number instead, such as `p_value`, `conf_low` or `statistic`."
            )
        try:
            text = format(number, spec).replace("-", MINUS) if spec else text
        except ValueError as error:
            raise _unreadable(template, error) from error
        pieces.append(_marked_up(name, text, "".join(pieces)) if parse else text)
    return "".join(pieces)


def _marked_up(name: str, text: str, before: str) -> str:
    if name in ("term", "slice", "vcov"):
        return as_text(text, before)
    # In mathtext, a bare comma would have a space after it.
    return re.sub(r",(?=\d)", "{,}", text) if is_in_math(before) else italic(text)


def _unreadable(template: str, error: Exception) -> PlotnineError:
    return PlotnineError(
        f"format={template!r} cannot be read: {error}. Write a literal brace twice."
    )
