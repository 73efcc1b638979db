from __future__ import annotations

from ..docstrings import documented
from .whole_figure import FIGURE_PARAMS, whole_figure_geom


@documented
class geom_added_variable(whole_figure_geom):
    """
    An added-variable plot: points, the coefficient's line, and its band.

    x and y are each net of the model's other terms. The band excludes the flat
    line exactly when the coefficient is significant. ``smooth=True`` adds a smoother.

    Parameters
    ----------
    {layer}
    {model}
    {parts}

    Notes
    -----
    {computed}

    {aesthetics}
    """

    DEFAULT_PARAMS = {**FIGURE_PARAMS, "stat": "added_variable", "smooth": False}
