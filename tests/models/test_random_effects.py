import numpy as np
import pytest
import statsmodels.api as sm
from fitted import (
    added_plot,
    assert_draws_table,
    assert_layers_work,
    assert_refuses,
    component_plot,
    grouped,
    shuffled,
    whitened_points,
)
from helpers import (
    assert_close,
    panel,
    points,
)

from plotnine_partial import (
    partial_data,
)

RandomEffects = pytest.importorskip("linearmodels").RandomEffects
DATA = grouped()
PANEL = DATA.set_index(["g", "t"])


@pytest.mark.parametrize("weights", [None, PANEL.w])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"debiased": False, "small_sample": True},
        {"cov_type": "robust"},
        {"cov_type": "kernel"},
        {"cov_type": "clustered", "cluster_entity": True},
        {"cov_type": "clustered", "cluster_time": True},
    ],
)
def test_errors_and_weights(weights, options):
    fit = RandomEffects.from_formula("y ~ 1 + z + x", PANEL, weights=weights).fit(
        **options
    )
    assert_draws_table(DATA, fit, "z")


def test_points_are_whitened_and_residuals_raw():
    design = sm.add_constant(PANEL[["z", "x"]])
    fit = RandomEffects(PANEL.y, design).fit()
    own, shared = fit.variance_decomposition[["Residual", "Effects"]]
    same = np.equal.outer(*[DATA.g.to_numpy()] * 2)
    want = whitened_points(np.eye(len(DATA)) + same * shared / own, design, DATA.y)
    assert_close(points(panel(added_plot(PANEL, fit))), want)
    assert_close(
        partial_data(component_plot(PANEL, fit)).residual, PANEL.y - design @ fit.params
    )
    assert_layers_work(DATA, fit)


@pytest.mark.parametrize("data", [PANEL, shuffled(DATA)])
def test_a_formulas_variables_come_from_the_plot(data):
    fit = RandomEffects.from_formula("y ~ 1 + f + x + I(x**2)", PANEL).fit()
    curve = partial_data(component_plot(data, fit, reference=0), "fit")
    assert_close(curve.y, fit.params.x * curve.x + fit.params["I(x ** 2)"] * curve.x**2)
    assert_refuses(component_plot(data.assign(f="a"), fit), "does not reproduce")
