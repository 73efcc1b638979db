"""Facets whose panels come from the model."""
