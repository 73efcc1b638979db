"""What a plot needs of a model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Bools, Ints
from ..data.design import Design
from ..data.variables import Variables
from .fit import Fit, Instruments
from .outcome import Outcome


@dataclass(frozen=True)
class Sample:
    """
    The rows of the plot's data that a model can use.
    """

    complete: Bools
    #: Complete, and of positive weight
    usable: Bools

    def among(self, candidates: Ints | None) -> Ints:
        """
        The usable ones of these rows, or of all.
        """
        if candidates is None:
            every = np.arange(len(self.usable))
            return every if self.usable.all() else np.flatnonzero(self.usable)
        return candidates[self.usable[candidates]]

    def __and__(self, other: Sample) -> Sample:
        return Sample(self.complete & other.complete, self.usable & other.usable)


class Model(ABC):
    """
    An estimator bound to the plot's data.
    """

    #: In each of the data's rows
    outcome: Outcome
    sample: Sample
    #: The data's columns that decide where a row is drawn
    sources: set[str]
    #: How the rows that are not complete came to be left out
    INCOMPLETE = "with missing or infinite values"
    #: And those that are complete but not usable
    unusable = "with zero weight"

    @abstractmethod
    def design(self) -> Design:
        """The design on all usable rows."""

    @abstractmethod
    def fit(self, rows: Ints, candidates: Ints | None) -> Fit:
        """Fit to `rows`, which are what is left of `candidates` (none for all)."""

    def instruments(self) -> Instruments | None:
        """On all usable rows, if it has any."""
        return None

    def restrict(self, sample: Sample, seen: Bools | None = None) -> None:
        """Keep to these rows, and to the levels of those that are `seen`."""
        self.sample = sample

    def uninformative(self, rows: Ints) -> tuple[str, Bools] | None:
        """Which of these rows say nothing of the slopes, if any, and why."""
        return None

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.design())
