"""What all of statsmodels' results have in common. Tested on 0.14.6 to 0.15."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ...data.arrays import Floats
from ...data.held_design import HeldDesign, terms_of_spec
from ...data.table import Table
from ..covariances.classical import Classical
from ..covariances.clustered import Clustered
from ..covariances.foreign import Foreign
from ..covariances.robust import KINDS, Robust
from ..covariances.vcov import Vcov
from ..outcome import Outcome
from .reported import group_codes


def model_kind(result: Any) -> str:
    """
    The name of the statsmodels class that the result's model is, or derives from.
    """
    classes = type(getattr(result, "model", None)).__mro__
    stock = (c.__name__ for c in classes if c.__module__.startswith("statsmodels."))
    return next(stock, "")


def parts(result: Any, outcome: Outcome, outer: Mapping[str, Any]) -> dict[str, Any]:
    """
    The fields of `Reported` that every result gives in the same way.
    """
    model = result.model
    names = [str(name) for name in model.exog_names][: model.exog.shape[1]]
    exog, size = pd.DataFrame(model.exog, columns=names, copy=False), len(names)
    # statsmodels 0.15 renamed design_info.
    spec = getattr(model.data, "model_spec", getattr(model.data, "design_info", None))
    if spec is None:
        labels, frame = model.data.row_labels, exog.assign(**{outcome.name: outcome.y})
        table = Table(frame if labels is None else frame.set_axis(labels))
        design = HeldDesign(exog, None, table, outer)
    else:
        design = HeldDesign(exog, terms_of_spec(spec, outer), _table(model), outer)
        design.check_unchanged(response_name(model), model.endog)
    df = getattr(result, "df_resid_inference", None) or getattr(result, "df_resid", 0)
    return {
        "design": design,
        "outcome": outcome,
        "coef": np.asarray(result.params, float)[:size],
        "covariance": np.asarray(result.cov_params(), float)[:size, :size],
        "df": float(df) if result.use_t else np.inf,
    }


def check_usable(result: Any) -> None:
    model, kind = result.model, model_kind(result)
    if "Regularized" in type(result).__name__ or type(result).__name__[:2] == "L1":
        raise regularized(kind)
    if hasattr(result, "constraints"):
        raise constrained(kind)
    if model.exog is None or model.endog is None:
        raise PlotnineError(
            "The result's data was removed by remove_data(). Fit it again."
        )
    converged = getattr(result, "converged", True)
    if not (getattr(result, "mle_retvals", None) or {}).get("converged", converged):
        raise PlotnineError(
            f"The {kind} fit did not converge, so its estimates are not sound. "
            "Look for separation, or fit it again with a larger maxiter."
        )


def regularized(kind: str) -> PlotnineError:
    return PlotnineError(
        f"A regularized {kind} result cannot be drawn: its coefficients are "
        "shrunk, and so not the slopes of any residuals. Use a plain .fit()."
    )


def constrained(kind: str) -> PlotnineError:
    return PlotnineError(
        f"A constrained {kind} result cannot be drawn: its coefficients are not "
        "the slopes of any residuals. Write the constraint into the terms."
    )


def outcome(model: Any, weight: Any = None, **more: Any) -> Outcome:
    y = np.asarray(model.endog, float)
    weight = unless_ones(weight, len(y))
    return Outcome(response_name(model), y, weight, offset(model), **more)


def response_name(model: Any) -> str:
    if isinstance(model.endog_names, str):
        return model.endog_names
    formula = getattr(model.data, "formula", None)
    return str(formula or model.endog_names[0]).partition("~")[0].strip()


def unless_ones(weight: Any, size: int) -> Floats | None:
    weight = np.broadcast_to(np.asarray(1 if weight is None else weight, float), size)
    return None if (weight == 1).all() else weight


def offset(model: Any) -> Floats | None:
    # statsmodels has already taken the log of the exposure.
    found = [getattr(model, name, None) for name in ("offset", "exposure")]
    given = [np.asarray(part, float) for part in found if part is not None]
    return sum(given, np.zeros(len(model.endog))) if given else None


def vcov(result: Any) -> Vcov:
    kind = result.cov_type
    if kind == "cluster":
        return Clustered(group_codes(result.cov_kwds["groups"]))
    if kind in ("nonrobust", "fixed scale", "fixed_scale"):
        return Classical()
    return Robust(kind.upper()) if kind.upper() in KINDS else Foreign(kind)


def _table(model: Any) -> Table:
    frame = model.data.frame
    frame = frame.to_pandas() if hasattr(frame, "to_pandas") else pd.DataFrame(frame)
    if len(frame) != len(model.endog):
        missing = getattr(model.data, "missing_row_idx", None) or []
        frame = frame[~np.isin(np.arange(len(frame)), missing)]
    labels = model.data.row_labels
    if len(frame) > len(model.endog) and labels is not None:
        # GEE keeps no record of the incomplete rows that it dropped.
        frame = frame[frame.index.isin(labels) | frame.notna().all(axis=1)]
    if len(frame) != len(model.endog):
        raise PlotnineError(
            "The model's data frame has gained or lost rows since the fit. "
            "Fit the model again."
        )
    if frame.index.is_unique and labels is not None and not frame.index.equals(labels):
        # The frame is the user's own, and may have been sorted in place since.
        frame = frame.loc[labels] if labels.isin(frame.index).all() else frame
    return Table(frame)
