"""Give each panel its portions of the plan's fits."""

from __future__ import annotations

from collections import defaultdict
from typing import Any
from warnings import warn

import pandas as pd
from plotnine.exceptions import PlotnineError, PlotnineWarning

from ..data.arrays import find_sorted, selection
from ..data.refusals import Unfittable, check_panel_count
from .cells import CELL
from .plan import Plan
from .portion import Portion


def place(plan: Plan, mapped: pd.DataFrame, layout: pd.DataFrame) -> list[Portion]:
    """
    `mapped` is the facet's assignment of cells to the panels of `layout`.
    """
    check_panel_count(len(layout))
    cells_of: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for panel, cell in mapped[["PANEL", CELL]].dropna().itertuples(index=False):
        cells_of[int(panel)][plan.cells.group_codes[cell]].append(cell)
    names = [*(n for side in plan.faceting.sides for n in side), plan.faceting.variable]
    facets = {name: layout[name].array for name in names if name in layout}
    groups = {name: column.array for name, column in plan.cells.groups.items()}
    portions: list[Portion] = []
    failures: dict[str, list[str]] = defaultdict(list)
    for panel in sorted(cells_of):
        for lane, (_, cells) in enumerate(sorted(cells_of[panel].items())):
            keys = {name: column[panel - 1] for name, column in facets.items()}
            keys |= {name: column[cells[0]] for name, column in groups.items()}
            portion = _portion(plan, panel, cells, keys)
            if isinstance(portion, Unfittable):
                where = ", ".join(f"{name} = {value}" for name, value in keys.items())
                failures[portion.message].append(where)
            elif len(portion) and portion.is_on_factor:
                portions.append(portion.spread_over_levels(lane, len(cells_of[panel])))
            elif len(portion):
                portions.append(portion)
    if not portions:
        raise PlotnineError(next(iter(failures), "No rows are left to plot."))
    for reason, places in failures.items():
        more = f" and {len(places) - 10:,} more" if len(places) > 10 else ""
        message = f"Left empty: {'; '.join(places[:10])}{more}. {reason}"
        warn(message, PlotnineWarning, stacklevel=2)
    return portions


def _portion(
    plan: Plan, panel: int, cells: list[int], keys: dict[Any, Any]
) -> Portion | Unfittable:
    subject, unit = keys.get(plan.faceting.variable, ""), plan.cells.unit_of(cells)
    partial = plan.partials[subject, unit]
    if isinstance(partial, Unfittable):
        return partial
    rows, index = partial.fit.rows, None
    if len(plan.cells.members(unit)) > len(cells):
        wanted = plan.cells.rows(cells)
        assert wanted is not None
        index = selection(find_sorted(rows, wanted)[1], len(rows))
    n_dropped = partial.fit.dropped_from(plan.cells.size(unit))
    portion = Portion(panel, tuple(cells), subject, partial, index, keys, n_dropped)
    return portion.without_lost()


def warn_of_removed_rows(plan: Plan) -> None:
    if total := sum(plan.removed.values()):
        reasons = ", ".join(f"{n:,} {reason}" for reason, n in plan.removed.items())
        rows = "row" if total == 1 else "rows"
        message = (
            f"stat_{plan.request.kind.NAME} : Removed {total:,} {rows}: {reasons}."
        )
        warn(message, PlotnineWarning, stacklevel=2)
