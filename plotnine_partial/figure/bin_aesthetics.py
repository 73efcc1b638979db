"""Aesthetics that differ from one bin to the next."""

from __future__ import annotations

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..data import values
from ..data.arrays import Ints, weighted
from .aesthetics import evaluate_on, mentions
from .layer_rows import LayerRows
from .pieces import Parts

_OF_BINS = ("count", "ymin", "ymax")


def per_bin_aesthetics(rows: LayerRows) -> set[str]:
    """
    Those that the bins' own layer maps to numbers.
    """
    own = set(rows.own) & {"size", "alpha", "color"}
    of_bins = {ae for ae in own if is_of_bins(rows, ae)}
    columns = rows.aesthetics(rows.portions[:1], own - of_bins)
    return of_bins | {
        ae for ae, column in columns.items() if column.dtype.kind in "iuf"
    }


def with_bin_aesthetics(
    rows: LayerRows, aesthetics: set[str], parts: Parts, members: list[Ints]
) -> Parts:
    """
    A bin has its own `count`, and the weighted mean of any of the rows' numbers.
    """
    for (piece, bins), codes in zip(parts, members, strict=True):
        for ae in aesthetics:
            if is_of_bins(rows, ae):
                environment = rows.plan.request.environment
                column = evaluate_on(
                    {ae: rows.late[ae]}, pd.DataFrame(bins), environment
                )
                bins[ae] = column[ae].to_numpy()
                continue
            column = rows.aesthetics([piece.portion], [ae])
            numbers, weight = values.as_floats(column[ae]), piece.portion.weight
            if np.isnan(numbers).any():
                raise PlotnineError(
                    f"The bins' {ae} has missing values. Fill or drop them."
                )
            bins[ae] = np.bincount(codes, weighted(numbers, weight)) / np.bincount(
                codes, weight
            )
    return parts


def is_of_bins(rows: LayerRows, ae: str) -> bool:
    return any(mentions(rows.late.get(ae), name) for name in _OF_BINS)
