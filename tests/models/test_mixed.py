import numpy as np
import pytest
import statsmodels.api as sm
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
    band,
    panel,
    panels,
    points,
)
from plotnine import aes, ggplot

from plotnine_partial import (
    facet_term,
    geom_adjusted_response,
    geom_partial_bins,
    geom_partial_smooth,
    partial_data,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore::statsmodels.tools.sm_exceptions.ModelWarning"
)
DATA = grouped()
COMPONENTS = {"re_formula": "1", "vc_formula": {"f": "0 + C(f)"}}


def mixed(data=DATA, **options):
    return smf.mixedlm("y ~ z + x", data, groups="g", **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"re_formula": "~x"},
        COMPONENTS,
        {"vc_formula": {"f": "0 + C(f)"}},
        COMPONENTS | {"use_sparse": True},
    ],
)
def test_random_effects_of_each_kind(options):
    fit = mixed(**options).fit(reml=bool(options), method="powell")
    assert_draws_table(DATA, fit, "z")
    dense = (
        fit if "use_sparse" not in options else mixed(**COMPONENTS).fit(method="powell")
    )
    drawn = points(panel(component_plot(DATA, fit)))
    assert_close(drawn[:, 1], fit.params.x * DATA.x + dense.resid, 1e-5)


def test_points_are_whitened_by_the_symmetric_root():
    fit = mixed(re_formula="~x").fit(method="powell")
    z, same = fit.model.exog_re, np.equal.outer(*[DATA.g.to_numpy()] * 2)
    covariance = np.eye(len(z)) + same * (z @ fit.cov_re.to_numpy() @ z.T) / fit.scale
    want = whitened_points(covariance, fit.model.exog, DATA.y)
    assert_close(points(panel(added_plot(DATA, fit))), want)


@pytest.mark.filterwarnings("ignore:.*Removed")
def test_missing_rows_and_frames():
    data = DATA.assign(x=DATA.x.mask(DATA.index % 9 == 0))
    assert_draws_table(data, mixed(data, missing="drop").fit())
    assert_draws_table(DATA, sm.MixedLM(DATA.y, DATA[["x", "z"]], DATA.g).fit())


def test_adjusted_response_is_the_fixed_part():
    fit = mixed().fit()
    ax = panel(ggplot(DATA, aes("x")) + geom_adjusted_response(model=fit))
    x, low, _ = band(ax)
    rows = np.column_stack([x * 0 + 1, x * 0 + DATA.z.mean(), x])
    assert_close(low, fit.t_test(rows).conf_int()[:, 0])


def test_layers():
    fit = mixed().fit()
    assert_layers_work(DATA, fit)
    assert len(panels(added_plot(DATA, fit) + facet_term())) == 2
    bins = partial_data(added_plot(DATA, fit) + geom_partial_bins(), "bins")
    margin = 1.959964 * np.sqrt(fit.scale / bins["count"])
    assert_close(bins.ymax - bins.y, margin)
    for layer in (geom_partial_bins(), geom_partial_smooth(se=True)):
        assert_refuses(component_plot(DATA, fit) + layer, "between groups")
    panel(component_plot(DATA, fit) + geom_partial_bins(se=False))


def test_refusals():
    arrays = sm.MixedLM(DATA.y.to_numpy(), DATA[["x", "z"]].to_numpy(), DATA.g)
    assert_refuses(added_plot(DATA, arrays.fit_regularized(alpha=1)), "regularized")
    unfinished = mixed(re_formula="~x").fit(method="cg", maxiter=1)
    assert_refuses(added_plot(DATA, unfinished), "converge")
