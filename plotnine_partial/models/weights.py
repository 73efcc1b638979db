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
    counts = y * weight
    is_rate = (y % 1).any() and np.allclose(counts, counts.round(), 1e-3, 0.02)
    if not is_rate:
        raise PlotnineError(
            f"The weight `{name}` may be a count of rows or a survey weight, whose "
            "errors differ widely in this family. Say which, with "
            "weight_type='frequency' or 'sampling' ('precision' for trials)."
        )
