"""
What linearmodels' results have in common. They hold their design, but not the data
or the terms that it came from. Tested on 7.0 to 7.1.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ...data.arrays import Floats
from ...data.held_design import HeldDesign, HeldTerm, terms_of_spec
from ...data.matching import NoMatch, locate
from ...data.names import columns_named
from ...data.table import Table
from ..covariances.classical import Classical
from ..covariances.clustered import Clustered
from ..covariances.foreign import Foreign
from ..covariances.robust import Robust
from ..covariances.vcov import Vcov
from .reported import group_codes

#: A formula's right side, and whether its factors lose a level
Part = tuple[str, bool]


def data_and_terms(
    held: pd.DataFrame,
    response: str,
    parts: Sequence[Part],
    table: Table | None,
    outer: Mapping[str, Any],
) -> tuple[Table, list[HeldTerm] | None]:
    """
    `held` has the response and every column of the fit. Its formula is run on the
    plot's data, which must give those columns again.
    """
    levels = {
        n: held.index.get_level_values(n)
        for n in held.index.names
        if n and n not in held
    }
    if table is None or not parts:
        return Table(held.assign(**levels)), None
    import formulaic

    frame = table.to_pandas()
    frame = frame.reset_index(drop=not _has_new_levels(frame))
    terms: list[HeldTerm] = []
    built: list[pd.DataFrame] = []
    try:
        for text, is_reduced in [(f"0 + {response}", False), *parts]:
            matrix = formulaic.model_matrix(
                text,
                frame,
                context=outer,
                ensure_full_rank=is_reduced,
                na_action="ignore",
            )
            terms += terms_of_spec(matrix.model_spec, outer) if built else []
            built.append(pd.DataFrame(matrix))
        rebuilt = pd.concat(built, axis=1)
        rebuilt = rebuilt.loc[:, ~rebuilt.columns.duplicated()][held.columns]
        ids = [name for name in levels if name in frame]
        whole = rebuilt.assign(**{n: frame[n] for n in ids}).set_axis(table.index)
        part = held.assign(**{name: levels[name] for name in ids})
        positions = locate(Table(part), Table(whole), list(map(str, part)))
    except (NoMatch, KeyError, formulaic.errors.FormulaicError) as error:
        raise PlotnineError(
            f"The plot's data does not reproduce the fit ({error}). Give ggplot() the "
            "data that the model was fitted to."
        ) from None
    codes = [response, *(code for term in terms for code in term.factors)]
    names = [*ids, *(name for code in codes for name in columns_named(code, frame))]
    data = frame[list(dict.fromkeys(names))].iloc[positions]
    return Table(
        data.set_axis(table.index[positions] if table.index.is_unique else positions)
    ), terms


def _has_new_levels(frame: pd.DataFrame) -> bool:
    return all(name is not None and name not in frame for name in frame.index.names)


def design_of(
    held: pd.DataFrame,
    terms: list[HeldTerm] | None,
    data: Table,
    outer: Mapping[str, Any],
    has_effects: bool = False,
) -> HeldDesign:
    return HeldDesign(held.reset_index(drop=True), terms, data, outer, has_effects)


def weights_of(model: Any) -> Floats | None:
    given = model.weights
    weight = np.ravel(given.ndarray if hasattr(given, "ndarray") else given.values2d)
    return None if (weight == 1).all() else weight.astype(float)


def vcov_of(kind: str, clusters: Any, is_debiased: bool) -> Vcov:
    kind = kind.lower()
    if kind == "clustered" and clusters is not None:
        return Clustered(group_codes(clusters))
    if kind in ("robust", "heteroskedastic", "clustered"):
        return Robust("HC1" if is_debiased else "HC0")
    return Classical() if kind in ("unadjusted", "homoskedastic") else Foreign(kind)


def panel_parts(formula: str | None) -> list[Part]:
    if not formula:
        return []
    right = re.sub(
        r"\+?\s*\b(Entity|Fixed|Time)Effects\b", "", formula.partition("~")[2]
    )
    return [(f"0 + {right}", True)] if right.strip() else []


def panel_vcov(result: Any) -> Vcov:
    clusters = getattr(result._deferred_cov.__self__, "_clusters", None)
    return vcov_of(result._cov_type, clusters, result._debiased)


def panel_df(result: Any) -> float:
    return float(result.df_resid) if result._debiased else np.inf
