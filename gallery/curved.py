"""A missing square, and the cure

On the left the smoother leaves the straight line. With the square in the model,
the two agree. The data are simulated.
"""

from pathlib import Path

import pandas as pd
from plotnine import aes, ggplot, theme, theme_bw

from plotnine_partial import facet_controls, geom_component_residual

curved = pd.read_csv(Path(__file__).parent / "data" / "curved.csv")
models = {"Linear": "x2 + x3", "With its square": "I(x1**2) + x2 + x3"}
names = {"x1": "Predictor", "y": "response"}

plot = (
    ggplot(curved, aes("x1", "y"))
    + geom_component_residual(center=True, smooth={"span": 0.4}, dictionary=names)
    + facet_controls(models, scales="fixed")
    + theme_bw(base_size=8)
    + theme(figure_size=(7.2, 2.9))
)
