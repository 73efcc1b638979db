"""The stats that put a plot into partial coordinates."""
