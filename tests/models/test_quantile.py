import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from fitted import (
    added_plot,
    assert_layers_work,
    assert_refuses,
    component_plot,
    grouped,
    shuffled,
)
from helpers import (
    assert_close,
    drawn_interval,
    panel,
    points,
    slope,
)
from plotnine import aes, ggplot

from plotnine_partial import (
    geom_partial_bins,
    geom_partial_smooth,
    partial_data,
    partial_summary,
    stat_added_variable,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore::statsmodels.tools.sm_exceptions.ModelWarning"
)
DATA = grouped()


@pytest.mark.parametrize(
    ("q", "vcov"), [(0.5, "robust"), (0.8, "robust"), (0.2, "iid")]
)
def test_the_points_have_the_same_quantile_slope(q, vcov):
    fit = smf.quantreg("y ~ z + x", DATA).fit(q, vcov)
    ax = panel(added_plot(shuffled(DATA), fit))
    assert_close(slope(ax.lines[0]), fit.params.x)
    assert_close(drawn_interval(ax), fit.conf_int().loc["x"])
    x, y = points(ax).T
    assert_close(sm.QuantReg(y, x).fit(q).params[0], fit.params.x, 1e-3)
    assert_close(partial_data(component_plot(DATA, fit)).residual, fit.resid)


def test_means_restore_the_data():
    fit = smf.quantreg("y ~ x", DATA).fit(0.8)
    ax = panel(ggplot(DATA, aes("x")) + stat_added_variable(model=fit, add_means=True))
    assert_close(points(ax), DATA[["x", "y"]])


def test_layers():
    fit = smf.quantreg("y ~ z + x", DATA).fit(0.8)
    assert_layers_work(DATA, fit)
    for layer in (geom_partial_bins(), geom_partial_smooth()):
        assert_refuses(added_plot(DATA, fit) + layer, "quantile")
    assert partial_summary(added_plot(DATA, fit)).partial_r2.isna().all()


def test_unfinished_fit_is_refused():
    fit = smf.quantreg("y ~ z + x", DATA).fit(0.8, max_iter=3)
    assert_refuses(added_plot(DATA, fit), "converge")
