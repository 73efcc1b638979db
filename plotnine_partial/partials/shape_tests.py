"""Tests of a component's shape."""

from __future__ import annotations

import numpy as np

from ..data.design import columns_of
from ..models.inference import Test
from .component import Component

_PLACES = 200


def interaction_test(component: Component) -> Test | None:
    """
    Whether x has the same effect whatever its moderators.
    """
    shared = (term for term in component.own_terms if term not in component.alone)
    columns = component.fit.estimable(columns_of(shared))
    return component.fit.test(columns) if columns else None


def nonlinear_test(component: Component) -> Test | None:
    """
    Whether the curve is a straight line in every slice.
    """
    if component.is_factor or component.is_straight:
        return None
    seen = np.unique(component.x)
    x = seen[np.unique(np.linspace(0, len(seen) - 1, _PLACES).astype(int))]
    line = np.linalg.qr(np.column_stack([np.ones(len(x)), x - x.mean()]))[0]
    columns = component.fit.estimable(component.own)
    kept = [component.own.index(column) for column in columns]
    codes = range(component.n_slices)
    curves = [np.nan_to_num(component.at(x, code)[:, kept]) for code in codes]
    units = np.ptp(np.vstack(curves), axis=0)
    units[units == 0] = 1
    bends = np.vstack([curve - line @ (line.T @ curve) for curve in curves]) / units
    _, sizes, directions = np.linalg.svd(bends, full_matrices=False)
    rows = directions[sizes > 1e-8 * np.sqrt(len(bends))] * units
    return component.fit.test_contrasts(rows, columns) if len(rows) else None
