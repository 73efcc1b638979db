"""Why a slope moved when controls were added (Gelbach's decomposition)."""

from __future__ import annotations

from typing import Any

from plotnine.exceptions import PlotnineError

from ..data.arrays import weighted
from ..data.refusals import listing
from .partial import Partial


def shift(shorter: Partial, longer: Partial) -> dict[str, float]:
    """
    For each added control, minus its coefficient times that of x in a regression
    of the control on the shorter model's terms. The parts sum to the change.
    """
    before, after = shorter.fit, longer.fit
    for partial in (shorter, longer):
        partial.fit.require("shift", "The slope's shift")
        if len(partial.own) != 1:
            raise PlotnineError(
                f"`{partial.term}` has several coefficients, so no one slope whose "
                "shift could be split. Use geom_added_variable()."
            )
    known = {frozenset(term.factors): term.label for term in before.design.terms}
    terms = {frozenset(term.factors): term for term in after.design.terms}
    lost = [label for factors, label in known.items() if factors not in terms]
    if lost := lost + [n for n in before.effect_names if n not in after.effect_names]:
        raise PlotnineError(
            "The shift needs each set of controls to contain the one before it, but "
            f"one drops {listing(lost)}. Order the sets from short to long."
        )
    x = before.residualized(shorter.own[0])
    lever = weighted(x, before.weight)
    lever = lever / (lever @ x)
    parts: dict[str, Any] = {}
    for factors, term in terms.items():
        if factors not in known:
            columns = list(term.columns)
            parts[term.label] = (
                -lever @ after.design.matrix(columns) @ after.coef[columns]
            )
    if effects := [
        name for name in after.effect_names if name not in before.effect_names
    ]:
        change = after.coef[longer.own[0]] - before.coef[shorter.own[0]]
        parts[" + ".join(effects)] = change - sum(parts.values())
    return parts
