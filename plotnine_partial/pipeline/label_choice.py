"""Pick the rows of a panel that get a label."""

from __future__ import annotations

from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ..regression import values
from ..regression.arrays import Floats, Ints, take, weighted
from ..regression.errors import MAX_LABELS, check_count
from .aesthetics import mentions
from .layer_rows import LayerRows
from .view import COMPUTED, View

DEFAULT_COUNT = 4


def choose_rows(
    rows: LayerRows, views: list[View], n: int | None, by: str | None, where: str | None
) -> list[tuple[View, Ints]]:
    """
    For each view that has any, its chosen rows and their ranks in the panel.
    """
    if n is not None:
        check_count("n", n, least=0)
    eligible = np.ones(sum(map(len, views)), bool)
    if "label" in rows.columns:
        texts = rows.aesthetics(views, ["label"])["label"]
        eligible &= (texts.notna() & ~texts.isin([""])).to_numpy(dtype=bool)
    if where is not None:
        condition = _evaluate(rows, views, "where", where)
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
        importance = np.concatenate([_default_importance(view) for view in views])
    else:
        importance = _evaluate(rows, views, "by", by)
        importance = abs(importance) if by in COMPUTED else importance
        if np.isnan(importance).all():
            raise PlotnineError(
                f"by={by!r} is undefined in every row of a panel. Leave by= out, "
                "or rank by `residual`."
            )
    lowness = np.nan_to_num(-importance[candidates], nan=np.inf)
    top = np.sort(np.argpartition(lowness, count - 1)[:count])
    ranks = np.argsort(np.argsort(lowness[top], kind="stable"))
    chosen, start = candidates[top], 0
    result: list[tuple[View, Ints]] = []
    for view in views:
        if (own := (chosen >= start) & (chosen < start + len(view))).any():
            result.append((view.subset(chosen[own] - start), ranks[own]))
        start += len(view)
    return result


def _default_importance(view: View) -> Floats:
    if view.partial.fit.solution.leverage is not None:
        return abs(
            view.computed("dfbetas" if len(view.partial.own) == 1 else "cooks_d")
        )
    pull = weighted(view.computed("residual"), view.weight)
    return abs(weighted(pull, view.residualized_x()))


def _evaluate(rows: LayerRows, views: list[View], name: str, code: Any) -> Floats:
    if not isinstance(code, str):
        raise PlotnineError(
            f"{name}= takes a column name or an expression, as a string."
        )
    positions = rows.table_rows(views)
    named = [column for column in rows.table if mentions(code, column)]
    known = {column: take(rows.table[column], positions).array for column in named}
    result = values.plain(rows.evaluate({name: code}, views, known)[name])
    if not (values.is_number(result) or values.is_time(result)):
        raise PlotnineError(
            f"{name}={code!r} gives text. It must give numbers or a condition."
        )
    return values.as_floats(result)
