"""Whether a plot shows its rows, and which layer draws them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from plotnine import geom_blank, geom_point, geom_rug, stat_identity

from ..figure.layer_rows import Display
from ..figure.portion import Portion
from .following import merged_mapping
from .roles import model_geom

#: Beyond this, single working residuals would stretch the axis and hide the fit
MOST_DISCRETE_ROWS = 200


def display_of(
    lead: Any,
    followers: Mapping[Any, bool],
    portions: Sequence[Portion],
    plot_mapping: Any,
) -> Display:
    """
    `followers` has the layers that follow, and whether each has all of the rows.
    """
    geom = lead.geom
    others = [
        layer for layer, is_whole in followers.items() if is_whole and layer is not lead
    ]
    has_points = any(
        isinstance(layer.geom, geom_point) and isinstance(layer.stat, stat_identity)
        for layer in others
    )
    asked = geom.params.get("points", True) if isinstance(geom, model_geom) else True
    if asked is not None:
        shown = asked is not False and not isinstance(geom, geom_blank | geom_rug)
        return Display(rows=has_points or shown, own_rows=asked is not False)
    looks = geom.DEFAULT_AES.keys()
    if geom.aes_params or looks & geom.mapping.keys() or lead.stat.params["sample"]:
        return Display(rows=True, own_rows=True)
    if has_points:
        return Display(rows=True, own_rows=False)
    is_mapped = looks & merged_mapping(lead, plot_mapping).keys()
    if is_mapped or lead.stat.kind.collapse or not any(map(_is_noisy, portions)):
        return Display(rows=True, own_rows=True)
    has_bins = any("bins" in layer.geom.params and _is_asked(layer) for layer in others)
    return Display(rows=False, own_rows=False, bins=not has_bins)


def _is_asked(layer: Any) -> bool:
    return isinstance(layer.geom, model_geom) and not layer.geom.is_default


def _is_noisy(portion: Portion) -> bool:
    fit = portion.partial.fit
    is_discrete = fit.outcome.is_binomial or fit.outcome.is_count
    return (
        is_discrete and len(fit.rows) > MOST_DISCRETE_ROWS and "bins" not in fit.LACKS
    )
