"""The numbers of a regression table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import special

from .fit import Fit


def quantile(df: float, level: float) -> float:
    """
    The multiple of the standard error that gives a two-sided interval.

    >>> round(quantile(np.inf, 0.95), 2)
    1.96
    """
    upper = (1 + level) / 2
    if np.isinf(df):
        return float(special.ndtri(upper))
    return float(special.stdtrit(df, upper))


def coefficient_row(fit: Fit, column: int, level: float) -> dict[str, float]:
    estimate = fit.coef[column]
    std_error = np.sqrt(fit.covariance.matrix[column, column])
    margin = quantile(fit.covariance.df, level) * std_error
    test = joint_test(fit, [column])
    return {
        "estimate": estimate,
        "std_error": std_error,
        "statistic": np.copysign(np.sqrt(test["statistic"]), estimate),
        "df": test["df"],
        "p_value": test["p_value"],
        "conf_low": estimate - margin,
        "conf_high": estimate + margin,
        "partial_r2": test["partial_r2"],
    }


def joint_test(fit: Fit, columns: Sequence[int]) -> dict[str, float]:
    """
    The Wald test that all of these coefficients are zero: F, or chi-squared
    where the fit's intervals are normal.
    """
    block = np.ix_(columns, columns)
    coef, df, k = fit.coef[list(columns)], fit.covariance.df, len(columns)
    wald = _quadratic_form(coef, fit.covariance.matrix[block])
    explained = _quadratic_form(coef, fit.solution.bread[block])
    total = explained + fit.solution.residual_squares
    return {
        "statistic": wald if np.isinf(df) else wald / k,
        "df_term": k,
        "df": df,
        "p_value": special.chdtrc(k, wald)
        if np.isinf(df)
        else special.fdtrc(k, df, wald / k),
        "partial_r2": explained / total if total else np.nan,
    }


def _quadratic_form(coef: np.ndarray, variance: np.ndarray) -> float:
    scale = np.sqrt(variance.diagonal())
    if not scale.any():
        return np.inf if coef.any() else np.nan
    if not (scale > 0).all():
        return np.nan
    values, vectors = np.linalg.eigh(variance / np.outer(scale, scale))
    if values[0] < 1e-12:  # fewer clusters than coefficients
        return np.nan
    return float((((coef / scale) @ vectors) ** 2 / values).sum())
