"""linearmodels' RandomEffects. Tested on 7.1."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd
from linearmodels.panel.results import RandomEffectsResults

from ....data.arrays import Ints, combine_codes
from ....data.table import Table
from ...covariances.clustered import Clustered
from ...covariances.foreign import Foreign
from ...covariances.named import Named
from ...covariances.vcov import Vcov
from ...estimators.whitening import less_group_means
from ...outcome import Outcome
from .. import linearmodels_parts as common
from ..correlated import Correlated
from ..reported import Reported


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    if not isinstance(result, RandomEffectsResults):
        return None
    model = result.model
    entities, labels = pd.factorize(model.dependent.index.get_level_values(0))
    share = result.theta["theta"].reindex(labels).to_numpy(float)
    weight, exog = common.weights_of(model), model.exog.dataframe
    name, y = str(model.dependent.vars[0]), model.dependent.values2d.ravel()
    data, terms = common.data_and_terms(
        exog.assign(**{name: y}), name, common.panel_parts(model.formula), table, outer
    )
    return Correlated(
        common.design_of(exog, terms, data, outer),
        Outcome(name, y, weight),
        result.params.to_numpy(float),
        result.cov.to_numpy(float),
        common.panel_df(result),
        _by_entity(common.panel_vcov(result), entities),
        whiten=lambda columns: less_group_means(columns, entities, share, weight),
    )


def _by_entity(vcov: Vcov, entities: Ints) -> Vcov:
    """
    Residuals share their entity's effect, so bins must be clustered by it too.
    """
    clusters = vcov.clusters if isinstance(vcov, Clustered) else []
    nests = (combine_codes([entities, c]).max() == entities.max() for c in clusters)
    if isinstance(vcov, Foreign) or any(nests):
        return vcov
    if len(clusters) > 1:
        return Foreign(vcov.name)
    return Named(vcov.name, Clustered([entities, *clusters]))
