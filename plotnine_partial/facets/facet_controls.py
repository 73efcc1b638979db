from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from plotnine.exceptions import PlotnineError

from ..figure.subjects import ByControls
from ..hooks.facet import partial_facet


class facet_controls(partial_facet):
    """
    The same x and y under several sets of controls, side by side.

    All panels use the rows that every one of them can use. A panel with no
    controls shows the raw data.

    Parameters
    ----------
    controls : dict
        From each panel's title to its controls, as a formula or a list of names:
        ``{"Raw": "", "Income": "income", "Route": "income | origin + dest"}``.
        Fixed effects follow a bar.
    scales : {"free", "free_x", "free_y", "fixed"}, default "free"
        To share scales with a raw panel, give the layer ``add_means=True``.
    **kwargs
        ``nrow``, ``ncol``, ``labeller`` and the rest, as in ``facet_wrap``.
    """

    def __init__(
        self,
        controls: Mapping[str, str | Sequence[str] | None],
        *,
        scales: str = "free",
        **kwargs: Any,
    ) -> None:
        if not isinstance(controls, Mapping) or not controls:
            raise PlotnineError(
                "facet_controls() takes a dict from each panel's title to its "
                "controls, as in {'Raw': '', 'Adjusted': 'age + income'}."
            )
        sets = {str(name): deepcopy(terms) for name, terms in controls.items()}
        super().__init__(ByControls(sets), "controls", None, scales=scales, **kwargs)
