"""statsmodels' PHReg. Tested on 0.15."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....data.table import Table
from ...covariances.classical import Classical
from ...covariances.clustered import Clustered
from ...estimators.cox import FollowUp, Hazard
from .. import statsmodels_parts as common
from ..hazards import Hazards
from ..reported import Reported, group_codes


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    if common.model_kind(result) != "PHReg":
        return None
    common.check_usable(result)
    model = result.model
    time, entry = np.asarray(model.endog, float), model.entry
    follow_up = FollowUp(
        time,
        np.asarray(model.status) == 1,
        # Here a row is already at risk at the moment of its entry.
        None if entry is None else np.nextafter(np.asarray(entry, float), -np.inf),
        None if model.strata is None else group_codes(model.strata)[0],
        is_efron=model.ties == "efron",
    )
    name, groups = common.response_name(model), getattr(result, "groups", model.groups)
    outcome = Hazard(name, time, offset=common.offset(model), dispersion=1.0)
    return Hazards(
        **common.parts(result, outcome, outer),
        vcov=Classical() if groups is None else Clustered(group_codes(groups)),
        follow_up=follow_up,
    )
