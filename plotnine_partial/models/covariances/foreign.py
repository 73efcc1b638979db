"""A covariance that another library computed by a rule that we do not have."""

from __future__ import annotations

from plotnine.exceptions import PlotnineError

from .vcov import Covariance, Scores, Vcov


class Foreign(Vcov):
    serves_points = False

    def __init__(self, name: str) -> None:
        self.name = name

    def estimate(self, scores: Scores) -> Covariance:
        raise PlotnineError(
            f"Intervals cannot be computed here under the model's {self.name} "
            "covariance, which covers its coefficients alone. Use se=False."
        )
