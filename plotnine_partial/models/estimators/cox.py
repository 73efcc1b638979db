"""Cox's model, as the Poisson regression that has its score equations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...data.arrays import Bools, Floats, Ints
from ..fit import Fit
from ..outcome import Outcome
from .lacks import as_fitted


class Hazard(Outcome):
    """
    `y` is the time of the event, or of censoring.
    """

    @property
    def link(self) -> str:
        return "log hazard"

    @property
    def ratio(self) -> str:
        return "Hazard ratio"

    @property
    def is_count(self) -> bool:
        return True


class CoxFit(Fit):
    LACKS = as_fitted("a Cox model") | {
        "level": "a Cox model, which leaves the baseline hazard free. Give "
        "reference= a value of x to measure from."
    }


@dataclass(frozen=True)
class FollowUp:
    """
    A row is at risk after its entry, up to and including its time.
    """

    time: Floats
    event: Bools
    entry: Floats | None
    strata: Ints | None
    #: Whether ties follow Efron's rule, and not Breslow's
    is_efron: bool

    def expected_events(self, predictor: Floats, weight: Floats | None) -> Floats:
        """
        The event less this is the martingale residual.
        """
        size = len(predictor)
        weight = np.ones(size) if weight is None else weight
        strata = np.zeros(size, np.intp) if self.strata is None else self.strata
        entry = np.full(size, -np.inf) if self.entry is None else self.entry
        # One integer orders the moments by stratum and then by time.
        times, ranks = np.unique(np.append(entry, self.time), return_inverse=True)
        enters, leaves = ranks.reshape(2, size) + strata.astype(np.int64) * len(times)
        event = self.event & (enters < leaves)
        moments, moment = np.unique(leaves[event], return_inverse=True)
        count, stratum = len(moments), moments // len(times)
        # The last moment at which a row is at risk, and the last before it enters
        last, before = np.searchsorted(moments, [leaves, enters], side="right") - 1
        exposed = last > before
        is_late = exposed & (before >= 0) & (stratum[before] == strata)

        highest = pd.Series(predictor).groupby(strata).transform("max").to_numpy()
        hazard = np.exp(predictor - highest)
        risk = weight * hazard
        change = np.bincount(last[exposed], risk[exposed], count)
        change -= np.bincount(before[is_late], risk[is_late], count)
        at_risk = running_sums(change[::-1], stratum[::-1])[::-1]

        ties = np.bincount(moment)
        # The share of the tied rows that has left the risk set before each event
        gone = pd.Series(moment).groupby(moment).cumcount().to_numpy() / ties[moment]
        gone = gone * self.is_efron
        remaining = at_risk[moment] - gone * np.bincount(moment, risk[event])[moment]
        jumps = (np.bincount(moment, weight[event]) / ties)[moment] / remaining
        baseline = running_sums(np.bincount(moment, jumps), stratum)
        exposure = baseline[last] * exposed - baseline[before] * is_late
        exposure[event] -= np.bincount(moment, gone * jumps)[moment]
        return hazard * exposure


def running_sums(values: NDArray[Any], strata: Ints) -> Floats:
    """
    >>> running_sums(np.ones(3), np.array([0, 0, 1])).tolist()
    [1.0, 2.0, 1.0]
    """
    sums = pd.DataFrame(values).groupby(strata).cumsum()
    return sums.to_numpy().reshape(values.shape)
