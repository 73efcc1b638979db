"""The kinds of plot, as functions of a fit; slices, bins and the smoother."""
