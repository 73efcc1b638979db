from __future__ import annotations

from ..docstrings import documented
from ..hooks.bases import partial_stat, stat_params
from ..partials.kinds.component_residual import ComponentResidual


@documented
class stat_component_residual(partial_stat):
    """
    Plot a variable against its component plus the residual.

    The component sums every term in the variable, so a polynomial, a spline or
    a factor is one panel. An interaction has a curve for each slice of the
    moderator.

    Parameters
    ----------
    {layer}
    {geom}
    {model}
    {component}

    Notes
    -----
    {computed}
    """

    KIND = ComponentResidual
    DEFAULT_PARAMS = stat_params(KIND)
