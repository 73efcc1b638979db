"""A term's rows of the regression table, as text."""

from __future__ import annotations

import math
import string
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ..data.refusals import listing
from ..models.inference import Test
from ..partials.kinds.added_variable import at_conditions
from .estimates import estimate_row
from .layer_rows import LayerRows
from .portion import Portion
from .rounding import MINUS, fixed, to_precision_of
from .titles import naming

_ESTIMATES = ("estimate", "std_error", "conf_low", "conf_high")
_MOST_LINES = 12


def summary_text(
    rows: LayerRows, portion: Portion, template: str | None, level: float
) -> str:
    plan, partial = rows.plan, portion.partial
    fit, own, name = partial.fit, partial.own, naming(plan)
    groups = [f"{name(n)} = {portion.keys[n]}" for n in plan.cells.groups]
    prefix = f"{', '.join(groups)}: " if groups else ""
    common = {"n": fit.n}, {"n": f"{fit.n:,}", "term": name(partial.term)}

    def filled(text: str, numbers: dict[str, Any], size: int = 1) -> str:
        texts = _texts(numbers, size) if numbers else {}
        return _fill(text, common[0] | numbers, common[1] | texts)

    whole = {}
    if own:
        whole = estimate_row(fit, own, level) if len(own) == 1 else _row(fit.test(own))
    if template is None:
        text = "b = {estimate} (SE {std_error})" if len(own) == 1 else "{test}"
        text += (
            ", {p}, n = {n}" if groups else "\n{p}, n = {n}\npartial R² = {partial_r2}"
        )
        if not (own and plan.request.kind.SHOWS_TERM):
            text = "n = {n}"
        notes = [at_conditions(partial, name)] if partial.conditions else []
        if portion.index is not None and len(rows.portions) > 1:
            notes.append("one fit for all panels")
        lines = [filled(text, whole, len(own)), *(f"({note})" for note in notes)]
        return prefix + "\n".join(lines)
    if len(own) == 1 or not any(
        f"{{{f}" in template for f in (*_ESTIMATES, "interval")
    ):
        return prefix + filled(template, whole, len(own))
    each = _each_estimate(portion, level, name)
    return prefix + "\n".join(
        f"{label}: " * (len(each) > 1) + filled(template, numbers)
        for label, numbers in each.items()
    )


def _each_estimate(
    portion: Portion, level: float, name: Any
) -> dict[str, dict[str, float]]:
    """
    The slope in each slice, or else each level's coefficient.
    """
    partial = portion.partial
    fit, slices = partial.fit, partial.slices
    if slices and partial.slope and portion.slice_codes is not None:
        labels = slices.labels(name)
        return {
            labels[code]: estimate_row(fit, partial.own, level, partial.slope(code))
            for code in np.unique(portion.slice_codes).tolist()
        }
    if portion.is_on_factor and len(partial.own) <= _MOST_LINES:
        names = fit.design.names
        return {name(names[c]): estimate_row(fit, [c], level) for c in partial.own}
    raise PlotnineError(
        f"format= asks for one estimate, but `{partial.term}` has "
        f"{len(partial.own)} coefficients. Use {{test}} and {{p}} for their joint test."
    )


def _row(test: Test) -> dict[str, float]:
    names = ("statistic", "df", "p_value", "partial_r2")
    return {name: getattr(test, name) for name in names}


def _texts(numbers: dict[str, Any], n_columns: int) -> dict[str, str]:
    p, df, statistic = (
        numbers["p_value"],
        numbers["df"],
        fixed(numbers["statistic"], 2),
    )
    p_value = "< 0.001" if p < 0.001 else fixed(p, 3 if p < 0.1 else 2)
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
        "partial_r2": fixed(
            r2, 2 if not 1e-6 < r2 < 0.01 else -math.floor(math.log10(r2))
        ),
    }
    if n_columns == 1:
        for name in _ESTIMATES:
            texts[name] = to_precision_of(
                numbers[name], numbers["std_error"] or numbers["estimate"] / 10
            )
        texts["interval"] = f"[{texts['conf_low']}, {texts['conf_high']}]"
    return texts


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
                    f"format= has no field `{name}`. The fields here are "
                    f"{listing(texts, len(texts))}."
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
