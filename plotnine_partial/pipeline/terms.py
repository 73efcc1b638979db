"""Which of the model's terms the plot shows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..regression import focus
from ..regression.errors import listing
from ..regression.expressions import evaluate
from ..regression.slices import Slices
from ..regression.values import without_unused
from .source import Source

FITTED = "fitted"


class Terms:
    """
    Coefficients for an added-variable plot, and variables for the others.
    """

    def __init__(
        self, source: Source, by_term: bool, chosen: Sequence[str] | None
    ) -> None:
        self.source = source
        #: A residual plot's x, where that is no variable of the model
        self.outside: pd.Series | None = None
        self._slices: dict[tuple[str, str], Slices] = {}
        if source.spec.against == "fitted":
            if by_term:
                raise PlotnineError(
                    "against='fitted' gives one panel for the whole model. "
                    "Remove it or facet_term()."
                )
            self.names = [FITTED]
        elif by_term:
            self.names = self._named(chosen) if chosen is not None else self._all()
        else:
            self.names = self._mapped()
        if not self.names:
            raise PlotnineError(
                "There is no term to plot. Map x, or give model= a term."
            )

    def _all(self) -> list[str]:
        design = self.source.design
        is_added = self.source.spec.kind == "added_variable"
        return list(design.names if is_added else design.variables)

    def _named(self, names: Sequence[str]) -> list[str]:
        design = self.source.design
        if self.source.spec.kind == "added_variable":
            found = [
                c for name in names for c in focus.coefficients_named(design, name)
            ]
        else:
            found = [focus.variable_named(design, name) for name in names]
        return list(dict.fromkeys(found))

    def _mapped(self) -> list[str]:
        source, x = self.source, self.source.x
        if (
            x
            and source.spec.kind == "model_residual"
            and not focus.is_in_model(source.design, x.text)
        ):
            outside = evaluate(x, source.table, source.outer)
            if isinstance(outside.data, pd.Series):
                data = (
                    outside.data
                    if outside.known.all()
                    else outside.data.where(outside.known)
                )
                self.outside = without_unused(data) if outside.is_factor else data
                return [x.text]
        if x is None and source.spec.model is None:
            raise PlotnineError(
                "x is not mapped. Map it, as in aes('x', 'y'), or add facet_term()."
            )
        names = self._named([x.text]) if x else self._all()
        if len(names) > 1 and x:
            raise PlotnineError(
                f"`{x.text}` has several coefficients ({listing(names, 4)}), and an "
                "added-variable plot shows one. Add facet_term() for a panel each, "
                "or use geom_component_residual() to see them together."
            )
        if len(names) > 1:
            raise PlotnineError(
                f"The model has several terms ({listing(names, 4)}). Pick one with "
                "aes(x=), or add facet_term() to show them all."
            )
        return names

    def slices(self, model: str, term: str) -> Slices:
        """
        Cut on the whole sample, so that all panels share one legend.
        """
        if (model, term) not in self._slices:
            design = self.source.designs[model]
            self._slices[model, term] = Slices(design, term, self.source.spec.slices)
        return self._slices[model, term]

    @property
    def interactions(self) -> list[Slices]:
        if self.source.spec.kind != "component_residual":
            return []
        every = (
            self.slices(model, term)
            for model in self.source.models
            for term in self.names
        )
        return [slices for slices in every if slices]

    @property
    def slice_labels(self) -> list[str]:
        return list(
            dict.fromkeys(label for s in self.interactions for label in s.labels)
        )

    def slice_of_each_row(self) -> pd.Series:
        if len(self.names) > 1 or len(self.interactions) != 1:
            raise PlotnineError(
                "Faceting by `slice` needs a component-plus-residual plot of one "
                "variable that is in an interaction."
            )
        (slices,) = self.interactions
        codes = np.full(self.source.table.n_rows, -1)
        codes[self.source.sample.usable] = slices.codes(self.source.design)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(slices.labels)))
