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
)
from helpers import (
    assert_close,
    band,
    panel,
)

from plotnine_partial import (
    geom_partial_bins,
    geom_partial_smooth,
    partial_data,
)

DATA = grouped()
DATA.loc[:4, "y"] += 30
NORMS = sm.robust.norms


@pytest.mark.parametrize("norm", [NORMS.HuberT, NORMS.TukeyBiweight, NORMS.Hampel])
@pytest.mark.parametrize("cov", ["H1", "H3"])
def test_final_weights_and_every_outlier(norm, cov):
    fit = smf.rlm("y ~ z + x", DATA, M=norm()).fit(cov=cov)
    assert_draws_table(DATA, fit)
    table = partial_data(component_plot(DATA, fit))
    assert_close(table.weight, fit.weights)
    assert_close(table.y, fit.params.x * DATA.x + fit.resid)


def test_layers():
    fit = smf.rlm("y ~ z + x", DATA, M=NORMS.TukeyBiweight()).fit()
    assert_layers_work(DATA, fit)
    plot = (
        component_plot(DATA, fit) + geom_partial_bins() + geom_partial_smooth(se=True)
    )
    assert np.isfinite(band(panel(plot))).all()


def test_unfinished_fit_is_refused():
    fit = smf.rlm("y ~ z + x", DATA).fit(maxiter=2)
    assert_refuses(added_plot(DATA, fit), "converge")
