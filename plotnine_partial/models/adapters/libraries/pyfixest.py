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
from ...outcome import Outcome
from ..reported import Reported, group_codes


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported:
    if hasattr(result, "all_fitted_models"):
        raise PlotnineError(
            "model= was given several pyfixest fits at once. Pick one with "
            ".fetch_model(), or compare controls with facet_controls()."
        )
    kind = getattr(result, "_method", type(result).__name__)
    kind = "instrumental-variable (IV)" if getattr(result, "_is_iv", False) else kind
    if kind != "feols" or type(result).__name__ != "Feols":
        raise PlotnineError(
            f"A pyfixest {kind} result ({type(result).__name__}) cannot be drawn. "
            "Use feols without instruments, or family= for a GLM."
        )
    if not all(hasattr(result, name) for name in ("_data", "_Y", "_model_spec")):
        raise PlotnineError(
            "The pyfixest result does not hold its data. Fit it with pyfixest "
            "0.60 or later, without lean=True or store_data=False."
        )
    data = Table(result._data)
    weight = result._weights.ravel().astype(float) if result._has_weights else None
    design = _design(result, result._Xd, weight, data, table, outer)
    coef, covariance = (
        np.zeros(design.held.shape[1]),
        np.zeros((design.held.shape[1],) * 2),
    )
    if result._coefnames:
        kept = result._Xd.columns.get_indexer(result._coefnames)
        coef[kept], covariance[np.ix_(kept, kept)] = result.coef(), result._vcov
    y = result._Y_untransformed.to_numpy(dtype=float).ravel()
    copies = weight if result._weights_type == "fweights" else None
    names = re.split(r"\s*\+\s*", result._fixef) if result._has_fixef else []
    effects = dict(zip(names, group_codes(result._fe), strict=True)) if names else {}
    return Reported(
        design,
        Outcome(str(result._depvar), y, weight, copies=copies),
        coef,
        covariance,
        float(getattr(result, "_df_t", np.inf)),
        _vcov(result),
        effects,
        [
            n
            for name in names
            for part in name.split("^")
            for n in columns_named(part, data)
        ],
    )


def _design(
    result: Any,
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
    spec, held = result._model_spec["second_stage"].rhs, demeaned.copy(deep=False)
    # A mean was taken before the fit dropped rows, so the whole table comes first.
    is_whole = table is not None and table.n_rows == data.n_rows + len(result._na_index)
    tables = [table, data] if is_whole and len(result._na_index) else [data, table]
    terms = []
    for term in terms_of_spec(spec, context):
        columns = [name for name in term.columns if name in held]
        if any(code.startswith("i(") for code in term.factors):
            term = _with_fresh_levels(term, data, context)
        if columns and result._has_fixef:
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
