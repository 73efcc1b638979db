"""Read a pyfixest result. It has no public accessors for most of this."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..covariance import ErrorModel
from ..glm import Outcome
from ..table import Table
from .reported import Reported, cluster_codes, columns_named, formulaic_terms


def read(result: Any) -> Reported:
    _check_kind(result)
    try:
        return _read(result)
    except (AttributeError, ImportError) as error:
        raise PlotnineError(
            "The pyfixest result does not hold its data where expected. Fit it "
            "with pyfixest 0.60 or later, without lean=True or store_data=False."
        ) from error


def _check_kind(result: Any) -> None:
    if hasattr(result, "all_fitted_models"):
        raise PlotnineError(
            "model= was given several pyfixest fits at once. Pick one with "
            ".fetch_model(), or compare controls with facet_controls()."
        )
    kind = getattr(result, "_method", type(result).__name__)
    kind = "instrumental-variable (IV)" if getattr(result, "_is_iv", False) else kind
    if kind != "feols" or type(result).__name__ != "Feols":
        raise PlotnineError(
            f"A pyfixest {kind} result ({type(result).__name__}) cannot be drawn "
            "exactly. Use feols without instruments, or family= for a GLM."
        )


def _read(result: Any) -> Reported:
    from pyfixest.estimation.formula.factor_interaction import factor_interaction

    spec = result._model_spec["second_stage"].rhs
    names = [str(name) for name in result._coefnames]
    table = Table(result._data)

    # pyfixest's i() cannot replay its saved levels, so it is given all rows again.
    replayable = {k: v for k, v in spec.encoder_state.items() if not k.startswith("i(")}

    def build(frame: pd.DataFrame) -> pd.DataFrame:
        context = {"i": factor_interaction, **result._context}
        fresh = spec.update(encoder_state=dict(replayable))
        matrix = fresh.get_model_matrix(frame.reset_index(drop=True), context=context)
        return pd.DataFrame(matrix).astype(float)

    def rebuild(frame: pd.DataFrame) -> pd.DataFrame:
        if len(replayable) == len(spec.encoder_state):
            return build(frame)
        return build(pd.concat([frame, result._data[frame.columns]]))[: len(frame)]

    # pyfixest keeps only the demeaned design, and only the columns it kept.
    exog = build(result._data)
    kept = exog.columns.get_indexer(pd.Index(names))
    coef, covariance = np.zeros(exog.shape[1]), np.zeros((exog.shape[1],) * 2)
    coef[kept], covariance[np.ix_(kept, kept)] = result._beta_hat, result._vcov

    weight = result._weights.ravel().astype(float) if result._has_weights else None
    y = result._Y_untransformed.to_numpy(dtype=float).ravel()
    effects, effect_names = {}, re.split(r"\s*\+\s*", result._fixef or "")
    if result._has_fixef:
        effects = dict(zip(effect_names, cluster_codes(result._fe), strict=True))
    parts = [part for name in effect_names for part in name.split("^")]
    return Reported(
        table=table,
        exog=exog,
        terms=formulaic_terms(spec),
        rebuild=rebuild,
        outcome=Outcome(str(result._depvar), y, weight),
        coef=coef,
        covariance=covariance,
        df=float(result._df_t),
        errors=_errors(result),
        effects=effects,
        effect_sources=[name for part in parts for name in columns_named(part, table)],
    )


def _errors(result: Any) -> ErrorModel:
    kind = result._vcov_type_detail
    if kind == "CRV1":
        return ErrorModel("iid", cluster_codes(result._cluster_df[result._clustervar]))
    return ErrorModel("HC1" if kind == "hetero" else kind)
