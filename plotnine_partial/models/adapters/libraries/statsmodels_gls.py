"""statsmodels' GLS and GLSAR. Tested on 0.15."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....data.arrays import Floats
from ....data.table import Table
from ...covariances.clustered import Clustered
from ...estimators.whitened import GlsFit
from ...estimators.whitening import times_root
from .. import statsmodels_parts as common
from ..correlated import Correlated
from ..reported import Reported, group_codes


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    kind = common.model_kind(result)
    if kind not in ("GLS", "GLSAR"):
        return None
    model = result.model
    # Wherever iterative_fit() stops, it ends on an exact fit at its last rho.
    if not hasattr(result, "iter") or model.exog is None:
        common.check_usable(result)
    if kind == "GLSAR":
        return _autoregressive(result, outer)
    if np.ndim(model.sigma) < 2:
        weight = 1 / model.sigma if np.ndim(model.sigma) else None
        outcome = common.outcome(model, weight, dispersion=_fixed_scale(result))
        return Reported(
            **common.parts(result, outcome, outer), vcov=common.vcov(result)
        )
    # sigma's scale is arbitrary, and the points should keep the response's.
    unit, factor = float(model.sigma.diagonal().mean()), model.cholsigmainv

    def precision(columns: Floats) -> Floats:
        return factor.T @ (factor @ columns) * unit

    outcome = common.outcome(model, dispersion=_fixed_scale(result, unit))
    return Correlated(
        **common.parts(result, outcome, outer),
        vcov=common.vcov(result),
        whiten=lambda columns: times_root(precision, columns),
        kind=GlsFit,
    )


def _autoregressive(result: Any, outer: Mapping[str, Any]) -> Reported:
    """
    The model's own filter whitens it, and uses up the first rows as lags.
    """
    model, vcov = result.model, common.vcov(result)
    lost = (model.order, 0)
    weight = np.pad(np.ones(len(model.endog) - model.order), lost)
    if isinstance(vcov, Clustered):
        clusters = group_codes(result.cov_kwds["groups"])
        vcov = Clustered([np.pad(codes, lost) for codes in clusters])
    outcome = common.outcome(model, weight, dispersion=_fixed_scale(result))
    return Correlated(
        **common.parts(result, outcome, outer),
        vcov=vcov,
        whiten=lambda columns: np.pad(model.whiten(columns), (lost, (0, 0))),
        kind=GlsFit,
    )


def _fixed_scale(result: Any, unit: float = 1.0) -> float | None:
    is_fixed = result.cov_type in ("fixed scale", "fixed_scale")
    return unit * float(result.cov_kwds["scale"]) if is_fixed else None
