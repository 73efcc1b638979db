import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import added, assert_close, assert_shows, panel, points, whole
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

from plotnine_partial import partial_data, partial_summary, stat_model_residual

families = sm.families


@pytest.mark.parametrize(
    ("y", "family", "name"),
    [
        ("vs", families.Binomial(), "binomial"),
        ("vs", families.Binomial(families.links.Probit()), None),
        ("carb", families.Poisson(), "Poisson"),
        ("carb", families.NegativeBinomial(alpha=0.3), None),
        ("mpg", families.Gamma(families.links.Log()), None),
        ("mpg", families.Gaussian(), "gaussian"),
    ],
)
def test_the_points_have_the_coefficient_as_their_weighted_slope(cars, y, family, name):
    model = smf.glm(f"{y} ~ hp + wt", cars, family=family, var_weights=cars.gear)
    fit = model.fit(tol=1e-13, use_t=y == "mpg")
    plot = whole(
        cars,
        y=y,
        mapping={"weight": "gear"},
        controls="wt",
        family=name or family,
        weight_type="precision",
    )
    ax, weight = panel(plot), partial_data(plot).weight
    assert_shows(ax, fit, "hp", 1e-5)
    x, y = points(ax).T
    assert_close((weight * x) @ y / ((weight * x) @ x), fit.params["hp"], 1e-5)


def test_residuals_are_working_residuals_against_the_linear_predictor(cars):
    fit = smf.glm(
        "carb ~ wt", cars, family=families.Poisson(), offset=np.log(cars.hp)
    ).fit()
    layer = stat_model_residual(
        controls="wt", family="poisson", offset="np.log(hp)", against="fitted"
    )
    drawn = points(panel(ggplot(cars, aes(y="carb")) + layer))
    assert_close(drawn, np.column_stack([np.log(fit.mu), fit.resid_working]))


def test_influence_equals_r(cars, r):
    table = partial_data(added(cars, "hp", "carb", controls="wt", family="poisson"))
    assert_close(table.hat[:12], r["poisson"]["hat"], 1e-6)
    assert_close(table.cooks_d[:12], r["poisson"]["cooks_d"], 1e-6)


def test_a_large_logit_equals_statsmodels():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(70_000, 2)), columns=["x", "z"])
    data["y"] = (rng.logistic(size=70_000) < data.x - data.z).astype(int)
    fit = smf.logit("y ~ x + z", data).fit(disp=0)
    assert_shows(
        panel(whole(data, "x", "y", controls="z", family="binomial")), fit, "x"
    )


@pytest.mark.parametrize(
    ("y", "controls", "family"),
    [
        ("hp > 120", "wt", "binomial"),
        ("am", "I(1.0 * (gear == 3))", "binomial"),
        ("carb * (cyl < 8)", "I(wt * (cyl == 8))", "poisson"),
    ],
)
def test_separation_is_reported(cars, y, controls, family):
    with pytest.raises(PlotnineError, match="separation"):
        partial_summary(added(cars, y=y, controls=controls, family=family))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"family": "binomial"}, "between 0 and 1"),
        ({"family": "logit"}, "binomial"),
        ({"family": 3}, "not understood"),
    ],
)
def test_refusals(cars, params, message):
    with pytest.raises(PlotnineError, match=message):
        partial_summary(added(cars, **params))


@pytest.mark.parametrize("seed", range(4))
def test_a_negative_binomial_of_poisson_counts_is_all_but_the_poisson(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(50_000, 2)), columns=["x", "z"])
    data["y"] = rng.poisson(np.exp(0.1 * data.x))
    plot = added(data, "x", "y", controls="z", family="negative_binomial")
    want = smf.poisson("y ~ x + z", data).fit(disp=0).params["x"]
    assert_close(partial_summary(plot).estimate, [want], 1e-3)
