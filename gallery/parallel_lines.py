"""Parallel lines with partial residuals

Body mass by flipper length in 333 penguins, for each sex, with species held at its
average.
"""

from plotnine import aes, ggplot, labs, theme, theme_bw
from plotnine.data import penguins

from plotnine_partial import geom_adjusted_response

model = "body_mass_g ~ flipper_length_mm + sex + species"

plot = (
    ggplot(penguins.dropna(), aes(x="flipper_length_mm"))
    + geom_adjusted_response(
        model=model, at={"sex": ["female", "male"]}, dictionary={"sex": "Sex"}
    )
    + labs(x="Flipper length (mm)", y="Body mass (g)")
    + theme_bw(base_size=8)
    + theme(figure_size=(3.5, 2.9), legend_position="top")
)
