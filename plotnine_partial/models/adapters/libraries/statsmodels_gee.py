"""statsmodels' GEE. Tested on 0.15."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError
from statsmodels.genmod.cov_struct import Exchangeable, Independence

from ....data.arrays import Floats, Ints, first_rows
from ....data.table import Table
from ...covariances.clustered import Clustered
from ...covariances.named import Named
from ...estimators.whitening import (
    DENSE_ROWS,
    Operator,
    less_group_means,
    root,
    times_root,
)
from ...outcome import Outcome, resolve_family
from .. import statsmodels_parts as common
from ..correlated import Correlated
from ..reported import Reported, group_codes

_ERRORS = {"naive": "model-based", "bias_reduced": "bias-reduced clustered"}


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported | None:
    kind = common.model_kind(result)
    if kind in ("OrdinalGEE", "NominalGEE"):
        raise PlotnineError(
            f"The {kind} result cannot be drawn: it has several residuals for each "
            "row of the data. Fit a binomial GEE to one split of the categories."
        )
    if kind != "GEE":
        return None
    model = result.model
    if model.constraint is not None:
        raise common.constrained(kind)
    common.check_usable(result)
    if not hasattr(result, "score_norm"):  # only the penalized fit leaves this out
        raise common.regularized(kind)
    family, _ = resolve_family(model.family)
    outcome = common.outcome(model, model.weights, family=family)
    parts, (groups,) = common.parts(result, outcome, outer), group_codes(model.groups)
    name, vcov = _ERRORS.get(result.cov_type.lower()), Clustered([groups])
    reported = Correlated(
        **parts, vcov=Named(name, vcov) if name else vcov, whiten=np.asarray
    )
    if type(result.cov_struct) is not Independence:
        _check_weights(outcome, groups)
        reported.whiten = _whitener(result, reported, groups)
    return reported


def _check_weights(outcome: Outcome, groups: Ints) -> None:
    if (weight := outcome.weight) is None:
        return
    if not np.allclose(
        weight, weight[first_rows(groups, groups.max() + 1)][groups], atol=0
    ):
        raise PlotnineError(
            "A GEE result whose weights vary within a correlated group cannot be "
            "drawn: its equations are not symmetric, so they are those of no least "
            "squares. Give each group one weight, or use cov_struct=Independence()."
        )


def _whitener(result: Any, reported: Reported, groups: Ints) -> Operator:
    """
    The working correlation is that of Pearson residuals, so rows are put on
    their scale, whitened and put back.
    """
    unweighted = replace(reported.outcome, weight=None)
    mean, _, weight = unweighted.working(reported.linear_predictor())
    scale = np.sqrt(weight)[:, None]
    if type(result.cov_struct) is Exchangeable:
        whiten = partial(_exchangeable, float(result.cov_struct.dep_params), groups)
    else:
        whiten = partial(_by_group, result, mean)
    return lambda columns: whiten(columns * scale) / scale


def _exchangeable(correlation: float, groups: Ints, columns: Floats) -> Floats:
    within, between = 1 - correlation, 1 + (np.bincount(groups) - 1) * correlation
    if within <= 0 or between.min() <= 0:
        raise _indefinite()
    share = 1 - np.sqrt(within / between)
    return less_group_means(columns, groups, share) / np.sqrt(within)


def _by_group(result: Any, mean: Floats, columns: Floats) -> Floats:
    """
    Only its solver tells which matrix a structure really used.
    """
    model, structure = result.model, copy(result.cov_struct)
    structure.cov_adjust = []  # the solver logs to it
    spread = np.sqrt(model.family.variance(mean))

    def precision(index: int, rows: Ints, block: Floats) -> Floats:
        scale = spread[rows, None]
        (solved,) = structure.covariance_matrix_solve(
            mean[rows], index, spread[rows], [block * scale]
        )
        return solved * scale

    whitened = np.empty_like(columns)
    # Groups of one size mostly share a matrix, and so its root.
    roots: dict[int, tuple[Floats, Floats]] = {}
    for index, label in enumerate(model.group_labels):
        rows = model.group_indices[label]
        if (size := len(rows)) > DENSE_ROWS:
            whitened[rows] = times_root(partial(precision, index, rows), columns[rows])
            continue
        matrix = precision(index, rows, np.eye(size))
        if size not in roots or abs(matrix - roots[size][0]).max() > 1e-12:
            if np.linalg.eigvalsh(matrix)[0] <= 0:
                raise _indefinite()
            roots[size] = matrix, root(matrix)
        whitened[rows] = roots[size][1] @ columns[rows]
    return whitened


def _indefinite() -> PlotnineError:
    return PlotnineError(
        "The GEE result's working correlation is not positive definite, so its rows "
        "cannot be whitened. Fit it with another cov_struct."
    )
