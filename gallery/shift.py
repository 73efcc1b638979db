"""Why the slope moved

Controls move the coupons' slope from below zero to above it. Local income accounts
for nearly all of that. The data are simulated.
"""

from pathlib import Path

import pandas as pd
from plotnine import aes, coord_flip, geom_col, ggplot, labs, theme, theme_bw

from plotnine_partial import facet_controls, geom_added_variable, partial_data

stores = pd.read_csv(Path(__file__).parent / "data" / "stores.csv")
slopes = (
    ggplot(stores, aes("coupons", "sales"))
    + geom_added_variable()
    + facet_controls({"Raw": "", "Adjusted": "income + day"})
)
shift = partial_data(slopes, "shift").replace({"income": "Income", "day": "Weekday"})

plot = (
    ggplot(shift, aes("reorder(control, shift)", "shift"))
    + geom_col(fill="#0072B2", width=0.6)
    + coord_flip()
    + labs(x="Added control", y="Change in the slope of sales on coupons")
    + theme_bw(base_size=8)
    + theme(figure_size=(3.5, 1.4))
)
