import numpy as np
import pytest
import statsmodels.formula.api as smf
from helpers import assert_close, assert_shows, band, figure, panel, whole
from plotnine import aes, facet_wrap, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp


@pytest.fixture
def fit(cars):
    model = smf.ols("mpg ~ hp + wt + C(cyl)", cars)
    return model.fit(cov_type="HAC", cov_kwds={"maxlags": 2}, use_t=True)


def test_every_band_takes_the_matrix_by_its_labels(cars, fit):
    params = {"controls": "wt + C(cyl)", "vcov": fit.cov_params().iloc[::-1]}
    assert_shows(panel(whole(cars, **params)), fit, "hp")
    plot = ggplot(cars, aes("hp", "mpg")) + pp.geom_adjusted_response(**params)
    x, low, high = band(panel(plot))
    rows = np.tile(fit.model.exog.mean(axis=0), (len(x), 1))
    rows[:, fit.model.exog_names.index("hp")] = x
    assert_close(np.column_stack([low, high]), fit.t_test(rows).conf_int())


@pytest.mark.parametrize(
    ("change", "extra", "message"),
    [
        (lambda v: v.drop(index="wt", columns="wt"), None, "no row for `wt`"),
        (lambda v: v.to_numpy(), None, "DataFrame"),
        (lambda v: -v, None, "no covariance"),
        (lambda v: v, facet_wrap("am"), "one fit"),
        (lambda v: v, pp.geom_partial_bins(), "se=False"),
    ],
)
def test_refusals(cars, fit, change, extra, message):
    with pytest.raises(PlotnineError, match=message):
        figure(
            whole(cars, controls="wt + C(cyl)", vcov=change(fit.cov_params())) + extra
        )
