from __future__ import annotations

from plotnine.exceptions import PlotnineError

from ..docstrings import documented
from .whole_figure import FIGURE_PARAMS, whole_figure_geom


@documented
class geom_model_residual(whole_figure_geom):
    """
    A residual plot: points, the zero line and a smoother.

    ``line=`` styles the zero line, which has no band.

    Parameters
    ----------
    {layer}
    {model}
    {against}
    {parts}

    Notes
    -----
    {computed}

    {aesthetics}
    """

    DEFAULT_PARAMS = {**FIGURE_PARAMS, "stat": "model_residual"}

    def check(self) -> None:
        super().check()
        if self._style("band"):
            raise PlotnineError(
                "A residual plot's zero line has no band. For one around the "
                "smoother, write smooth={'se': True}."
            )
