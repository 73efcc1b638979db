from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..figure.subjects import ByStage
from ..hooks.facet import partial_facet


class facet_stage(partial_facet):
    """
    An IV model's first stage, reduced form and second stage, side by side.

    The first two have a panel for each instrument. With one instrument, the second
    stage's slope is the reduced form's over the first stage's.

    Parameters
    ----------
    by : str or list of str, optional
        Columns to cross the stages with. Each group gets a row of panels and,
        unless ``fit_by="plot"``, a fit of its own.
    scales : {"free", "free_x", "free_y", "fixed"}, default "free"
        Which scales differ between the panels.
    **kwargs
        ``nrow``, ``ncol``, ``labeller`` and the rest, as in ``facet_wrap``.
    """

    def __init__(
        self,
        *,
        by: str | Sequence[str] | None = None,
        scales: str = "free",
        **kwargs: Any,
    ) -> None:
        super().__init__(ByStage(), "stage", by, scales=scales, **kwargs)
