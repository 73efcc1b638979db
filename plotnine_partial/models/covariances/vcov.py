"""What a covariance estimator is given, and what it gives back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data.arrays import Floats, Ints, weighted
from ...data.design import Design


@dataclass(frozen=True)
class Covariance:
    matrix: Floats
    #: Infinite where intervals take the normal quantile
    df: float

    def quantile(self, level: float) -> float:
        """
        The multiple of a standard error that gives a two-sided interval.

        >>> round(Covariance(np.eye(1), np.inf).quantile(0.95), 2)
        1.96
        """
        from scipy import special

        upper = (1 + level) / 2
        if np.isinf(self.df):
            return float(special.ndtri(upper))
        return float(special.stdtrit(self.df, upper))

    def margins(self, level: float) -> Floats:
        return self.quantile(level) * np.sqrt(self.matrix.diagonal().clip(0))


class Scores(ABC):
    """
    Estimates that are linear in the rows: a regression's, a smoother's, or bins'.
    """

    residual: Floats
    weight: Floats | None
    #: Under frequency weights, the rows that each row stands for
    copies: Floats | None
    #: The residual variance, where the model fixes it
    dispersion: float | None

    @property
    @abstractmethod
    def rank(self) -> float:
        """The degrees of freedom that the estimates use."""

    @property
    @abstractmethod
    def leverage(self) -> Floats | None:
        """Each row's hat value, if it is within reach."""

    @property
    @abstractmethod
    def unit_covariance(self) -> Floats:
        """The covariance for independent residuals of variance 1."""

    @abstractmethod
    def sandwich(self, score: Floats, codes: Ints | None = None) -> Floats:
        """The covariance if the rows, or their sums by code, have these scores."""

    def rank_outside(self, clusters: Sequence[Ints]) -> float:
        return self.rank

    def to_table(self) -> Floats:
        """
        From the first estimates to those that a regression table reports.
        """
        return np.eye(len(self.unit_covariance))

    @property
    def n(self) -> int:
        return len(self.residual) if self.copies is None else round(self.copies.sum())

    @property
    def score(self) -> Floats:
        return weighted(self.residual, self.weight)

    @property
    def residual_squares(self) -> float:
        return float(self.score @ self.residual)

    def covariance(self, matrix: Floats, df: float) -> Covariance:
        return Covariance(matrix, np.inf if self.dispersion else df)


class Vcov(ABC):
    """
    A rule for the errors. It serves the model, its bins and its smoother alike.
    """

    #: What a table's note would call it
    name: str
    #: Whether one row, or one cluster, can tell its own variance
    pools_rows = False
    #: Whether it can give errors to bins and a smoother
    serves_points = True
    n_clusters: int | None = None

    def subset(self, rows: Ints | None) -> Vcov:
        return self

    @abstractmethod
    def estimate(self, scores: Scores) -> Covariance: ...

    def of_model(self, design: Design, solution: Scores) -> Covariance:
        return self.estimate(solution)
