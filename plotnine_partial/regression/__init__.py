"""Models, fits and partial coordinates. Nothing here draws."""
