"""The full model's residuals, against a variable or the fitted values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import pandas as pd

from ...data import values
from ...data.arrays import Floats, take
from ...data.design import columns_of
from ...data.names import Naming
from ...data.refusals import check_choice
from ...data.variables import Variables
from ...models.fit import Fit
from ..kind import Focus, PlotKind, of_response, response_name
from ..lookup import is_in_model
from ..partial import Partial, straight_line


@dataclass(frozen=True, eq=False)
class ModelResidual(PlotKind):
    against: str = "x"

    NAME = "model_residual"
    SHOWS_TERM = False

    def check(self) -> None:
        check_choice("against", self.against, ("x", "fitted"))

    @property
    def fixed_term(self) -> str | None:
        return "fitted" if self.against == "fitted" else None

    def as_raw(self) -> Self:
        return self

    def outside(
        self, variables: Variables, x: str, read: Callable[[], pd.Series]
    ) -> Focus | None:
        return None if is_in_model(variables, x) else Focus(x, outside=read())

    def partial(self, fit: Fit, focus: Focus) -> Partial:
        fit.require("residuals", "A residual plot")
        columns = fit.unique(fit.design.columns)
        if not self.fixed_term and focus.outside is None:
            columns = columns_of(fit.variables.terms_with(focus.term))
            fit.check_residuals(focus.term, columns)
            fit.check_shows(focus.term, columns)
        axis = self._against(fit, focus.term, focus.outside).iloc[:0]
        level = 0.0
        if self.add_means:
            level = float(fit.mean(fit.fitted if fit.outcome.link else fit.outcome.y))

        def locate(rows: Fit, outside: pd.Series | None) -> tuple[Floats, Floats, None]:
            against = values.like(self._against(rows, focus.term, outside), axis)
            return values.positions(against), rows.residual + level, None

        kept = fit.estimable(columns)
        return Partial(
            fit, focus.term, *locate(fit, focus.outside)[:2], locate,
            straight_line(0, 0, (0, level)), kept, kept, axis=axis,
            is_rule=True, is_straight=True, origin=(None, level),
        )  # fmt: skip

    def _against(self, fit: Fit, term: str, outside: pd.Series | None) -> pd.Series:
        if self.fixed_term:
            return pd.Series(fit.fitted)
        return (
            fit.variables.values(term) if outside is None else take(outside, fit.rows)
        )

    def x_title(self, partial: Partial, name: Naming, others: str | None) -> str:
        if self.fixed_term:
            return f"Fitted {response_name(partial.fit, name)}"
        return name(partial.term)

    def y_title(self, partial: Partial, name: Naming, others: str | None) -> str:
        residual = "Working residual" if partial.fit.outcome.link else "Residual"
        shift = " + mean" if self.add_means else ""
        return of_response(residual + shift, response_name(partial.fit, name))
