"""Bins of a scan that are estimated together with the controls, in two more passes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...data.arrays import Ints, edges_below, take
from ...data.refusals import attempt
from ...data.scanning.keys import Groups
from ...data.scanning.scan import Summaries
from ...data.table import Table
from ...models import bin_means
from ...models.covariances.clustered import Clustered
from ...models.scanning.moments import Moments, Rows
from ...models.scanning.regression import Regression, Setting, add_errors
from ..layer_rows import LayerRows
from .digest import Digested
from .locator import Locator, on_table
from .pools import Pools


class Bins(Pools):
    def drawn(self, summaries: Summaries, digested: Digested) -> LayerRows:
        rows = digested.outline(self.rows)
        pieces = self.each_piece(rows)
        plain = {key: self.pairs(p, edges, summaries[key]) for key, p, edges in pieces}
        present, settings = {}, {}
        for key, piece, edges in pieces:
            fit: Any = piece.partial.fit
            pools = np.unique(summaries[key].keys % (len(edges.x) + 1))
            if (controls := piece.partial.controls) is not None and bin_means.are_joint(
                len(pools), len(controls), fit.problem.effects, plain[key].counts.sum()
            ):
                present[key], settings[key] = pools, _setting(fit)
        if not present:
            return replace(rows, portions=list(plain.values()))
        systems, scan = _Systems(self, digested.locate, present), digested.scan
        scan.width += max(map(len, present.values()))
        moments = scan.fold(systems.moments)
        solved = {
            k: attempt(Regression, moments.pop(k), s) for k, s in settings.items()
        }
        regressions = add_errors(scan, systems.of, solved)
        for key, piece, edges in pieces:
            if isinstance(regression := regressions.get(key), Regression):
                counts = np.bincount(plain[key].bins, plain[key].counts)
                means = attempt(_bin_means, regression, counts)
                plain[key] = self.pairs(piece, edges, summaries[key], bin_means=means)
        return replace(rows, portions=list(plain.values()))


def _factors(fit: Any) -> tuple[list[Ints], list[Ints]]:
    """
    The absorbed factors and the clusters, in each of the model's cells.
    """
    effects, vcov = fit.problem.effects, fit.vcov
    return effects.factors if effects else [], vcov.clusters if isinstance(
        vcov, Clustered
    ) else []


def _setting(fit: Any) -> Setting:
    absorbed, clusters = map(len, _factors(fit))
    names = {name: number for number, name in enumerate(fit.effect_names)}
    return Setting(True, fit.vcov, names, range(absorbed, absorbed + clusters))


def _bin_means(regression: Regression, counts: Any) -> bin_means.BinMeans:
    solution, vcov = regression.solution, regression.vcov
    contrasts, heights = bin_means.joint_heights(solution, len(counts))
    covariance = regression.covariance or vcov.estimate(solution)
    return bin_means.with_errors(heights, contrasts, covariance, counts, vcov)


class _Systems(NamedTuple):
    bins: Bins
    locate: Locator
    #: For each piece, the bins that have rows
    present: dict[Any, Ints]

    def of(self, table: Table) -> dict[Any, Rows]:
        systems = {}
        batch = on_table(self.bins.rows, table, self.locate(table))
        for key, piece, edges in self.bins.each_piece(batch):
            if (present := self.present.get(key)) is None:
                continue
            fit: Any = piece.partial.fit
            codes = np.searchsorted(present, edges_below(edges.x, piece.x))
            controls = fit.design.matrix(piece.partial.controls, piece.index)
            system = bin_means.joint_system(
                codes, len(present), controls, piece.along("y")
            )
            cells, (absorbed, clusters) = take(fit.cells, piece.index), _factors(fit)
            groups = Groups(
                [pd.Series(f[cells]) for f in absorbed + clusters], len(piece)
            )
            copies = take(fit.outcome.copies, piece.index)
            systems[key] = Rows(system, piece.weight, copies, groups)
        return systems

    def moments(self, table: Table) -> Summaries:
        return {key: Moments.of(rows) for key, rows in self.of(table).items()}
