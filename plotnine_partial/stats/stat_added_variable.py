from __future__ import annotations

from ..docstrings import documented
from ..hooks.bases import partial_stat, stat_params
from ..partials.kinds.added_variable import AddedVariable


@documented
class stat_added_variable(partial_stat):
    """
    Plot x and y, each net of the model's other terms.

    The slope through these points is the coefficient of x. Every layer that
    inherits the plot's x and y follows into the same coordinates.

    Parameters
    ----------
    {layer}
    {geom}
    {model}

    Notes
    -----
    {computed}
    """

    KIND = AddedVariable
    DEFAULT_PARAMS = stat_params(KIND)
