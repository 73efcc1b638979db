"""Opaque colours that look like an artist's translucent ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from .bands import Band
from .canvas import Array
from .casing import Casing
from .cloud import Rug
from .styles import over


def is_translucent(colours: Any) -> bool:
    return bool((to_rgba_array(colours)[:, 3] % 1).any())


def opaque_style(
    artist: Any, background: Array, bands: Sequence[Band] = ()
) -> dict[str, Any]:
    """
    The properties to set, of which there are none if it is opaque already.
    """
    style: dict[str, Any] = {}
    if isinstance(artist, Line2D):
        names = ["color", "markerfacecolor", "markeredgecolor"]
        for effect in artist.get_path_effects():
            if isinstance(effect, Casing):
                style["path_effects"] = [Casing(effect.line_width, alpha=1)]
    else:
        names = ["color"] if hasattr(artist, "get_text") else ["facecolor", "edgecolor"]
    is_many = isinstance(artist, Collection)
    for name in names:
        given = getattr(artist, f"get_{name}")()
        is_applied = name in ("facecolor", "edgecolor")
        colours = to_rgba_array(given, None if is_applied else artist.get_alpha())
        if not is_translucent(colours):
            continue
        if isinstance(artist, PathCollection):
            shades = _marker_shades(artist, colours, background, bands)
        else:
            shades = over(colours, background)
        is_inked = np.broadcast_to(colours[:, 3] > 0, len(shades))
        flat = np.c_[shades.clip(0, 1), is_inked]
        style = {"alpha": None, **style, name: flat if is_many else tuple(flat[0])}
    return style


def _marker_shades(
    markers: Any, colours: Array, background: Array, bands: Sequence[Band]
) -> Array:
    """
    Each takes the shade at its centre, so that crowds stay darker and bands show.
    """
    from scipy.spatial import KDTree

    centres = markers.get_offset_transform().transform(markers.get_offsets())
    centres = np.nan_to_num(np.ma.getdata(centres), nan=-1, posinf=-1, neginf=-1)
    widths = np.resize(markers.get_linewidth(), len(centres))
    if not isinstance(markers, Rug):
        widths = widths + np.resize(np.sqrt(markers.get_sizes()), len(centres))
    depth = KDTree(centres).query_ball_point(centres, widths / 2, return_length=True)
    colours = np.resize(colours, (len(centres), 4))
    colours[:, 3] = 1 - (1 - colours[:, 3]) ** depth
    places = markers.axes.transData.inverted().transform(centres)
    coats = [(markers.get_zorder(), colours)] + [
        (band.get_zorder(), np.outer(band.covers(places), band.fill)) for band in bands
    ]
    for _, coat in sorted(coats, key=lambda pair: pair[0]):
        background = over(coat, background)
    return background
