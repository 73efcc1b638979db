"""The full model's residuals, against a variable or the fitted values."""

from __future__ import annotations

import pandas as pd

from ..arrays import weighted_mean
from ..design import columns_of
from ..fit import Fit
from ..focus import check_component, terms_of
from .partial import Partial, positions, straight_line


def model_residual(
    fit: Fit, name: str, add_means: bool, against: pd.Series | None = None
) -> Partial:
    """
    Against the model's variable `name`, unless other values are given.
    """
    columns = list(fit.design.columns)
    if against is None:
        columns = columns_of(terms_of(fit.design, name))
        check_component(fit, name, columns)
        against = fit.design.variable(name)
    else:
        columns = [c for c in columns if not fit.solution.is_entangled([c])]
    level = weighted_mean(fit.working_response, fit.weight) if add_means else 0.0
    kept = [column for column in columns if fit.solution.is_kept(column)]
    return Partial(
        fit,
        name,
        x=positions(against),
        y=fit.residual + level,
        curve=straight_line(0, 0, (0, level)),
        own=kept,
        shown=kept,
        axis=against.iloc[:0],
    )
