import numpy as np
import pytest
import statsmodels.formula.api as smf
from fitted import (
    added_plot,
    assert_draws_table,
    assert_layers_work,
    assert_refuses,
    component_plot,
    grouped,
    whitened_points,
)
from helpers import (
    assert_close,
    panel,
    points,
)

from plotnine_partial import (
    geom_partial_bins,
    geom_partial_smooth,
    partial_data,
)

DATA = grouped()


def decaying(size):
    return 0.6 ** abs(np.subtract.outer(range(size), range(size)))


@pytest.mark.parametrize("data", [DATA, grouped(100)], ids=["small", "large"])
@pytest.mark.parametrize("formula", ["y ~ z + x", "y ~ 0 + z + x"])
def test_points_are_whitened_in_the_responses_units(data, formula):
    fit = smf.gls(formula, data, sigma=7 * decaying(len(data))).fit()
    assert_draws_table(data, fit)
    want = whitened_points(decaying(len(data)), fit.model.exog, data.y)
    assert_close(points(panel(added_plot(data, fit))), want)
    assert_close(partial_data(component_plot(data, fit)).residual, fit.resid)


@pytest.mark.parametrize("sigma", [None, 2.0, DATA.w, decaying(len(DATA))])
@pytest.mark.parametrize("cov_type", ["nonrobust", "HC1"])
def test_each_shape_of_sigma(sigma, cov_type):
    assert_draws_table(
        DATA, smf.gls("y ~ z + x", DATA, sigma=sigma).fit(cov_type=cov_type)
    )


@pytest.mark.filterwarnings("ignore:.*Removed")
def test_autoregressive_errors_use_up_the_first_rows():
    fit = smf.glsar("y ~ z + x", DATA, rho=2).iterative_fit(2)
    assert_draws_table(DATA, fit)
    assert partial_data(added_plot(DATA, fit)).row.tolist() == list(DATA.index[2:])


def test_layers():
    fit = smf.gls("y ~ z + x", DATA, sigma=decaying(len(DATA))).fit()
    assert_layers_work(DATA, fit)
    panel(added_plot(DATA, fit) + geom_partial_bins() + geom_partial_smooth(se=True))
    assert_refuses(component_plot(DATA, fit) + geom_partial_bins(), "correlated")
