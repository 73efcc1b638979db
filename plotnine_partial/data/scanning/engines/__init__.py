"""One file for each engine that can hold the data."""
