from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plotnine.exceptions import PlotnineError

from ..figure.subjects import ByOutcome
from ..hooks.facet import partial_facet


class facet_outcome(partial_facet):
    """
    A panel for each response, against the same x and controls.

    Each panel has its own y title, scale and sample. If ``labs(y=)`` gives one title
    for all, the responses are named in the strips instead.

    Parameters
    ----------
    outcomes : list of str
        Columns or expressions, as in ``["mpg", "np.log(hp)"]``.
    by : str or list of str, optional
        Columns to cross the responses with. Each group gets a row of panels and,
        unless ``fit_by="plot"``, fits of its own.
    scales : {"free_y", "free", "free_x", "fixed"}, default "free_y"
        Which scales differ between the panels.
    **kwargs
        ``nrow``, ``ncol``, ``labeller`` and the rest, as in ``facet_wrap``.
    """

    def __init__(
        self,
        outcomes: str | Sequence[str],
        *,
        by: str | Sequence[str] | None = None,
        scales: str = "free_y",
        **kwargs: Any,
    ) -> None:
        names = [outcomes] if isinstance(outcomes, str) else outcomes
        if not (isinstance(names, Iterable) and not isinstance(names, Mapping)):
            names = []
        if not (names := list(names)) or not all(isinstance(n, str) for n in names):
            raise PlotnineError(
                "facet_outcome() takes a list of responses, as in ['mpg', 'qsec']."
            )
        super().__init__(ByOutcome(names), "outcome", by, scales=scales, **kwargs)
