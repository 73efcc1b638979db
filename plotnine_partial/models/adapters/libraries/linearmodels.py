"""linearmodels' PanelOLS and PooledOLS."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ....data.table import Table
from ...outcome import Outcome
from .. import linearmodels_parts as common
from ..reported import Reported, group_codes


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported:
    if not hasattr(result, "params"):
        raise PlotnineError(
            f"model= was given a {type(result).__name__} that has not been "
            "fitted. Give it what .fit() returns."
        )
    model = getattr(result, "model", result)
    if (kind := type(model).__name__) not in ("PanelOLS", "PooledOLS"):
        raise PlotnineError(
            f"A linearmodels {kind} result cannot be drawn: its coefficients are not "
            "the slopes of one regression on the data's own rows. Use PanelOLS, "
            "PooledOLS, RandomEffects or IV2SLS."
        )
    y, exog = model.dependent.dataframe, model.exog.dataframe[result.params.index]
    response, parts = str(y.columns[0]), common.panel_parts(model.formula)
    held = exog.assign(**{response: y.iloc[:, 0].to_numpy()})
    data, terms = common.data_and_terms(held, response, parts, table, outer)
    effects = _effects(model) if kind == "PanelOLS" else {}
    return Reported(
        common.design_of(exog, terms, data, outer, bool(effects)),
        Outcome(response, y.to_numpy(float).ravel(), common.weights_of(model)),
        result.params.to_numpy(),
        result.cov.to_numpy(),
        common.panel_df(result),
        common.panel_vcov(result),
        effects,
        [name for name in effects if name in data and table and name in table],
    )


def _effects(model: Any) -> dict[str, Any]:
    index, effects = model.dependent.index, {}
    for level, is_absorbed in enumerate((model.entity_effects, model.time_effects)):
        if is_absorbed:
            effects[str(index.names[level] or ("entity", "time")[level])] = index.codes[
                level
            ]
    if model.other_effects:
        effects |= dict(model._other_effect_cats.dataframe.items())
    return {
        str(name): group_codes(np.asarray(codes))[0] for name, codes in effects.items()
    }
