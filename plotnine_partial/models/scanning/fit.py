"""A fit to every row of a scan, seen through a few of them."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from ...data.arrays import Floats, Ints
from ...data.coding import FormulaDesign
from ...data.refusals import Unfittable
from ..bin_means import BinMeans
from ..covariances.vcov import Vcov
from ..fit import Fit, Problem
from ..outcome import Outcome
from .moments import Rows
from .regression import Part, Regression


class Whole(NamedTuple):
    """
    What holds for all of a fit's rows.
    """

    regression: Regression
    mean_offset: float
    n_dropped: int


@dataclass(eq=False, kw_only=True)
class ScanFit(Fit):
    whole: Whole
    #: Where these rows stand in for bins that were estimated from the real ones
    settled_bins: BinMeans | Unfittable | None = None

    LACKS = {
        "refit": "a scan, which would have to be fitted again with more terms. Use "
        "method='linear', with geom_partial_bins() or a spline of x.",
        "shift": "a scan. Compare the estimates of partial_summary().",
    }

    @property
    def cells(self) -> Ints:
        """
        Each row's place among the regression's cells.
        """
        return cast(Part, self._solution).cells

    def standing_in(
        self,
        rows: Ints,
        weight: Floats,
        copies: Floats,
        vcov: Vcov | None,
        bins: BinMeans | Unfittable | None,
    ) -> ScanFit:
        """
        For made-up rows, which have weights and clusters but no design.
        """
        other = copy(self)
        other._solution = replace(self._solution, weight=weight, copies=copies)
        other.outcome = Outcome(self.outcome.name, weight, weight, copies=copies)
        other.rows, other.vcov, other.settled_bins = rows, vcov or self.vcov, bins
        other.influence = None
        return other

    def bin_means(self, *args: Any, **kwargs: Any) -> BinMeans:
        if isinstance(self.settled_bins, Unfittable):
            raise self.settled_bins
        return self.settled_bins or super().bin_means(*args, **kwargs)

    def dropped_from(self, n_rows: int) -> int:
        return self.whole.n_dropped

    def mean(self, values: Floats) -> Floats:
        return self._shares @ values

    @cached_property
    def _shares(self) -> Floats:
        """
        Weights under which these rows have the whole's mean in each of the model's
        columns, and so in any sum of them.
        """
        outcome, whole = self.outcome, self.whole
        offset = np.zeros(len(outcome.y)) if outcome.offset is None else outcome.offset
        columns = np.column_stack([self.problem.system(outcome.y), offset])
        columns -= np.append(whole.regression.column_means, whole.mean_offset)
        if self.design.intercept:  # which makes their mean zero
            columns = np.column_stack([columns, self.residual])
        sizes = abs(columns).max(axis=0)
        columns = np.column_stack(
            [columns / np.where(sizes, sizes, 1), np.ones(len(offset))]
        )
        shares = np.ones(len(offset)) if outcome.weight is None else outcome.weight
        shares = shares / shares.sum()
        gap = np.eye(columns.shape[1])[-1] - shares @ columns
        return shares + np.linalg.lstsq(columns.T, gap, rcond=1e-10)[0]


def fit_in(whole: Whole, problem: Problem, rows: Rows) -> ScanFit | None:
    """
    None if all of these rows are singletons.
    """
    regression = whole.regression
    part, kept = regression.on(rows)
    if not len(part.residual):
        return None
    if kept is not None:
        design = cast(FormulaDesign, problem.design)
        outcome = problem.outcome.subset(kept)
        problem = replace(
            problem,
            design=design.subset(kept),
            outcome=outcome,
            rows=problem.rows[kept],
        )
    problem = replace(problem, effects=part.effects, vcov=regression.vcov)
    return ScanFit(problem, part, problem.outcome.y, regression.covariance, whole=whole)
