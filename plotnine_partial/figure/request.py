"""The data and the model that a partial layer names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import Floats
from ..data.expressions import Expression, evaluate, numbers
from ..data.formula import (
    Formula,
    parse_controls,
    parse_groups,
    parse_model,
    parse_terms,
)
from ..data.names import canonical, columns_named
from ..data.table import Table
from ..models.adapters.fitted import FittedModel
from ..models.adapters.reader import read_result
from ..models.adapters.reported import Reported
from ..models.formula_model import FormulaModel
from ..models.model import Model
from ..models.spec import ModelSpec
from ..partials.kind import PlotKind
from .aesthetics import namespace


@dataclass(frozen=True)
class Request:
    spec: ModelSpec
    kind: PlotKind
    table: Table
    #: The layer's mapping, as it is evaluated on the data
    mapping: Mapping[str, Any]
    environment: Any
    reported: Reported | None
    #: What the reader is to call variables and levels
    dictionary: Mapping[str, str]

    @classmethod
    def of(
        cls,
        spec: ModelSpec,
        kind: PlotKind,
        table: Table | None,
        mapping: Mapping[str, Any],
        environment: Any,
        dictionary: Mapping[Any, Any] | None,
    ) -> Request:
        reported = None
        if spec.is_fitted:
            reported = read_result(spec.model, table, namespace(environment))
            table = reported.design.table if table is None else table
        if table is None or not table.n_rows:
            raise PlotnineError("The data has no rows. Give ggplot() the data to fit.")
        names = {str(key): str(name) for key, name in (dictionary or {}).items()}
        return cls(spec, kind, table, mapping, environment, reported, names)

    @property
    def outer(self) -> Mapping[str, Any]:
        return namespace(self.environment)

    def on(self, table: Table) -> Request:
        return replace(self, table=table)

    def mapped(self, role: str) -> Expression | None:
        value = self.mapping.get(role)
        return None if value is None else Expression.of(value, self.table, role)

    def column(self, expression: Expression, any_text: bool = False) -> pd.Series:
        """
        A variable that is not the model's, with its gaps left in.
        """
        evaluated = evaluate(expression, self.table, self.outer, any_text=any_text)
        if isinstance(data := evaluated.data, pd.DataFrame):
            raise PlotnineError(f"`{expression.text}` has several columns. Map one.")
        data = data if evaluated.known.all() else data.where(evaluated.known)
        return values.without_unused(data) if evaluated.is_factor else data

    def model(self) -> Model:
        if self.spec.model is None:
            return self.model_of(self.own_formula())
        model: Model
        if self.reported:
            model = FittedModel(self.reported, self.table)
            self._check_same("weight", model.outcome.weight, model)
        else:
            model = self.model_of(self.own_formula())
        response, y = model.outcome.name, self.mapped("y")
        spellings = [response, *columns_named(response, self.table)]
        if y and canonical(y.text) not in map(canonical, spellings):
            self._check_same("y", model.outcome.y, model)
        return model

    def own_formula(self) -> Formula:
        if self.spec.model is None:
            return self.formula(self.spec.controls)
        return parse_model(self.spec.model, self.table)

    def model_of(self, formula: Formula) -> FormulaModel:
        if formula.response is None:
            raise PlotnineError(
                "The model has no response. Map y, as in aes('x', 'y'), or give model=."
            )
        weight, formula = self.mapped("weight"), replace(formula, x=self.mapped("x"))
        if self.spec.instruments is not None:
            if formula.instruments:
                self.spec.refuse(["instruments"], "a formula that names instruments")
            own = formula.terms_made_from(formula.x, self.table) if formula.x else ()
            instruments = parse_terms(self.spec.instruments, self.table).terms
            formula = formula.instrumented(own, instruments)
        return FormulaModel(formula, self.spec, weight, self.table, self.outer)

    def formula(self, controls: Any) -> Formula:
        """
        The mapped y on the mapped x and these controls.
        """
        formula, x = parse_controls(controls, self.table), self.mapped("x")
        terms = formula.terms
        if x is not None:
            # `x * z` among the controls names x again, and means no harm.
            is_moderated = any(x in product and len(product) > 1 for product in terms)
            if (x,) in terms and not is_moderated:
                raise PlotnineError(
                    f"`{x.text}` is both x and a control, so nothing of it is "
                    "left to plot. Remove it from the controls."
                )
            terms = tuple(dict.fromkeys([(x,), *terms]))
        absorbed = formula.absorbed + parse_groups(self.spec.absorb, self.table)
        return replace(
            formula,
            response=self.mapped("y"),
            terms=terms,
            absorbed=tuple(dict.fromkeys(absorbed)),
        )

    def _check_same(self, role: str, fitted: Floats | None, model: Model) -> None:
        if (mapped := self.mapped(role)) is None or fitted is None:
            return
        given = numbers(evaluate(mapped, self.table, self.outer), role)
        given, fitted = given[model.sample.usable], fitted[model.sample.usable]
        # Some libraries rescale their weights.
        unit = given.mean() / fitted.mean() if role == "weight" else 1
        if not np.allclose(given, fitted * unit, 1e-9, 0):
            raise PlotnineError(
                f"{role} is mapped to `{mapped.text}`, which is not the {role} of "
                f"the model for `{model.outcome.name}`. Remove the mapping, or change "
                "the model."
            )
