"""Pick the rows of a panel that get a label."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import Floats, Ints
from ..data.refusals import MAX_LABELS, suggestion
from .aesthetics import at_stage, mentions
from .layer_rows import LayerRows
from .portion import COMPUTED, INFLUENCE, Portion

DEFAULT_COUNT = 4
#: Spelling is compared with no more names than this
_MOST_SUGGESTED = 20_000


def choose_rows(
    rows: LayerRows, portions: list[Portion], n: int | None, by: Any, where: Any
) -> list[tuple[Portion, Ints]]:
    """
    For each portion that has any, its chosen rows and their ranks in the panel.
    """
    eligible = np.ones(sum(map(len, portions)), bool)
    if "label" in rows.columns:
        texts = rows.aesthetics(portions, ["label"])["label"]
        eligible &= (texts.notna() & ~texts.isin([""])).to_numpy(dtype=bool)
    if (names := names_in(where)) is not None:
        codes, known = _names_of(rows, portions)
        eligible &= pd.Index(known).isin(names)[codes]
    elif where is not None:
        condition = _evaluate(rows, portions, "where", where)
        if not np.isin(condition[~np.isnan(condition)], (0, 1)).all():
            raise PlotnineError(
                f"where={where!r} must be a condition, such as 'abs(y) > 3'."
            )
        eligible &= condition == 1
    candidates = np.flatnonzero(eligible)
    asked = n if n is not None else DEFAULT_COUNT if where is None else len(candidates)
    count = min(asked, len(candidates))
    if count > MAX_LABELS:
        raise PlotnineError(
            f"A panel would have {count:,} labels, past the limit of {MAX_LABELS}. "
            "Use a smaller n= or a stricter where=."
        )
    if not count:
        return []

    if by is None:
        importance = np.concatenate(
            [_default_importance(portion) for portion in portions]
        )
    else:
        importance = _evaluate(rows, portions, "by", by)
        code, reads_data = _code("by", by)
        if code in COMPUTED and not (reads_data and _is_users(code, rows)):
            importance = abs(importance)
            if code in INFLUENCE:
                portions[0].partial.fit.require("influence", f"by={code!r}")
        if np.isnan(importance).all():
            raise PlotnineError(
                f"by={by!r} is undefined in every row of a panel. Leave by= out, "
                "or rank by `residual`."
            )
    lowness = np.nan_to_num(-importance[candidates], nan=np.inf)
    top = np.sort(np.argpartition(lowness, count - 1)[:count])
    ranks = np.argsort(np.argsort(lowness[top], kind="stable"))
    chosen, start = candidates[top], 0
    result: list[tuple[Portion, Ints]] = []
    for portion in portions:
        if (own := (chosen >= start) & (chosen < start + len(portion))).any():
            result.append((portion.subset(chosen[own] - start), ranks[own]))
        start += len(portion)
    return result


def as_text(label: Any) -> str:
    if isinstance(label, tuple):
        return ", ".join(map(as_text, label))
    if isinstance(label, pd.Timestamp) and label == label.normalize():
        return str(label.date())
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def names_in(where: Any) -> list[str] | None:
    """
    The names that `where` lists, or None if it is no list.
    """
    if not pd.api.types.is_list_like(where):
        return None
    if len(where) > 2 and all(isinstance(name, bool | np.bool_) for name in where):
        raise PlotnineError(
            "where= takes a list of names, or a condition as a string, such as "
            "'abs(y) > 3'."
        )
    return [as_text(name) for name in where]


def check_names(rows: LayerRows, names: list[str]) -> None:
    _, known = _names_of(rows, rows.portions)
    for name in sorted(set(names).difference(known)):
        raise PlotnineError(
            f"where= names `{name}`, but no plotted row has that label. "
            + suggestion(name, known[:_MOST_SUGGESTED])
        )


def _names_of(rows: LayerRows, portions: Sequence[Portion]) -> tuple[Ints, list[str]]:
    """
    Each row's code, and the text for each code.
    """
    labels: Any = rows.aesthetics(portions, ["label"]).get("label")
    if labels is None:
        labels = pd.Series(list(rows.names(portions)), dtype=object)
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    return codes, [as_text(label) for label in distinct]


def _default_importance(portion: Portion) -> Floats:
    if not portion.has_influence:
        return abs(portion.pull())
    return abs(
        portion.computed("dfbetas" if len(portion.partial.own) == 1 else "cooks_d")
    )


def _code(name: str, given: Any) -> tuple[str, bool]:
    """
    The expression, and whether the data's columns come before the computed ones.
    """
    late = at_stage({name: given}, "after_stat")
    code = late.get(name, given)
    if not isinstance(code, str):
        raise PlotnineError(
            f"{name}= takes a column name or an expression, as a string"
            + (", or a list of names." if name == "where" else ".")
        )
    return code, not late


def _is_users(column: str, rows: LayerRows) -> bool:
    return column in rows.table and column not in ("x", "y")


def _evaluate(
    rows: LayerRows, portions: list[Portion], name: str, given: Any
) -> Floats:
    code, reads_data = _code(name, given)
    known = {
        column: rows.from_data(rows.table[column], column, portions).array
        for column in rows.table
        if mentions(code, column)
        and _is_users(column, rows)
        and (reads_data or column not in COMPUTED)
    }
    result = values.plain(rows.evaluate({name: code}, portions, known)[name])
    if not (values.is_number(result) or values.is_time(result)):
        raise PlotnineError(
            f"{name}={code!r} gives text. It must give numbers or a condition."
        )
    return values.as_floats(result)
