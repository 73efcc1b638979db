import numpy as np
import pytest
from helpers import assert_close, drawn_interval, figure, panel
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp

lm = pytest.importorskip("linearmodels")
pytestmark = pytest.mark.filterwarnings("ignore")
TERMS = "lwage ~ 1 + union + np.log(hours) + C(married)"
FITS = {
    "two-way": lambda d: lm.PanelOLS.from_formula(
        f"{TERMS} + EntityEffects + TimeEffects", d
    ).fit(cov_type="clustered", cluster_entity=True, cluster_time=True),
    "weighted": lambda d: lm.PanelOLS.from_formula(
        f"{TERMS} + educ + EntityEffects", d, weights=d.exper + 1, drop_absorbed=True
    ).fit(cov_type="kernel", debiased=False),
    "other effects": lambda d: lm.PanelOLS.from_formula(
        TERMS, d, other_effects=d[["educ"]]
    ).fit(),
    "pooled": lambda d: lm.PooledOLS.from_formula(TERMS, d).fit(cov_type="robust"),
    "frames": lambda d: lm.PanelOLS(
        d.lwage, d[["union", "hours"]], entity_effects=True
    ).fit(),
}


@pytest.mark.parametrize("name", FITS)
def test_the_figure_is_the_results_table_in_any_order_of_rows(wagepan, name):
    data = wagepan[:800].assign(hours=lambda d: d.hours.mask(d.index % 50 == 0))
    fit = FITS[name](data.set_index(["nr", "year"]))
    shuffled = data.sample(frac=1, random_state=0).reset_index(drop=True)
    plot = ggplot(shuffled, aes(x="union")) + pp.geom_added_variable(model=fit)
    assert_close(drawn_interval(panel(plot)), fit.conf_int().loc["union"])
    table = pp.partial_data(plot)
    rows = shuffled.iloc[table.row].set_index(["nr", "year"]).index
    assert_close(table.residual, fit.resids.loc[rows], 1e-6)


def test_a_curve_comes_from_the_results_formula(wagepan):
    data = wagepan.set_index(["nr", "year"])
    fit = FITS["two-way"](data)
    curve = pp.partial_data(
        ggplot(data, aes(x="hours")) + pp.geom_component_residual(model=fit), "fit"
    )
    assert_close(curve.y, fit.params["np.log(hours)"] * np.log(curve.x))


def test_a_between_estimator_is_refused_by_name(wagepan):
    fit = lm.BetweenOLS.from_formula(TERMS, wagepan.set_index(["nr", "year"])).fit()
    with pytest.raises(PlotnineError, match="BetweenOLS"):
        figure(ggplot(wagepan, aes(x="union")) + pp.geom_added_variable(model=fit))
