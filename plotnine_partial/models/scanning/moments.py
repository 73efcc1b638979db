"""All that least squares needs of some rows, in a form that merges."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...data.arrays import Floats, Ints, first_rows, weighted
from ...data.refusals import check_cell_count
from ...data.scanning.keys import Groups, Keys
from ...data.scanning.tally import coded
from ..least_squares import triangle_of


class Rows(NamedTuple):
    """
    One regression's rows in one batch.
    """

    #: The design and, last, the response
    system: Floats
    weight: Floats | None
    copies: Floats | None
    #: By the absorbed factors, and then the clusters
    cells: Groups


class Moments(NamedTuple):
    """
    A cell's rows share their effects and clusters. So the cells' means, and the R of
    the rows' departures from them, have the rows' own cross-products.
    """

    keys: Keys
    #: For each factor, its key in each cell
    parts: list[Keys]
    #: Each cell's weight, rows, and copies of rows
    totals: Floats
    means: Floats
    triangle: Floats

    @classmethod
    def of(cls, rows: Rows) -> Moments:
        """
        Overwrites the rows' system.
        """
        cells, weight = rows.cells, rows.weight
        count = np.bincount(cells.codes)
        amounts = weight, None, rows.copies
        totals = np.array(
            [count if a is None else np.bincount(cells.codes, a) for a in amounts],
            float,
        )
        means = _centre(rows.system, weight, cells.codes, totals[0])
        triangle = triangle_of(rows.system, weight)
        return cls(cells.keys, cells.parts, totals, means, triangle)

    @classmethod
    def merged(cls, batches: Sequence[Moments]) -> Moments:
        """
        The batches' means are rows like any others.
        """
        codes, keys = coded(np.concatenate([each.keys for each in batches]))
        means = np.asfortranarray(np.vstack([each.means for each in batches]))
        check_cell_count(len(keys), means.shape[1])
        own = np.hstack([each.totals for each in batches])
        totals = np.array([np.bincount(codes, amount) for amount in own], float)
        joint = _centre(means, own[0], codes, totals[0])
        triangles = [triangle_of(means, own[0]), *(each.triangle for each in batches)]
        firsts = first_rows(codes, len(keys))
        parts = zip(*(each.parts for each in batches), strict=True)
        return cls(
            keys,
            [np.concatenate(part)[firsts] for part in parts],
            totals,
            joint,
            triangle_of(np.vstack(triangles), None),
        )


def _centre(
    system: Floats, weight: Floats | None, codes: Ints, totals: Floats
) -> Floats:
    """
    Take each cell's means out of its rows, and return them.
    """
    means = np.empty((len(totals), system.shape[1]), order="F")
    for column, mean in zip(system.T, means.T, strict=True):
        origin = column[0]  # a large level would cost the sums their last digits
        column -= origin
        mean[:] = np.bincount(codes, weighted(column, weight)) / totals
        column -= mean.take(codes)
        mean += origin
    return means
