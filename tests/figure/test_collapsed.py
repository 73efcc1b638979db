import numpy as np
import pandas as pd
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import (
    assert_close,
    assert_shows,
    clouds,
    figure,
    panel,
    points,
    residuals,
    whole,
)
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp


def test_points_labels_and_stock_layers_are_the_groups_means(cars):
    plot = whole(
        cars, mapping={"weight": "gear", "size": "qsec"}, collapse="carb", stroke=0
    )
    ax = panel(
        plot + p9.geom_point() + pp.geom_partial_label(n=6) + p9.scale_size_identity()
    )
    rows = pd.DataFrame(residuals(cars, weights=cars.gear)).assign(qsec=cars.qsec)
    totals = cars.gear.groupby(cars.carb).sum()
    means = rows.mul(cars.gear, axis=0).groupby(cars.carb).sum().div(totals, axis=0)
    assert_close(points(ax), means[[0, 1]])
    assert_close(points(ax, 1), means[[0, 1]])
    assert_close(np.sqrt(clouds(ax)[0].get_sizes() / np.pi), means.qsec)
    assert [text.get_text() for text in ax.texts] == ["1", "2", "3", "4", "6", "8"]
    assert_shows(
        ax, smf.wls("mpg ~ hp + wt + cyl", cars, weights=cars.gear).fit(), "hp"
    )
    table = pp.partial_data(plot)
    assert table["count"].tolist() == cars.groupby("carb").size().tolist()
    assert table.carb.tolist() == [1, 2, 3, 4, 6, 8]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"mapping": {"color": "factor(am)"}, "collapse": "cyl"}, "varies within"),
        ({"collapse": "Cyl"}, "Did you mean"),
    ],
)
def test_refusals(cars, params, message):
    with pytest.raises(PlotnineError, match=message):
        figure(whole(cars, **params))
