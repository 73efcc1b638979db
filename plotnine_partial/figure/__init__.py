"""The plan of a figure: panels, axes, titles, choice of labels, summary text."""
