"""statsmodels' MixedLM. Tested on 0.15."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError
from scipy import sparse

from ....data.arrays import Floats
from ....data.table import Table
from ...covariances.classical import Classical
from ...covariances.named import Named
from ...estimators.whitened import MixedFit
from ...estimators.whitening import Operator, low_rank_whitener, root
from ...fit import Fit, Problem
from .. import statsmodels_parts as common
from ..correlated import Correlated
from ..reported import Reported

#: statsmodels inverts a relative variance below this as zero, not as infinity
_SINGULAR = 1e-10


@dataclass(kw_only=True)
class Mixed(Correlated):
    is_singular: bool

    def shown_residual(self, residual: Floats) -> Floats:
        # Whitening twice leaves what the predicted random effects do not explain.
        return self.whiten(self.whiten(residual))

    def restate(self, problem: Problem, pick: Callable[[Any], Any]) -> Fit:
        try:
            return super().restate(problem, pick)
        except PlotnineError as error:
            if not self.is_singular:
                raise
            raise PlotnineError(
                "The MixedLM result's random effects have a singular covariance, and "
                "its coefficients are not those that this covariance implies. Drop "
                "the random effect that does not vary, or fit with another method=."
            ) from error


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    if common.model_kind(result) != "MixedLM":
        return None
    if not getattr(result, "converged", True):
        raise PlotnineError(
            "The MixedLM fit did not converge, so its estimates are not sound. Fit it "
            "with another method=, such as 'powell', or with fewer random effects."
        )
    common.check_usable(result)
    if not hasattr(result, "reml"):  # only the lasso leaves this out
        raise common.regularized("MixedLM")
    scale = float(result.scale)
    parts = common.parts(result, common.outcome(result.model, dispersion=scale), outer)
    if not (parts["covariance"].diagonal() > 0).all():
        raise PlotnineError(
            "The MixedLM result has no standard error for some coefficient, as its "
            "Hessian is not positive definite. Use fewer random effects, or fit it "
            "with another method=."
        )
    effects = np.asarray(result.cov_re, float) / scale
    components = np.asarray(result.vcomp, float) / scale
    variances = np.append(np.linalg.eigvalsh(effects), components)
    return Mixed(
        **parts,
        vcov=Named("model-based", Classical()),
        whiten=_whitener(result.model, root(effects), np.sqrt(components.clip(0))),
        kind=MixedFit,
        is_singular=bool((variances < _SINGULAR).any()),
    )


def _whitener(model: Any, effects: Floats, components: Floats) -> Operator:
    """
    `effects` and `components` are roots of variances, relative to the residual's.
    """
    groups = []
    for index, label in enumerate(model.group_labels):
        blocks = [model.exog_re_li[index] @ effects] if model.k_re else []
        for by_group, spread in zip(model.exog_vc.mats, components, strict=True):
            blocks.append(by_group[index] * spread)
        is_sparse = any(map(sparse.issparse, blocks))
        loadings = (
            sparse.hstack([sparse.csr_array(block) for block in blocks], "csr")
            if is_sparse
            else np.hstack(blocks)
        )
        groups.append((np.array(model.row_indices[label]), low_rank_whitener(loadings)))

    def whiten(columns: Floats) -> Floats:
        whitened = np.empty_like(columns)
        for rows, of_group in groups:
            whitened[rows] = of_group(columns[rows])
        return whitened

    return whiten
