from __future__ import annotations

from ..docstrings import documented
from ..hooks.bases import partial_stat, stat_params
from ..partials.kinds.model_residual import ModelResidual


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

    KIND = ModelResidual
    DEFAULT_PARAMS = stat_params(KIND)
