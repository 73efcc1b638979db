"""A term's row of the regression table, as text."""

from __future__ import annotations

import math
import string
from typing import Any

from plotnine.exceptions import PlotnineError

from .errors import suggestion
from .inference import coefficient_row, joint_test
from .naming import readable
from .partials import Partial

MINUS = "\u2212"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ONE_COEFFICIENT = ("estimate", "std_error", "conf_low", "conf_high", "interval")


def summary_text(
    partial: Partial,
    template: str | None,
    level: float,
    shows_term: bool,
    is_brief: bool,
    is_pooled: bool,
) -> str:
    fit, columns = partial.fit, partial.own
    is_single = len(columns) == 1
    numbers: dict[str, Any] = {"n": fit.n}
    texts = {"n": f"{fit.n:,}", "term": readable(partial.term)}
    if columns:
        numbers |= (
            coefficient_row(fit, columns[0], level)
            if is_single
            else joint_test(fit, columns)
        )
        texts |= _texts(numbers, len(columns))
    effect = "b = {estimate} (SE {std_error})" if is_single else "{test}"
    default = effect + (
        ", {p}, n = {n}" if is_brief else "\n{p}, n = {n}\npartial R² = {partial_r2}"
    )
    default = default if shows_term and columns else "n = {n}"
    default += "\n(one fit for all panels)" if is_pooled else ""
    if template is None:
        return _fill(default, numbers, texts)
    # One template serves every panel of a grid, joint tests among them.
    if not is_single and any(f"{{{name}" in template for name in _ONE_COEFFICIENT):
        return _fill("{test}, {p}" if columns else default, numbers, texts)
    return _fill(template, numbers, texts)


def _texts(numbers: dict[str, Any], n_columns: int) -> dict[str, str]:
    p, df, statistic = (
        numbers["p_value"],
        numbers["df"],
        _fixed(numbers["statistic"], 2),
    )
    p_value = "< 0.001" if p < 0.001 else _fixed(p, 3 if p < 0.1 else 2)
    if math.isinf(df):
        test = "z" if n_columns == 1 else f"χ²({n_columns})"
    else:
        test = f"t({df:.0f})" if n_columns == 1 else f"F({n_columns}, {df:.0f})"
    r2 = numbers["partial_r2"]
    texts = {
        "p_value": p_value,
        "p": f"p {p_value}" if p < 0.001 else f"p = {p_value}",
        "df": "∞" if math.isinf(df) else f"{df:,.0f}",
        "statistic": statistic,
        "test": f"{test} = {statistic}",
        "partial_r2": _fixed(
            r2, 2 if not 1e-6 < r2 < 0.01 else -math.floor(math.log10(r2))
        ),
    }
    if n_columns == 1:
        for name in _ONE_COEFFICIENT[:4]:
            texts[name] = to_precision_of(
                numbers[name], numbers["std_error"] or numbers["estimate"] / 10
            )
        texts["interval"] = f"[{texts['conf_low']}, {texts['conf_high']}]"
    return texts


def to_precision_of(number: float, std_error: float) -> str:
    """
    To the decimal place of a standard error's second digit.

    >>> to_precision_of(0.018038, 0.011876), to_precision_of(12345.6, 812.0)
    ('0.018', '12,346')
    >>> to_precision_of(3.21e-9, 4.4e-10)
    '3.21\u00d710⁻⁹'
    """
    if not (math.isfinite(number) and math.isfinite(std_error) and std_error):
        return _fixed(number, 2)
    decimals = 1 - math.floor(math.log10(float(f"{abs(std_error):.1e}")))
    power = math.floor(math.log10(max(abs(number), abs(std_error))))
    if -5 < power < 7:
        return _fixed(number, min(max(decimals, 0), 6 + max(-power, 0)))
    digits = min(max(decimals + power, 1), 5)
    exponent = str(power).translate(_SUPERSCRIPTS)
    return f"{_fixed(number / 10.0**power, digits)}\u00d710{exponent}"


def _fixed(number: float, decimals: int) -> str:
    if math.isnan(number):
        return "NA"
    return f"{number:z,.{decimals}f}".replace("-", MINUS).replace("inf", "∞")


def _fill(template: str, numbers: dict[str, Any], texts: dict[str, str]) -> str:
    """
    As `str.format`, but a field is only ever a name: no attributes, no indexing.
    """
    pieces = []
    try:
        for literal, name, spec, _ in string.Formatter().parse(template):
            pieces.append(literal)
            if name is None:
                continue
            if name not in texts:
                raise PlotnineError(
                    f"format= has no field `{name}`. {suggestion(name, texts)}"
                )
            if spec and name not in numbers:
                raise PlotnineError(
                    f"format= cannot give `{name}` a format: it is text. Use a "
                    "number instead, such as `p_value`, `conf_low` or `statistic`."
                )
            if spec:
                pieces.append(format(numbers[name], spec).replace("-", MINUS))
            else:
                pieces.append(texts[name])
    except (ValueError, TypeError) as error:
        raise PlotnineError(
            f"format={template!r} cannot be read: {error}. Write a literal brace twice."
        ) from error
    return "".join(pieces)
