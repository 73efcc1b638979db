"""The data and the models that a partial layer names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError
from plotnine.mapping.evaluation import EVAL_ENVIRONMENT

from ..regression.adapters import read_result
from ..regression.adapters.fitted import FittedModel
from ..regression.adapters.reported import columns_named
from ..regression.design import Design
from ..regression.expressions import Expression, evaluate, numbers
from ..regression.focus import canonical
from ..regression.formula import Formula, parse_controls, parse_groups, parse_model
from ..regression.model import FormulaModel, Model
from ..regression.spec import Spec
from ..regression.table import Table


def layer_table(data: Any, inherited: Table | None) -> Table:
    if callable(data):
        if inherited is None:
            raise PlotnineError("A layer's data function needs data in ggplot().")
        return Table(data(inherited.to_pandas()))
    return Table(data)


class Source:
    """
    One model, or with facet_controls() one for each panel.
    """

    def __init__(
        self,
        spec: Spec,
        table: Table | None,
        mapping: Mapping[str, Any],
        environment: Any,
        control_sets: Mapping[str, Any] | None,
    ) -> None:
        self.spec = spec
        self.outer = environment.with_outer_namespace(EVAL_ENVIRONMENT).namespace
        reported = None
        if spec.is_fitted:
            reported = read_result(spec.model)
            table = reported.table if table is None else table
        if table is None or not table.n_rows:
            raise PlotnineError("The data has no rows. Give ggplot() the data to fit.")
        self.table = table
        self.x, self.y, self.weight = (
            self._expression(mapping.get(name), name) for name in ("x", "y", "weight")
        )
        if control_sets and any(
            v is not None for v in (spec.model, spec.controls, spec.absorb)
        ):
            raise PlotnineError(
                "facet_controls() names each panel's controls. Remove controls=, "
                "absorb= and model= from the layer."
            )
        #: The panels of facet_controls() that control for nothing
        self.raw_panels: set[str] = set()
        self.models: dict[str, Model] = {}
        if reported:
            fitted = self.models[""] = FittedModel(reported, table)
            self._check_same(self.weight, fitted.weight, fitted, "weight")
            self._check_response(fitted, fitted.y)
        elif spec.model is not None:
            model = self.models[""] = self._model(parse_model(spec.model, table))
            self._check_response(model, model.y)
        else:
            for name, controls in (control_sets or {"": spec.controls}).items():
                formula = parse_controls(controls, table)
                if control_sets and not (formula.terms or formula.absorbed):
                    self.raw_panels.add(name)
                self.models[name] = self._model(self._with_axes(formula))
        self.sample = reduce(and_, (model.sample for model in self.models.values()))
        for each in self.models.values():
            if isinstance(each, FormulaModel):
                each.restrict(self.sample)

    @cached_property
    def designs(self) -> dict[str, Design]:
        return {name: model.design() for name, model in self.models.items()}

    @property
    def design(self) -> Design:
        return next(iter(self.designs.values()))

    @property
    def response(self) -> str:
        return next(iter(self.models.values())).response

    @property
    def columns(self) -> set[str]:
        return {name for model in self.models.values() for name in model.sources}

    def _expression(self, value: Any, role: str) -> Expression | None:
        if value is None:
            return None
        if not isinstance(value, str):
            return Expression(str(getattr(value, "name", None) or role), given=value)
        return Expression(value, not (value in self.table or value.isidentifier()))

    def _with_axes(self, formula: Formula) -> Formula:
        if self.y is None:
            raise PlotnineError(
                "The model has no response. Map y, as in aes('x', 'y'), or give model=."
            )
        terms = formula.terms
        if self.x is not None:
            # `x * z` among the controls names x again, and means no harm.
            is_moderated = any(
                self.x in product and len(product) > 1 for product in terms
            )
            if (self.x,) in terms and not is_moderated:
                raise PlotnineError(
                    f"`{self.x.text}` is both x and a control, so nothing of it is "
                    "left to plot. Remove it from the controls."
                )
            terms = tuple(dict.fromkeys([(self.x,), *terms]))
        absorbed = formula.absorbed + parse_groups(self.spec.absorb, self.table)
        return replace(
            formula,
            response=self.y,
            terms=terms,
            absorbed=tuple(dict.fromkeys(absorbed)),
        )

    def _model(self, formula: Formula) -> FormulaModel:
        offset = self._expression(self.spec.offset, "offset")
        return FormulaModel(
            formula, self.spec, self.weight, offset, self.table, self.outer
        )

    def _check_response(self, model: Model, response: np.ndarray) -> None:
        spellings = [model.response, *columns_named(model.response, self.table)]
        if self.y and canonical(self.y.text) not in map(canonical, spellings):
            self._check_same(self.y, response, model, "y")

    def _check_same(
        self, mapped: Expression | None, fitted: np.ndarray, model: Model, role: str
    ) -> None:
        if mapped is None:
            return
        given = numbers(evaluate(mapped, self.table, self.outer), role)
        if not np.allclose(
            given[model.sample.usable], fitted[model.sample.usable], 1e-9, 0
        ):
            raise PlotnineError(
                f"{role} is mapped to `{mapped.text}`, which is not the {role} of "
                f"the model for `{model.response}`. Remove the mapping, or change "
                "the model."
            )
