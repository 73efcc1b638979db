"""Facets by group

Each species of penguin has a regression of its own. Colour does not split it.
"""

from plotnine import aes, facet_wrap, ggplot, theme, theme_bw
from plotnine.data import penguins

from plotnine_partial import geom_added_variable, geom_partial_summary

names = {
    "flipper_length_mm": "Flipper length (mm)",
    "body_mass_g": "Body mass (g)",
    "sex": "Sex",
}

plot = (
    ggplot(penguins.dropna(), aes("flipper_length_mm", "body_mass_g", color="sex"))
    + geom_added_variable(controls="sex + bill_length_mm", dictionary=names)
    + geom_partial_summary(format="b = {estimate} {interval}\nn = {n}")
    + facet_wrap("species")
    + theme_bw(base_size=8)
    + theme(figure_size=(7.2, 2.6))
)
