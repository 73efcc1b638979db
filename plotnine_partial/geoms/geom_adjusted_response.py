from __future__ import annotations

from typing import Any

from ..docstrings import documented
from .whole_figure import FIGURE_PARAMS, whole_figure_geom


@documented
class geom_adjusted_response(whole_figure_geom):
    """
    The model's prediction in the response's own units, with its full interval.

    It shows a probability, a count or a rate, or a response that the model takes a
    log or root of. The other terms are held at their means, or at ``at=``. With
    ``reference=`` it shows a ratio on a log axis, or a linear model's difference.
    The points are partial residuals.

    Parameters
    ----------
    {layer}
    {model}
    {holding}
    {parts}

    Notes
    -----
    {computed}

    {aesthetics}
    """

    DEFAULT_PARAMS = {**FIGURE_PARAMS, "stat": "component_residual", "smooth": False}

    def __init__(self, mapping: Any = None, data: Any = None, **kwargs: Any) -> None:
        heights = {"scale": "response", "add_means": kwargs.get("reference") is None}
        super().__init__(mapping, data, **(heights | kwargs))
