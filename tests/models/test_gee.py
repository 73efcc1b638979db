import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from fitted import (
    added_plot,
    assert_draws,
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
    partial_data,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore::statsmodels.tools.sm_exceptions.ModelWarning"
)
DATA = grouped()
STRUCTURES = sm.cov_struct


def gee(structure, data=DATA, **options):
    return smf.gee(
        "count ~ z + x",
        "g",
        data,
        cov_struct=structure,
        family=sm.families.Poisson(),
        **options,
    )


@pytest.mark.parametrize(
    "model",
    [
        lambda: gee(STRUCTURES.Independence(), weights=DATA.w),
        lambda: gee(STRUCTURES.Exchangeable(), weights=1.0 + DATA.g % 3),
        lambda: gee(STRUCTURES.Exchangeable(), exposure=DATA.w, offset=DATA.t / 9),
        lambda: gee(STRUCTURES.Autoregressive(grid=True)),
        lambda: gee(STRUCTURES.Autoregressive(grid=True), grouped(3, 800)),
        lambda: gee(STRUCTURES.Stationary(2, grid=True)),
        lambda: gee(STRUCTURES.Stationary(2, grid=False), time=DATA.t.to_numpy()),
        lambda: gee(STRUCTURES.Unstructured(), grouped(100, 3), time="t"),
        lambda: gee(STRUCTURES.Nested(), dep_data="0 + I(t // 4)"),
        lambda: gee(STRUCTURES.Exchangeable(), DATA.assign(x=DATA.x.mask(DATA.t == 2))),
    ],
)
@pytest.mark.filterwarnings("ignore:.*Removed")
def test_structures_weights_and_offsets(model):
    fit = model().fit(ctol=1e-9)
    assert_draws_table(fit.model.data.frame, fit)


@pytest.mark.parametrize("cov_type", ["robust", "naive", "bias_reduced"])
def test_errors_and_working_residuals(cov_type):
    fit = gee(STRUCTURES.Exchangeable()).fit(cov_type=cov_type)
    interval = fit.conf_int(cov_type=cov_type).loc["x"]
    assert_draws(DATA, fit, "x", fit.params.x, interval)
    want = fit.params.x * DATA.x + DATA["count"] / fit.fittedvalues - 1
    assert_close(points(panel(component_plot(DATA, fit)))[:, 1], want)


def test_points_are_whitened_by_the_symmetric_root():
    fit = smf.gee("y ~ z + x", "g", DATA, cov_struct=STRUCTURES.Exchangeable()).fit()
    matrix = np.equal.outer(*[DATA.g.to_numpy()] * 2) * fit.cov_struct.dep_params
    np.fill_diagonal(matrix, 1)
    want = whitened_points(matrix, fit.model.exog, DATA.y)
    assert_close(points(panel(added_plot(DATA, fit))), want)


def test_layers():
    fit = gee(STRUCTURES.Exchangeable()).fit()
    assert_layers_work(DATA, fit)
    plot = component_plot(DATA, fit) + geom_partial_bins(bins=[0])
    table, bins = partial_data(plot), partial_data(plot, "bins")
    want = smf.wls("y ~ 0 + C(x > 0)", table, weights=table.weight).fit(
        cov_type="cluster", cov_kwds={"groups": DATA.g}, use_t=True
    )
    assert_close(bins[["ymin", "ymax"]], want.conf_int())


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda: gee(STRUCTURES.Exchangeable(), weights=DATA.w).fit(), "weights vary"),
        (lambda: gee(STRUCTURES.Exchangeable()).fit(maxiter=1), "converge"),
        (lambda: gee(None).fit_regularized(0.01), "regularized"),
        (
            lambda: gee(None, constraint=(np.eye(3)[1:2], np.zeros(1))).fit(),
            "constrained",
        ),
        (lambda: smf.ordinal_gee("t ~ 0 + x", "g", DATA).fit(), "OrdinalGEE"),
    ],
)
def test_refusals(fit, message):
    assert_refuses(added_plot(DATA, fit()), message)
