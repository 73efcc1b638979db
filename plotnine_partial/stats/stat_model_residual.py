from __future__ import annotations

from ..docstrings import documented
from ..pipeline.bases import MODEL_PARAMS, partial_stat


@documented
class stat_model_residual(partial_stat):
    """
    Plot the full model's residuals against a variable or the fitted values.

    With ``model=``, x can be a column that the model leaves out.

    Parameters
    ----------
    {layer}
    {geom}
    {model}
    {against}

    Notes
    -----
    {computed}
    """

    KIND = "model_residual"
    DEFAULT_PARAMS = {**MODEL_PARAMS, "against": "x"}
