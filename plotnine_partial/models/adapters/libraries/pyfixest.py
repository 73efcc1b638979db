"""
pyfixest's results. It has no public accessors for their data and design.
Tested on 0.60.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import formulaic
import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ....data.arrays import Floats
from ....data.held_design import HeldDesign, HeldTerm, terms_of_spec
from ....data.names import columns_named
from ....data.table import Table
from ...covariances.classical import Classical
from ...covariances.clustered import Clustered
from ...covariances.foreign import Foreign
from ...covariances.robust import KINDS, Robust
from ...covariances.vcov import Vcov
from ...outcome import Outcome, resolve_family
from ..instrumented import ReportedInstrumental
from ..reported import Reported, group_codes

_FAMILIES = {
    "Fepois": "poisson",
    "Felogit": "binomial",
    "Feprobit": None,
    "Fegaussian": None,
}


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported:
    if hasattr(result, "all_fitted_models"):
        raise PlotnineError(
            "model= was given several pyfixest fits at once. Pick one with "
            ".fetch_model(), or compare controls with facet_controls()."
        )
    kind = type(result).__name__
    if kind not in ("Feols", "Feiv", *_FAMILIES):
        raise PlotnineError(
            f"A pyfixest {kind} result cannot be drawn: it is no fit of feols, fepois "
            "or feglm to the data's own rows. Use one of those, or statsmodels."
        )
    if not all(hasattr(result, name) for name in ("_data", "_Y", "_model_spec")):
        raise PlotnineError(
            "The pyfixest result does not hold its data. Fit it with pyfixest "
            "0.60 or later, without lean=True or store_data=False."
        )
    if kind in _FAMILIES and not result.convergence:
        raise PlotnineError(
            "The pyfixest fit did not converge. Give it a larger maxiter."
        )
    data, weight = Table(result._data), None
    if result._has_weights:
        weight = result._weights_df.to_numpy(dtype=float).ravel()
    family, dispersion = resolve_family(_family(kind))
    y = result._Y_untransformed.loc[data.index].to_numpy(dtype=float).ravel()
    offset = getattr(result, "_offset", None) if result._offset_name else None
    copies = weight if result._weights_type == "fweights" else None
    outcome = Outcome(
        str(result._depvar), y, weight, None if offset is None else offset.ravel(),
        family, dispersion, copies,
    )  # fmt: skip

    if family is None and kind != "Fegaussian":
        held, held_weight = result._Xd, weight
    else:  # it holds the last IRLS step's design, times the root of its weights
        held_weight = np.ravel(result._irls_weights)
        held = pd.DataFrame(
            result._X / np.sqrt(held_weight)[:, None], columns=result._coefnames
        )
    design = _design(result, "second_stage", held, held_weight, data, table, outer)
    size = held.shape[1]
    coef, covariance = np.zeros(size), np.zeros((size, size))
    if len(result._coefnames):
        kept = held.columns.get_indexer(result._coefnames)
        coef[kept], covariance[np.ix_(kept, kept)] = result.coef(), result._vcov
    names = re.split(r"\s*\+\s*", result._fixef) if result._has_fixef else []
    parts = [part for name in names for part in name.split("^")]
    given: dict[str, Any] = {
        "design": design,
        "outcome": outcome,
        "coef": coef,
        "covariance": covariance,
        "df": np.inf if kind in _FAMILIES else float(getattr(result, "_df_t", np.inf)),
        "vcov": _vcov(result),
        "effects": dict(zip(names, group_codes(result._fe), strict=True))
        if names
        else {},
        "sources": [name for part in parts for name in columns_named(part, data)],
        "predictor": None if family is None else np.ravel(result._Y_hat_link),
    }
    if kind != "Feiv":
        return Reported(**given)
    first = _design(result, "first_stage", result._Zd, weight, data, table, outer)
    return ReportedInstrumental(**given, first_stage=first)


def _family(kind: str) -> Any:
    if kind != "Feprobit":
        return _FAMILIES.get(kind)
    from statsmodels.genmod import families

    return families.Binomial(families.links.Probit())


def _design(
    result: Any,
    stage: str,
    demeaned: pd.DataFrame,
    weight: Floats | None,
    data: Table,
    table: Table | None,
    outer: Mapping[str, Any],
) -> HeldDesign:
    """
    With effects the fit holds its design net of them. Each term is built again
    for its raw columns, and kept if they leave what the fit holds.
    """
    from pyfixest.estimation.formula.factor_interaction import factor_interaction

    context = {"i": factor_interaction, **result._context}
    spec, held = result._model_spec[stage].rhs, demeaned.copy(deep=False)
    # A mean was taken before the fit dropped rows, so the whole table comes first.
    is_whole = table is not None and table.n_rows == data.n_rows + len(result._na_index)
    tables = [table, data] if is_whole and len(result._na_index) else [data, table]
    terms = []
    for term in terms_of_spec(spec, context):
        columns = [name for name in term.columns if name in held]
        if any(code.startswith("i(") for code in term.factors):
            term = _with_fresh_levels(term, data, context)
        if columns and (result._has_fixef or hasattr(result, "_irls_weights")):
            raw = _raw_columns(term, held[columns], weight, data, tables)
            if raw is None:
                term = replace(term, build=None)
            else:
                held[columns] = raw
        terms.append(term)
    return HeldDesign(held, terms, data, outer, result._has_fixef)


def _with_fresh_levels(
    term: HeldTerm, data: Table, context: Mapping[str, Any]
) -> HeldTerm:
    """
    i() cannot replay its saved levels, so it is shown a row of each again.
    """
    sources = [name for code in term.factors for name in columns_named(code, data)]
    examples = pd.DataFrame({name: data[name] for name in sources})
    examples = examples.drop_duplicates(sources[:1])

    def build(frame: pd.DataFrame) -> pd.DataFrame:
        both = pd.concat([frame[examples.columns], examples], ignore_index=True)
        matrix = formulaic.model_matrix(f"0 + {term.label}", both, context=context)
        return matrix.reindex(columns=term.columns, fill_value=0).loc[: len(frame) - 1]

    return replace(term, build=build)


def _raw_columns(
    term: HeldTerm,
    held: pd.DataFrame,
    weight: Floats | None,
    data: Table,
    tables: list[Table | None],
) -> Floats | None:
    """
    A lag or a mean needs the rows that the fit dropped, which the plot may have.
    """
    assert term.build is not None
    sources = [name for code in term.factors for name in columns_named(code, data)]
    net = held.to_numpy(dtype=float)
    scaled = net if weight is None else net * weight[:, None]
    for source in filter(None, tables):
        try:
            built = term.build(source.part(sources, None).data)
            rows = np.arange(data.n_rows) if source is data else data.index
            raw = built.reindex(rows)[held.columns].to_numpy(dtype=float)
        except Exception:  # it runs the formula's own code
            continue
        # What the effects took from a column is orthogonal to what they left.
        left, spread = (scaled * net).sum(axis=0), raw.var(axis=0) * scaled.shape[0]
        unit = 1 if weight is None else weight.mean()
        taken = (scaled * (raw - raw.mean(axis=0) - net)).sum(axis=0)
        if (abs(taken) <= 1e-5 * np.sqrt(left * spread * unit) + 1e-12 * spread).all():
            return raw
    return None


def _vcov(result: Any) -> Vcov:
    kind = getattr(result, "_vcov_type_detail", "iid") or "iid"
    if kind == "CRV1":
        return Clustered(group_codes(result._cluster_df[result._clustervar]))
    kind = "HC1" if kind == "hetero" else kind
    if kind == "iid":
        return Classical()
    return Robust(kind) if kind in KINDS else Foreign(kind)
