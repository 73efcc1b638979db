"""A formula model on one batch, with the levels and knots of the pilot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...data import values
from ...data.arrays import Bools, Ints, selection, take
from ...data.coding import FormulaDesign
from ...data.expressions import Evaluated, Expression, evaluate
from ...data.formula import Product, label, parse_groups
from ...data.scanning.keys import Groups
from ...data.table import Table
from ..fit import Problem
from ..formula_model import FormulaModel
from ..model import Sample
from .moments import Rows
from .regression import Setting


class BatchModel(FormulaModel):
    def __init__(self, pilot: FormulaModel, table: Table) -> None:
        self._pilot = pilot
        #: The absorbed factors and the clusters
        self.factors: dict[Product, pd.Series] = {}
        super().__init__(pilot.formula, pilot.spec, pilot.weight, table, pilot.outer)

    def _evaluate(self, expression: Expression, any_text: bool) -> Evaluated:
        like = None if any_text else self._pilot.evaluated.get(expression)
        state = like.state if like else None
        evaluated = evaluate(expression, self.table, self.outer, state, any_text=True)
        if any_text or isinstance(data := evaluated.data, pd.DataFrame):
            return evaluated
        data = values.like(data, like.data) if like else values.plain(data)
        if data.dtype != evaluated.data.dtype:  # a level that no complete row has
            evaluated.known &= values.is_known(data)
        return replace(evaluated, data=data)

    def _codes(self, product: Product) -> Ints:
        columns = [self._read(expression, any_text=True).data for expression in product]
        if len(columns) > 1:
            groups = Groups(columns, self.table.n_rows)
            columns = [pd.Series(groups.keys[groups.codes])]
        self.factors[product] = pd.Series(columns[0])
        return np.empty(0, int)

    def _settle(self, usable: Bools) -> None:
        self.sample, self.evaluated = Sample(self._complete, usable), self._unrestricted

    def problem(self, design: FormulaDesign, rows: Ints) -> Problem:
        """
        With the columns of a design on the pilot.
        """
        chosen = selection(rows, self.table.n_rows)
        design = design.on(self.table, self.evaluated, chosen)
        return Problem(design, self.outcome.subset(chosen), None, self.vcov, rows)


def factors_of(peers: Sequence[FormulaModel]) -> list[Product]:
    """
    What tells cells apart, for models that are fitted to the same rows.
    """
    clusters = parse_groups(peers[0].spec.cluster, peers[0].table)
    absorbed = (product for model in peers for product in model.formula.absorbed)
    return list(dict.fromkeys([*absorbed, *clusters]))


def setting_of(model: FormulaModel, peers: Sequence[FormulaModel]) -> Setting:
    factors, formula = factors_of(peers), model.formula
    return Setting(
        formula.intercept or bool(formula.absorbed),
        model.vcov,
        {label(product): factors.index(product) for product in formula.absorbed},
        [factors.index(p) for p in parse_groups(model.spec.cluster, model.table)],
        list({factors.index(p) for peer in peers for p in peer.formula.absorbed}),
    )


def rows_of(problem: Problem, factors: Sequence[pd.Series]) -> Rows:
    outcome, chosen = (
        problem.outcome,
        selection(problem.rows, problem.design.table.n_rows),
    )
    cells = Groups([take(factor, chosen) for factor in factors], len(problem.rows))
    return Rows(problem.system(outcome.y), outcome.weight, outcome.copies, cells)
