"""Refuse position scales that cannot show a partial plot's axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd
from plotnine.exceptions import PlotnineError
from plotnine.scales.scale_continuous import scale_continuous

from ..figure.axis import XAxis
from ..figure.plan import Plan
from ..figure.portion import Portion
from ..figure.titles import naming
from ..partials.partial import NUMBERS


def checked_axis(plan: Plan, portions: Sequence[Portion], plot: Any) -> XAxis:
    template = NUMBERS if plan.has_mixed_x else portions[0].partial.axis
    for axis in "xy":
        scale = getattr(plot.scales, axis)
        transforms = [
            getattr(scale, "_trans", None),
            getattr(plot.coordinates, f"trans_{axis}", None),
        ]
        if any(axis in p.partial.signed_axes for p in portions) and any(
            map(_needs_positives, transforms)
        ):
            raise PlotnineError(
                f"A log or square-root scale cannot show the {axis} axis: it holds "
                "residuals, which can be negative. Transform the variable in the "
                f"model instead, as in aes({axis}='np.log(...)'), or use "
                "geom_adjusted_response()."
            )
        wanted = _kind_of_values(template) if axis == "x" else "continuous"
        if scale is not None and _kind_of_scale(scale) != wanted:
            raise PlotnineError(
                f"{type(scale).__name__} does not suit this plot's {axis} axis. "
                f"Use scale_{axis}_{wanted}."
            )
    scale = plot.scales.x
    if plan.has_mixed_x and scale and type(scale._trans).__name__ != "identity_trans":
        for portion in portions:
            if portion.partial.axis.dtype.kind in "OM":
                raise PlotnineError(
                    f"A transformed x scale cannot show `{portion.partial.term}`, "
                    "which is not a number. Leave it out with facet_term(terms=)."
                )
    is_bent = (
        scale and _kind_of_scale(scale) == "continuous" and not scale.is_linear_scale
    )
    return XAxis(template, scale if is_bent else None, naming(plan))


def _needs_positives(trans: Any) -> bool:
    return bool(trans and trans.domain_is_numerical and trans.domain[0] > -float("inf"))


def _kind_of_values(template: pd.Series) -> str:
    return {"O": "discrete", "M": "datetime", "m": "timedelta"}.get(
        template.dtype.kind, "continuous"
    )


def _kind_of_scale(scale: Any) -> str:
    if not isinstance(scale, scale_continuous):
        return "discrete"
    if scale.domain_is_numerical:
        return "continuous"
    return "timedelta" if "timedelta" in type(scale._trans).__name__ else "datetime"
