"""Independent errors, each with a variance of its own."""

from __future__ import annotations

import numpy as np
from plotnine.exceptions import PlotnineError

from ...data.arrays import weighted
from ..effects import MAX_EXACT_LEVELS
from .vcov import Covariance, Scores, Vcov

KINDS = ("HC0", "HC1", "HC2", "HC3")


class Robust(Vcov):
    def __init__(self, kind: str) -> None:
        self.name = kind

    def estimate(self, scores: Scores) -> Covariance:
        df, score = scores.n - scores.rank, scores.score
        if scores.copies is not None:
            score = score / np.sqrt(scores.copies)
        if self.name in ("HC0", "HC1"):
            scale = scores.n / df if self.name == "HC1" else 1
            return scores.covariance(scores.sandwich(score) * scale, df)
        if (hat := scores.leverage) is None:
            raise PlotnineError(
                f"{self.name} needs exact leverage, which is out of reach when the "
                f"absorbed factors beside the largest have over "
                f"{MAX_EXACT_LEVELS:,} levels. Use vcov='HC1' or cluster=."
            )
        exact = hat == 1
        power = 0.5 if self.name == "HC2" else 1
        matrix = scores.sandwich(score / np.where(exact, np.inf, 1 - hat) ** power)
        if exact.any():
            # A row of leverage 1 says nothing of its own variance, which
            # matters only to the estimates that rest on it.
            reach = scores.sandwich(np.sqrt(weighted(exact * 1.0, scores.weight)))
            undefined = reach.diagonal() > 1e-10 * scores.unit_covariance.diagonal()
            matrix[undefined, undefined] = np.nan
        return scores.covariance(matrix, df)
