"""An added-variable plot

The slope is horsepower's coefficient once weight and cylinders are controlled
for. The band takes in the flat line, so it is not significant.
"""

from plotnine import aes, geom_rug, ggplot, theme, theme_bw
from plotnine.data import mtcars

from plotnine_partial import geom_added_variable, geom_partial_summary

names = {"hp": "Power (hp)", "mpg": "Fuel economy (mpg)"}

plot = (
    ggplot(mtcars, aes("hp", "mpg"))
    + geom_added_variable(controls="wt + cyl", dictionary=names)
    + geom_rug(size=0.25, length=0.02)
    + geom_partial_summary()
    + theme_bw(base_size=8)
    + theme(figure_size=(3.5, 2.7))
)
