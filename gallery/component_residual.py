"""A component-plus-residual plot

The dashed smoother bends away from the model's line: fuel economy falls steeply
up to about 120 horsepower, and slowly after that.
"""

from plotnine import aes, ggplot, theme, theme_bw
from plotnine.data import mtcars

from plotnine_partial import geom_component_residual

names = {"hp": "Power (hp)", "mpg": "Fuel economy (mpg)"}

plot = (
    ggplot(mtcars, aes("hp", "mpg"))
    + geom_component_residual(controls="wt", center=True, dictionary=names)
    + theme_bw(base_size=8)
    + theme(figure_size=(3.5, 2.7))
)
