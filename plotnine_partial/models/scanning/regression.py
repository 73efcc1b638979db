"""A regression that is solved from its moments, and then applied to any batch."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ...data.arrays import Floats, Ints, take, weighted
from ...data.refusals import Unfittable, attempt, check_cell_count
from ...data.scanning.scan import Scan
from ...data.table import Table
from ..covariances.clustered import Clustered
from ..covariances.vcov import Covariance, Vcov
from ..effects import Effects, drop_singletons
from ..identification import check_rows
from ..least_squares import net_of, solve_net
from ..solution import Solution
from .moments import Moments, Rows

K = TypeVar("K")


@dataclass
class Part(Solution):
    """
    Some rows of a solution, which still answers for all of them.
    """

    #: The rows, weight and squared residuals of the whole
    totals: tuple[int, float, float] = (0, 0, 0)
    #: Each row's cell, and each cell's weight
    cells: Ints = field(default_factory=lambda: np.empty(0, int))
    cell_weight: Floats = field(default_factory=lambda: np.empty(0))
    #: Each cell's `score_sums`, once they have been added up
    cell_scores: Floats | None = None

    @property
    def n(self) -> int:
        return self.totals[0]

    @property
    def total_weight(self) -> float:  # type: ignore[override]
        return self.totals[1]

    @property
    def residual_squares(self) -> float:
        return self.totals[2]

    def leverage_of_effects(self) -> Floats:
        share = super().leverage_of_effects() / self.cell_weight
        return weighted(share[self.cells], self.weight)

    def score_sums(self, score: Floats, codes: Ints, size: int = 0) -> Floats:
        if self.cell_scores is None:
            return super().score_sums(score, codes, size)
        return np.array([np.bincount(codes, sums) for sums in self.cell_scores])


class Setting(NamedTuple):
    """
    What a regression is, beside its rows. The factors are numbered as in its cells.
    """

    intercept: bool
    vcov: Vcov
    absorbed: Mapping[str, int]
    clusters: Sequence[int]
    #: Those whose singletons are dropped
    pruned: Sequence[int] = ()


class Regression:
    covariance: Covariance | None = None

    def __init__(self, moments: Moments, setting: Setting) -> None:
        check_cell_count(*moments.means.shape)
        factors = [pd.factorize(part)[0] for part in moments.parts]
        pruned = [factors[number] for number in setting.pruned]
        keep: Any = (
            drop_singletons(pruned, moments.totals[2]) if pruned else slice(None)
        )
        weight, rows, copies = moments.totals[:, keep]
        if not len(weight):
            raise Unfittable(
                "There are too few rows for the model: all are in singleton groups. "
                "Absorb fewer factors."
            )
        self.n_rows, self.n_singletons = (
            int(rows.sum()),
            int(moments.totals[1].sum() - rows.sum()),
        )
        self._index, means = pd.Index(moments.keys[keep]), moments.means[keep]
        self.column_means = weight @ means / weight.sum()
        absorbed = [factors[number][keep] for number in setting.absorbed.values()]
        effects = (
            Effects(list(setting.absorbed), absorbed, weight) if absorbed else None
        )
        clusters = [factors[number][keep] for number in setting.clusters]
        self.vcov = Clustered(clusters) if clusters else setting.vcov

        system = np.array(means, order="F")
        net = net_of(system, weight, setting.intercept, effects, moments.triangle)
        #: What the intercept and the effects take out of each cell's columns
        self._levels = np.asfortranarray(means - net.matrix[: len(means)])
        self._constant = net.constant
        solved = solve_net(net)
        self.solution = Part(
            **{each.name: getattr(solved, each.name) for each in fields(solved)},
            totals=(round(copies.sum()), weight.sum(), solved.residual_squares),
            cell_weight=weight,
        )
        check_rows(self.solution)

    def on(self, rows: Rows) -> tuple[Part, Ints | None]:
        """
        The solution in those of these rows that it kept, and which they are.
        """
        places = self._index.get_indexer(pd.Index(rows.cells.keys))
        cells = places.take(rows.cells.codes)
        kept = None if places.min() >= 0 else np.flatnonzero(cells >= 0)
        cells, system = take(cells, kept), take(rows.system, kept)
        for column, levels in zip(system.T, self._levels.T, strict=True):
            column -= levels.take(cells) if self.solution.effects else levels[0]
        system[:, self._constant] = 0
        within, residual = system[:, :-1], system[:, -1]
        residual -= within @ self.solution.coef
        if not self.solution.residual_squares:
            residual[:] = 0
        per_row: Any = {
            "weight": take(rows.weight, kept),
            "copies": take(rows.copies, kept),
        }
        part = replace(
            self.solution, within=within, residual=residual, cells=cells, **per_row
        )
        return part, kept

    @property
    def needs_scores(self) -> bool:
        return self.vcov.serves_points and not self.vcov.pools_rows

    def scores(self, rows: Rows) -> Floats:
        """
        These rows' share of what `set_errors` takes.
        """
        part, _ = self.on(rows)
        if isinstance(self.vcov, Clustered):
            return part.score_sums(part.score, part.cells, len(self._index))
        return self.vcov.estimate(part).matrix

    def set_errors(self, scores: Floats) -> None:
        solution = self.solution
        if isinstance(self.vcov, Clustered):
            self.covariance = self.vcov.estimate(replace(solution, cell_scores=scores))
        else:
            self.covariance = solution.covariance(scores, solution.n - solution.rank)


def add_errors(
    scan: Scan,
    read: Callable[[Table], Mapping[K, Rows]],
    regressions: Mapping[K, Regression | Unfittable],
) -> dict[K, Regression | Unfittable]:
    """
    Robust and clustered errors take one more pass, for all the regressions at once.
    """
    waiting = {
        key: each
        for key, each in regressions.items()
        if isinstance(each, Regression) and each.needs_scores
    }

    def summarize(batch: Table) -> dict[K, Floats]:
        return {k: waiting[k].scores(r) for k, r in read(batch).items() if k in waiting}

    sums = scan.fold(summarize) if waiting else {}
    failures = {
        key: attempt(waiting[key].set_errors, each) for key, each in sums.items()
    }
    return {key: failures.get(key) or each for key, each in regressions.items()}
