"""Find where a term made from x jumps."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ..data.arrays import Floats

_MOST_LEVELS = 200
_SAMPLE = 2_000


def steps(x: Floats, columns: Floats, is_categorical: bool) -> Floats | None:
    """
    The edges between the runs of x on which these columns are constant. A term
    that changes at most values of x has no edges, and a smooth one gives `None`.

    >>> x = np.arange(6.0)
    >>> steps(x, (x > 2)[:, None] * 1.0, False).tolist(), steps(x, x[:, None], False)
    ([2.5], None)
    """
    if not is_categorical:
        few = slice(None, None, max(len(x) // _SAMPLE, 1))
        n_levels = max(len(pd.unique(column)) for column in columns[few].T)
        if n_levels >= min(len(pd.unique(x[few])), _MOST_LEVELS):
            return None
    seen, first = np.unique(x, return_index=True)
    changes = np.flatnonzero(np.diff(columns[first], axis=0).any(axis=1))
    lone = (np.diff(changes, prepend=-1, append=len(seen) - 1) == 1).sum()
    if lone > (len(seen) / 2 if is_categorical else 1):
        is_periodic = is_categorical or len(changes) > 2 * n_levels
        return np.empty(0) if is_periodic else None
    return (seen[changes] + seen[changes + 1]) / 2
