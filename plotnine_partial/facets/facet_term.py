from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..figure.subjects import ByTerm
from ..hooks.facet import partial_facet


class facet_term(partial_facet):
    """
    A panel for each term of the model, all from one fit.

    Added-variable plots get a panel for each coefficient, and the other kinds
    one for each variable. Each panel has its own x title. If ``labs(x=)`` gives
    one title for all, the terms are named in the strips instead.

    Parameters
    ----------
    terms : str or list of str, optional
        The terms to show, in this order. A factor's name stands for all of its
        coefficients.
    by : str or list of str, optional
        Columns to cross the terms with. Each group gets a row of panels and,
        unless ``fit_by="plot"``, a fit of its own.
    scales : {"free", "free_x", "free_y", "fixed"}, default "free"
        ``"free_x"`` lets the terms' effects be compared on one y scale.
    labeller : dict or callable, optional
        Renames terms and groups, as in ``{"hp": "Horsepower"}``.
    **kwargs
        ``nrow``, ``ncol``, ``dir`` and the rest, as in ``facet_wrap``.
    """

    def __init__(
        self,
        terms: str | Sequence[str] | None = None,
        *,
        by: str | Sequence[str] | None = None,
        scales: str = "free",
        **kwargs: Any,
    ) -> None:
        if terms is not None:
            terms = [terms] if isinstance(terms, str) else [str(term) for term in terms]
        super().__init__(ByTerm(terms), "term", by, scales=scales, **kwargs)
