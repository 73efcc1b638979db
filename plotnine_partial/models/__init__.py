"""Estimators, covariances and influence. Least squares is private to this folder."""
