"""What a model's weights stand for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from plotnine.exceptions import PlotnineError

from ..data.arrays import Bools, Floats
from .outcome import Outcome

WEIGHT_TYPES = ("precision", "frequency", "sampling")


def with_weights(
    outcome: Outcome,
    name: str,
    weight: Floats,
    kind: str | None,
    complete: Bools,
    is_classical: bool,
) -> Outcome:
    used = weight[complete]
    if (used < 0).any():
        raise PlotnineError(
            f"The weight `{name}` has negative values, such as {used.min():g}. "
            "Use weights of zero or more."
        )
    if kind == "frequency" and (used % 1).any():
        raise PlotnineError(
            f"Frequency weights count rows, but `{name}` holds "
            f"{used[used % 1 > 0][0]:g}. Use weight_type='sampling' or 'precision'."
        )
    has_scale = outcome.dispersion is not None and (used > 0).any()
    if kind is None and has_scale and is_classical and not np.isin(used, (0, 1)).all():
        _check_are_trials(outcome.y[complete], used, name)
    if kind == "sampling" and has_scale:
        weight = weight / used[used > 0].mean()  # their unit must not count as evidence
    return replace(
        outcome,
        weight=weight if outcome.weight is None else weight * outcome.weight,
        copies=weight if kind == "frequency" else None,
    )


def _check_are_trials(y: Floats, weight: Floats, name: str) -> None:
    if not ((y % 1).any() and _gives_counts(y, weight)):
        raise PlotnineError(
            f"The weight `{name}` may be a count of rows or a survey weight, whose "
            "errors differ widely in this family. Say which, with "
            "weight_type='frequency' or 'sampling' ('precision' for trials)."
        )


def _gives_counts(rate: Floats, weight: Floats) -> bool:
    """
    Whether the products are whole, but for the rounding of the rates. Rates so
    coarse that any weight would pass are no evidence.

    >>> _gives_counts(np.array([0.333, 0.143]), np.array([3.0, 7.0]))
    True
    >>> _gives_counts(np.array([0.333, 0.143]), np.array([3100.0, 7300.0]))
    False
    """
    counts = rate * weight
    miss = abs(counts - counts.round())
    places = next(
        (n for n in range(2, 7) if np.allclose(rate, rate.round(n), 2e-7, 0)), 0
    )
    slack = 2e-7 * abs(counts)  # single precision
    if (miss <= slack).all():
        return True
    slack += weight * (0.5 * 10.0**-places if places else 0)
    return bool((miss <= slack).all() and np.median(slack) < 0.25)
