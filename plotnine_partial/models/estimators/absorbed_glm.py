"""Generalized linear models with fixed effects."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...data.arrays import Bools, Floats, Ints
from ..effects import TOLERANCE, Effects
from ..outcome import Outcome

#: Its squares, as a share of the residuals'
_SMALL_STEP = 0.05


class AbsorbedSteps:
    """
    IRLS steps within the effects. Each absorption starts from the last, and is
    only as exact as the step needs.
    """

    def __init__(self, columns: Floats, effects: Effects) -> None:
        self._system = np.empty((len(columns), columns.shape[1] + 1), order="F")
        self._system[:, :-1] = columns
        self._effects, self._tolerance = effects, 1e-2
        self._share = np.inf

    def __call__(self, residual: Floats, weight: Floats) -> Floats:
        system = self._system
        system[:, -1] = residual
        # After a small step the weights are much the same, and so are the columns.
        stale = system if self._share > _SMALL_STEP else system[:, -1:]
        self._effects.reweighted(weight).absorb(stale, self._tolerance)
        columns, left = system[:, :-1], system[:, -1]
        scaled = columns.T * weight
        coef = np.linalg.lstsq(scaled @ columns, scaled @ left, rcond=1e-15)[0]
        step = residual - left + columns @ coef
        share = ((weight * step) @ step) / max((weight * residual) @ residual, 1e-300)
        self._share = share
        self._tolerance = float(np.clip(0.01 * share, TOLERANCE, self._tolerance))
        return step


def perfectly_predicted(outcome: Outcome, factors: Sequence[Ints]) -> Bools:
    """
    The rows of groups whose effect has no finite estimate.

    >>> from statsmodels.genmod.families import Poisson
    >>> counts = Outcome("y", np.array([0.0, 0, 0, 2]), family=Poisson())
    >>> perfectly_predicted(counts, [np.array([0, 0, 1, 1])]).tolist()
    [True, True, False, False]
    """
    lost = np.zeros(len(outcome.y), bool)
    for edge in (0, 1) if outcome.is_binomial else (0,) if outcome.is_count else ():
        if (inside := outcome.y != edge).any():  # or the response is constant
            for codes in factors:
                lost |= (np.bincount(codes, inside) == 0)[codes]
    return lost
