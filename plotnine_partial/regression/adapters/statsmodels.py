"""Read a statsmodels result."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError
from statsmodels.genmod import families

from ..arrays import Floats
from ..covariance import ErrorModel
from ..glm import Outcome, fixed_dispersion
from ..table import Table
from .reported import Reported, ReportedTerm, cluster_codes, formulaic_terms

SUPPORTED = ("OLS", "WLS", "GLM", "Logit", "Probit", "Poisson", "NegativeBinomial")


def read(result: Any) -> Reported:
    model = _checked_model(result)
    names = [str(name) for name in model.exog_names][: model.exog.shape[1]]
    exog = pd.DataFrame(model.exog, columns=names, copy=False)
    family, p = _family(result), len(names)
    outcome = Outcome(
        _response_name(model),
        np.asarray(model.endog, float),
        _weight(model),
        _offset(model),
        family,
    )
    # statsmodels 0.15 renamed design_info.
    spec = getattr(model.data, "model_spec", getattr(model.data, "design_info", None))
    if spec is None:
        table = _frame_table(model, exog, outcome)
        terms = [ReportedTerm(name, {name: False}, [name]) for name in names]
    else:
        table = _formula_table(model)
        terms = (
            formulaic_terms(spec) if hasattr(spec, "structure") else _patsy_terms(spec)
        )

    def rebuild(frame: pd.DataFrame) -> pd.DataFrame:
        # The linear predictor's own route from new data to a design
        return pd.DataFrame(result._transform_predict_exog(frame)[0], columns=names)

    df = getattr(result, "df_resid_inference", result.df_resid)
    return Reported(
        table=table,
        exog=exog,
        terms=terms,
        rebuild=rebuild,
        outcome=outcome,
        coef=np.asarray(result.params, float)[:p],
        covariance=np.asarray(result.cov_params(), float)[:p, :p],
        df=float(df) if result.use_t else np.inf,
        errors=_errors(result, family),
    )


def _checked_model(result: Any) -> Any:
    if not hasattr(result, "params") or not hasattr(result, "model"):
        raise PlotnineError(
            f"model= was given a {type(result).__name__} that has not been "
            "fitted. Give it what .fit() returns."
        )
    model, kind = result.model, type(result.model).__name__
    if getattr(model, "loglike_method", "") == "nb1":
        kind = "NegativeBinomial (nb1)"
    elif "Regularized" in type(result).__name__ or type(result).__name__.startswith(
        "L1"
    ):
        kind = f"regularized {kind}"
    elif hasattr(result, "constraints"):
        kind = f"constrained {kind}"
    if kind not in SUPPORTED:
        raise PlotnineError(
            f"A {kind} result cannot be drawn exactly: its coefficients are not "
            f"the slopes of partial residuals. Use one of {', '.join(SUPPORTED)}."
        )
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
    return model


def _family(result: Any) -> Any:
    kind = type(result.model).__name__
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


def _response_name(model: Any) -> str:
    formula = getattr(model.data, "formula", None)
    if isinstance(model.endog_names, str):
        return model.endog_names
    return str(formula or model.endog_names[0]).partition("~")[0].strip()


def _weight(model: Any) -> Floats | None:
    if type(model).__name__ == "GLM":
        weight = model.freq_weights * model.var_weights * model.n_trials
    else:
        weight = getattr(model, "weights", 1.0)
    weight = np.broadcast_to(np.asarray(weight, float), len(model.endog))
    return None if (weight == 1).all() else weight


def _offset(model: Any) -> Floats | None:
    # statsmodels has already taken the log of the exposure.
    parts = [getattr(model, name, None) for name in ("offset", "exposure")]
    given = [np.asarray(part, float) for part in parts if part is not None]
    return sum(given, np.zeros(len(model.endog))) if given else None


def _errors(result: Any, family: Any) -> ErrorModel:
    kind, dispersion = result.cov_type, fixed_dispersion(family)
    dispersion = dispersion and float(result.scale)
    if kind == "cluster":
        return ErrorModel("iid", cluster_codes(result.cov_kwds["groups"]), dispersion)
    return ErrorModel(
        "iid" if kind == "nonrobust" else kind.replace("hc", "HC"), (), dispersion
    )


def _frame_table(model: Any, exog: pd.DataFrame, outcome: Outcome) -> Table:
    labels = model.data.row_labels
    frame = exog.assign(**{outcome.name: outcome.y})
    return Table(frame if labels is None else frame.set_axis(labels))


def _formula_table(model: Any) -> Table:
    frame = model.data.frame
    frame = frame.to_pandas() if hasattr(frame, "to_pandas") else pd.DataFrame(frame)
    if len(frame) != len(model.endog):
        missing = getattr(model.data, "missing_row_idx", None) or []
        frame = frame[~np.isin(np.arange(len(frame)), missing)]
    labels = model.data.row_labels
    if len(frame) != len(model.endog):
        raise PlotnineError(
            "The model's data frame has gained or lost rows since the fit. "
            "Fit the model again."
        )
    if frame.index.is_unique and labels is not None and labels.isin(frame.index).all():
        # The frame is the user's own, and may have been sorted in place since.
        frame = frame if frame.index.equals(labels) else frame.loc[labels]
    return Table(frame)


def _patsy_terms(info: Any) -> list[ReportedTerm]:
    return [
        ReportedTerm(
            term.name(),
            {
                f.name(): info.factor_infos[f].type == "categorical"
                for f in term.factors
            },
            info.column_names[columns],
        )
        for term, columns in info.term_slices.items()
    ]
