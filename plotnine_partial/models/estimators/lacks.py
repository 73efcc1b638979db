"""What an estimator that is only drawn as fitted cannot give."""

from __future__ import annotations


def as_fitted(model: str) -> dict[str, str]:
    """
    For `Fit.LACKS`: all that rests on least squares, or on fitting again.
    """
    return {
        "influence": f"{model}, which has no exact deletion diagnostics. Use the "
        "residuals.",
        "refit": f"{model}, which would have to be fitted again with more terms. Use "
        "method='linear', or add a spline of x to the model.",
        "shift": f"{model}, whose slope's change does not split exactly among the "
        "controls. Use least squares.",
    }
