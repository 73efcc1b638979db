"""Every row named

All 32 cars in four by three inches.
"""

from plotnine import aes, ggplot, theme, theme_bw
from plotnine.data import mtcars

from plotnine_partial import geom_added_variable, geom_partial_label

names = {"hp": "Power (hp)", "mpg": "Fuel economy (mpg)"}

plot = (
    ggplot(mtcars, aes("hp", "mpg", label="name"))
    + geom_added_variable(controls="wt + cyl", dictionary=names)
    + geom_partial_label(n=32)
    + theme_bw(base_size=8)
    + theme(figure_size=(4, 3))
)
