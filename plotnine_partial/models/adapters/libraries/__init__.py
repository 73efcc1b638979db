"""One file for each library, or for each of its estimators."""
