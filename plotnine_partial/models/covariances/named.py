"""A model's own kind of error, with one of our rules for its bins and smoother."""

from __future__ import annotations

import numpy as np

from ...data.arrays import Ints
from .vcov import Covariance, Scores, Vcov


class Named(Vcov):
    def __init__(self, name: str, rule: Vcov) -> None:
        self.name, self._rule, self.pools_rows = name, rule, rule.pools_rows

    def subset(self, rows: Ints | None) -> Vcov:
        return Named(self.name, self._rule.subset(rows))

    def estimate(self, scores: Scores) -> Covariance:
        if self._rule.n_clusters == 1:
            return Covariance(np.full_like(scores.unit_covariance, np.nan), np.inf)
        return self._rule.estimate(scores)
