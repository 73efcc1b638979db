"""The estimators that we fit ourselves, one to a file."""
