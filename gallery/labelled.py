"""Labels in a single column

The four cars that move this slope the most, by DFBETAS.
"""

from plotnine import aes, ggplot, theme, theme_bw
from plotnine.data import mtcars

from plotnine_partial import (
    geom_added_variable,
    geom_partial_label,
    geom_partial_summary,
)

names = {"wt": "Weight (1000 lb)", "mpg": "Fuel economy (mpg)"}

plot = (
    ggplot(mtcars, aes("wt", "mpg", label="name"))
    + geom_added_variable(controls="hp + cyl", dictionary=names)
    + geom_partial_label()
    + geom_partial_summary()
    + theme_bw(base_size=8)
    + theme(figure_size=(3.5, 2.7))
)
