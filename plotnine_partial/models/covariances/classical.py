"""Independent errors with one variance."""

from __future__ import annotations

from .vcov import Covariance, Scores, Vcov


class Classical(Vcov):
    name = "classical"
    pools_rows = True

    def estimate(self, scores: Scores) -> Covariance:
        df = scores.n - scores.rank
        variance = scores.dispersion or scores.residual_squares / df
        return scores.covariance(scores.unit_covariance * variance, df)
