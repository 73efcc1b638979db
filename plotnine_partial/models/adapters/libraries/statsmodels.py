"""statsmodels' least squares, GLMs and discrete models."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError
from statsmodels.genmod import families

from ....data.table import Table
from ...outcome import Outcome, resolve_family
from .. import statsmodels_parts as common
from ..reported import Reported

_KINDS = ("OLS", "WLS", "GLM", "Logit", "Probit", "Poisson", "NegativeBinomial")


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported:
    if not hasattr(result, "params") or not hasattr(result, "model"):
        raise PlotnineError(
            f"model= was given a {type(result).__name__} that has not been "
            "fitted. Give it what .fit() returns."
        )
    model, kind = result.model, common.model_kind(result)
    if getattr(model, "loglike_method", "") == "nb1":
        kind = "NegativeBinomial (nb1)"
    if kind not in _KINDS:
        raise PlotnineError(
            f"A {kind} result cannot be drawn: no one weighted regression has its "
            f"coefficients. Use one of {', '.join(_KINDS)}, GLS, GEE, MixedLM, RLM, "
            "QuantReg or PHReg."
        )
    common.check_usable(result)
    size, weight, copies = len(model.endog), getattr(model, "weights", None), None
    if kind == "GLM":
        weight = model.freq_weights * model.var_weights * model.n_trials
        copies = model.freq_weights
    family, dispersion = resolve_family(_family(result, kind))
    outcome = Outcome(
        common.response_name(model),
        np.asarray(model.endog, float),
        common.unless_ones(weight, size),
        common.offset(model),
        family,
        _dispersion(result, dispersion),
        common.unless_ones(copies, size),
    )
    return Reported(**common.parts(result, outcome, outer), vcov=common.vcov(result))


def _family(result: Any, kind: str) -> Any:
    if kind == "NegativeBinomial":
        is_geometric = result.model.loglike_method == "geometric"
        alpha = 1.0 if is_geometric else float(np.asarray(result.params)[-1])
        return families.NegativeBinomial(alpha=alpha)
    return {
        "GLM": getattr(result.model, "family", None),
        "Logit": families.Binomial(),
        "Probit": families.Binomial(families.links.Probit()),
        "Poisson": families.Poisson(),
    }.get(kind)


def _dispersion(result: Any, of_family: float | None) -> float | None:
    if result.cov_type in ("fixed scale", "fixed_scale"):
        return float(result.cov_kwds["scale"])
    asked = getattr(result.model, "scaletype", None)
    if isinstance(asked, Real):
        return float(result.scale)
    return of_family if asked is None else None
