"""The geoms."""
