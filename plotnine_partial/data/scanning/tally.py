"""Sums by key, which merge across batches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, first_rows


class Tally(NamedTuple):
    """
    >>> first = Tally.of(np.array([5, 9, 5]), [None])
    >>> Tally.merged([first, Tally.of(np.array([9]), [None])]).sums.tolist()
    [[2.0, 2.0]]
    """

    keys: Any
    #: A row for each amount, and a column for each key
    sums: Floats
    #: For each key, one of the rows that had it
    examples: pd.DataFrame | None = None

    @classmethod
    def of(
        cls,
        keys: Any,
        amounts: Sequence[Floats | None],
        examples: pd.DataFrame | None = None,
    ) -> Tally:
        """
        An amount of `None` counts the rows.
        """
        codes, distinct = coded(keys)
        sums = np.array([np.bincount(codes, amount) for amount in amounts], float)
        if examples is not None:
            examples = examples.iloc[first_rows(codes, len(distinct))]
        return cls(distinct, sums, examples)

    @classmethod
    def merged(cls, parts: Sequence[Tally]) -> Tally:
        examples = [part.examples for part in parts if part.examples is not None]
        return cls.of(
            np.concatenate([part.keys for part in parts]),
            list(np.hstack([part.sums for part in parts])),
            pd.concat(examples, ignore_index=True) if examples else None,
        )


def coded(keys: Any) -> tuple[Ints, Any]:
    """
    Codes from 0 up, and the key of each.
    """
    low = keys.min()
    if (span := int(keys.max()) - int(low)) > 8 * len(keys):
        return pd.factorize(keys)
    near = (keys - low).astype(np.intp, copy=False)
    is_present = np.zeros(span + 1, bool)
    is_present[near] = True
    present = np.flatnonzero(is_present)
    if len(present) > span:
        return near, present.astype(keys.dtype) + low
    codes = np.empty(span + 1, np.int32)
    codes[present] = np.arange(len(present))
    return codes.take(near).astype(np.intp), present.astype(keys.dtype) + low
