"""Symmetric roots, which keep each whitened row closest to the row that it was."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...data.arrays import Floats, Ints, weighted

#: A linear map of a matrix's rows
Operator = Callable[[Floats], Floats]
#: Up to this many rows, an eigendecomposition is the quicker way to a root
DENSE_ROWS = 600
_MAX_STEPS = 60
_TOLERANCE = 1e-8


def root(matrix: Floats) -> Floats:
    """
    >>> root(np.diag([4.0, 9.0])).tolist()
    [[2.0, 0.0], [0.0, 3.0]]
    """
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.sqrt(values.clip(0))) @ vectors.T


def less_group_means(
    columns: Floats, groups: Ints, share: Floats, weight: Floats | None = None
) -> Floats:
    """
    Whitening where a group's rows are equally correlated. `share` is by group.
    """
    sums = [np.bincount(groups, weighted(column, weight)) for column in columns.T]
    return columns - (np.array(sums) * share / np.bincount(groups, weight)).T[groups]


def low_rank_whitener(loadings: Any) -> Operator:
    """
    The inverse root of I + U U', from U'U alone. U may be sparse.
    """
    gram = loadings.T @ loadings
    values, vectors = np.linalg.eigh(
        gram if isinstance(gram, np.ndarray) else gram.toarray()
    )
    spread = np.sqrt(1 + values.clip(0))
    core = (vectors / (spread * (1 + spread))) @ vectors.T
    return lambda columns: columns - loadings @ (core @ (loadings.T @ columns))


def times_root(precision: Operator, columns: Floats) -> Floats:
    """
    The root of a matrix times these columns, by block Lanczos if it is large.
    The result's cross-products, and so all slopes, are exact at every step.
    """
    size, width = columns.shape
    if size <= max(DENSE_ROWS, 10 * width):
        return root(precision(np.eye(size))) @ columns
    units = np.linalg.norm(columns, axis=0)
    units[units == 0] = 1
    start = columns / units
    basis, reduced = np.empty((size, 0)), np.empty((0, 0))
    block, last = _new_directions(start, basis), np.zeros_like(start)
    for step in range(1, _MAX_STEPS + 1):
        basis, image = np.hstack([basis, block]), precision(block)
        # eigh reads only the lower triangle.
        reduced = np.vstack(
            [np.pad(reduced, ((0, 0), (0, block.shape[1]))), image.T @ basis]
        )
        block = _new_directions(image, basis)
        if step % 10 == 0 or not block.size:
            whitened = basis @ (root(reduced) @ (basis.T @ start))
            change = np.linalg.norm(whitened - last) / np.linalg.norm(whitened)
            if change < _TOLERANCE or not block.size:
                break
            last = whitened
    return whitened * units


def _new_directions(block: Floats, basis: Floats) -> Floats:
    for floor in (1e-12 * np.linalg.norm(block), 0.5):  # twice, against rounding
        block = block - basis @ (basis.T @ block)
        vectors, sizes, _ = np.linalg.svd(block, full_matrices=False)
        block = vectors[:, sizes > floor]
    return block
