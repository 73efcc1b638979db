"""Partial regression plots as plotnine layers: the figure is the regression table."""

from .facets.facet_controls import facet_controls
from .facets.facet_outcome import facet_outcome
from .facets.facet_stage import facet_stage
from .facets.facet_term import facet_term
from .geoms.geom_added_variable import geom_added_variable
from .geoms.geom_adjusted_response import geom_adjusted_response
from .geoms.geom_component_residual import geom_component_residual
from .geoms.geom_model_residual import geom_model_residual
from .geoms.geom_partial_bins import geom_partial_bins
from .geoms.geom_partial_fit import geom_partial_fit
from .geoms.geom_partial_label import geom_partial_label
from .geoms.geom_partial_point import geom_partial_point
from .geoms.geom_partial_rug import geom_partial_rug
from .geoms.geom_partial_smooth import geom_partial_smooth
from .geoms.geom_partial_summary import geom_partial_summary
from .scan import partial_scan
from .stats.stat_added_variable import stat_added_variable
from .stats.stat_component_residual import stat_component_residual
from .stats.stat_model_residual import stat_model_residual
from .tables import partial_data, partial_summary

__all__ = [
    "facet_controls",
    "facet_outcome",
    "facet_stage",
    "facet_term",
    "geom_added_variable",
    "geom_adjusted_response",
    "geom_component_residual",
    "geom_model_residual",
    "geom_partial_bins",
    "geom_partial_fit",
    "geom_partial_label",
    "geom_partial_point",
    "geom_partial_rug",
    "geom_partial_smooth",
    "geom_partial_summary",
    "partial_data",
    "partial_scan",
    "partial_summary",
    "stat_added_variable",
    "stat_component_residual",
    "stat_model_residual",
]
