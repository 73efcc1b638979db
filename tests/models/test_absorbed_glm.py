import numpy as np
import pandas as pd
import pyfixest as pf
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import assert_close, assert_shows, band, drawn_interval, panel, whole
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineWarning

import plotnine_partial as pp


@pytest.fixture
def firms():
    """Firm 0 never has an event, and firm 1 always wins."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"firm": np.arange(600) // 30, "year": np.arange(600) % 5})
    x, z = rng.normal(size=(2, 600))
    level = 0.5 * x + 0.3 * z + np.sin(data.firm) + 0.1 * data.year
    return data.assign(
        x=x,
        z=z,
        w=rng.uniform(0.5, 2, 600),
        count=rng.negative_binomial(3, 3 / (3 + np.exp(level))) * (data.firm > 0),
        won=((rng.logistic(size=600) < level) & (data.firm > 0) | (data.firm == 1)) * 1,
        cost=rng.gamma(3, np.exp(level)),
    )


CASES = [
    ("count", sm.families.Poisson(), 1),
    ("won", sm.families.Binomial(), 2),
    ("won", sm.families.Binomial(sm.families.links.Probit()), 2),
]


@pytest.mark.parametrize(("y", "family", "lost"), CASES)
@pytest.mark.parametrize("controls", ["z | firm + year", "z + C(firm) + C(year)"])
def test_groups_predicted_perfectly_are_dropped_and_counted(
    firms, y, family, lost, controls
):
    rows = firms[firms.firm >= lost]
    fit = smf.glm(f"{y} ~ x + z + C(firm) + C(year)", rows, family=family).fit(
        tol=1e-13
    )
    with pytest.warns(
        PlotnineWarning, match=f"{30 * lost} in groups that are predicted"
    ):
        ax = panel(whole(firms, "x", y, controls=controls, family=family))
    assert_shows(ax, fit, "x")


@pytest.mark.parametrize("vcov", ["iid", "HC0"])
def test_a_prediction_holds_the_effects_at_their_mean(firms, vcov):
    rows = firms[firms.firm > 0]
    fit = smf.glm(
        "count ~ x + z + C(firm) + C(year)", rows, family=sm.families.Poisson()
    )
    fit = fit.fit(tol=1e-13, cov_type=vcov.replace("iid", "nonrobust"))
    layer = pp.geom_adjusted_response(
        model="count ~ x + z | firm + year", family="poisson", vcov=vcov
    )
    x, low, high = band(panel(ggplot(rows, aes(x="x")) + layer))
    design = np.tile(fit.model.exog.mean(axis=0), (len(x), 1))
    design[:, fit.model.exog_names.index("x")] = x
    assert_close(
        np.column_stack([low, high]), np.exp(fit.t_test(design).conf_int()), 1e-6
    )


def test_a_family_with_its_own_dispersion(firms):
    family = sm.families.Gamma(sm.families.links.Log())
    fit = smf.glm("cost ~ x + C(firm)", firms, family=family, var_weights=firms.w)
    plot = whole(firms, "x", "cost", {"weight": "w"}, controls="| firm", family=family)
    assert_shows(panel(plot), fit.fit(tol=1e-13, use_t=True), "x")


def test_quasibinomial(firms):
    fit = smf.glm("won ~ x + z", firms, family=sm.families.Binomial())
    plot = whole(firms, "x", "won", controls="z", family="quasibinomial")
    assert_shows(panel(plot), fit.fit(scale="X2", use_t=True, tol=1e-13), "x")


def test_the_negative_binomial_with_effects_has_the_likelihoods_slope(firms):
    rows = firms[firms.firm > 0]
    model = smf.negativebinomial("count ~ x + z + C(firm)", rows)
    fit = model.fit(model.fit(maxiter=500, disp=0).params, method="newton", disp=0)
    plot = whole(rows, "x", "count", controls="z | firm", family="negative_binomial")
    assert_close(pp.partial_summary(plot).estimate, [fit.params["x"]], 1e-6)


def test_counts_that_are_not_overdispersed_give_the_poisson_fit(cars):
    plot = whole(cars, y="carb", controls="wt", family="negative_binomial")
    assert_shows(
        panel(plot), smf.poisson("carb ~ hp + wt", cars).fit(disp=0), "hp", 1e-5
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "make",
    [
        lambda d: pf.fepois("count ~ x + np.exp(z) | firm + year", d, weights="w"),
        lambda d: pf.fepois("count ~ x + i(year) | firm", d, offset="z", vcov="hetero"),
        lambda d: pf.fepois("count ~ x + z + I(2 * z)", d, vcov={"CRV1": "firm"}),
        lambda d: pf.feglm("won ~ x + z | firm", d[d.firm != 1], family="logit"),
        lambda d: pf.feglm("won ~ x + z", d, family="probit"),
        lambda d: pf.feglm("cost ~ x + z | firm", d, family="gaussian"),
    ],
)
def test_pyfixests_results(firms, make):
    fit = make(firms)
    plot = ggplot(firms, aes(x="x")) + pp.geom_added_variable(model=fit)
    assert_close(drawn_interval(panel(plot)), fit.confint().loc["x"], 1e-6)
    x, y, w = (pp.partial_data(plot)[name] for name in ("x", "y", "weight"))
    assert_close((w * x) @ y / ((w * x) @ x), fit.coef()["x"], 1e-4)
    curve = pp.partial_data(
        ggplot(firms, aes(x="x")) + pp.geom_component_residual(model=fit), "fit"
    )
    assert_close(curve.y, fit.coef()["x"] * curve.x)
