"""Fast points and label placement, with matplotlib and numpy alone."""
