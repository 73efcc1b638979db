"""A confounder flips the sign

Stores that hand out more coupons sell less, because they stand in poorer areas.
Among stores with the same local income, coupons go with higher sales. The data
are simulated.
"""

from pathlib import Path

import pandas as pd
from plotnine import aes, ggplot, theme, theme_bw

from plotnine_partial import facet_controls, geom_added_variable, geom_partial_summary

stores = pd.read_csv(Path(__file__).parent / "data" / "stores.csv")
names = {"coupons": "Coupons handed out", "sales": "Daily sales"}

plot = (
    ggplot(stores, aes("coupons", "sales"))
    + geom_added_variable(add_means=True, dictionary=names)
    + geom_partial_summary(format="b = {estimate} (SE {std_error})")
    + facet_controls({"Raw": "", "Controlling for income": "income"}, scales="fixed")
    + theme_bw(base_size=8)
    + theme(figure_size=(7.2, 2.9))
)
