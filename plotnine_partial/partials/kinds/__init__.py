"""The kinds of plot, one to a file."""
