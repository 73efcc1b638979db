from __future__ import annotations

from ..docstrings import documented
from .whole_figure import FIGURE_PARAMS, whole_figure_geom


@documented
class geom_component_residual(whole_figure_geom):
    """
    A component-plus-residual plot: points, the fit with its band, and a smoother.

    Where the smoother leaves the fit, the variable needs another form.

    Parameters
    ----------
    {layer}
    {model}
    {component}
    {parts}

    Notes
    -----
    {computed}

    {aesthetics}
    """

    DEFAULT_PARAMS = {**FIGURE_PARAMS, "stat": "component_residual"}
