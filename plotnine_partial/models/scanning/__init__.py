"""Least squares from summaries that merge across batches of rows."""
