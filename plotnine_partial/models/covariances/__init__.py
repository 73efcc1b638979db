"""The ways to estimate a covariance, one to a file."""
