"""What plotnine draws from a panel's edges, in data coordinates: rules and rugs."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from .bands import Band
from .canvas import Array

#: As a share of the panel
_LONGEST_TICK = 0.12


def rug_ticks(shares: Array) -> Array:
    """
    For segments in axes coordinates, which are ticks at each side: l, b, r, t.
    """
    runs = np.ptp(shares, axis=1)
    is_tick = (runs > 0) & (runs < _LONGEST_TICK) & (runs[:, ::-1] < 1e-7)
    touches = [(abs(shares - edge) < 1e-7).any(axis=1) & is_tick for edge in (0, 1)]
    return np.concatenate(touches, axis=1).T


def spans_height(shares: Array) -> bool:
    """
    Whether a path in axes coordinates lies on the top and bottom edges alone.
    """
    on_bottom, on_top = (abs(shares[:, 1] - edge) < 1e-7 for edge in (0, 1))
    return bool(on_bottom.any() and on_top.any() and (on_bottom | on_top).all())


def set_vertical_view(ax: Axes, limits: tuple[float, float]) -> None:
    """
    Rules, shaded spans, rugs and notes that stood on an edge move with it.
    """
    to_shares: Any = ax.transLimits.frozen()
    ax.set_ylim(limits)

    def carry(vertices: Array) -> None:
        shares = to_shares.transform(vertices)[:, 1]
        vertices[:, 1] = limits[0] + shares * (limits[1] - limits[0])

    for artist in ax.collections:
        is_outline = isinstance(artist, LineCollection | PolyCollection)
        if not is_outline or isinstance(artist, Band):
            continue
        if artist.get_transform() is not ax.transData:
            continue
        paths: list[Array] = [np.asarray(p.vertices) for p in artist.get_paths()]
        if paths and all(len(path) == 2 for path in paths):
            shares = to_shares.transform(np.concatenate(paths)).reshape(-1, 2, 2)
            moves = rug_ticks(shares)[[1, 3]].any(axis=0)
            moves |= (abs(np.sort(shares[..., 1]) - (0, 1)) < 1e-7).all(axis=1)
        else:
            moves = np.array([spans_height(to_shares.transform(p)) for p in paths])
        for index in np.flatnonzero(moves):
            carry(paths[index])
    for text in ax.texts:
        place = np.array([text.get_unitless_position()])
        is_on_edge = np.isclose(to_shares.transform(place)[0, 1], (0, 1)).any()
        if text.get_transform() is ax.transData and is_on_edge:
            carry(place)
            text.set_y(place[0, 1])
