"""Wald tests."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Floats


@dataclass(frozen=True)
class Test:
    #: F, or chi-squared where `df` is infinite
    statistic: float
    size: int
    df: float
    p_value: float
    partial_r2: float


def wald_test(estimates: Floats, variance: Floats, df: float, r2: float) -> Test:
    from scipy import special

    wald, size = quadratic_form(estimates, variance), len(estimates)
    if np.isinf(df):
        return Test(wald, size, df, special.chdtrc(size, wald), r2)
    return Test(wald / size, size, df, special.fdtrc(size, df, wald / size), r2)


def quadratic_form(estimates: Floats, variance: Floats) -> float:
    scale = np.sqrt(variance.diagonal().clip(0))
    if not scale.any():
        return np.inf if estimates.any() else np.nan
    if not (scale > 0).all():
        return np.nan
    values, vectors = np.linalg.eigh(variance / np.outer(scale, scale))
    if values[0] < 1e-12:  # fewer clusters than coefficients
        return np.nan
    return float((((estimates / scale) @ vectors) ** 2 / values).sum())
