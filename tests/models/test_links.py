"""Each family and link against R, in any unit."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import added, assert_close, assert_refused, dataset

from plotnine_partial import partial_data, partial_summary

pytestmark = pytest.mark.filterwarnings("ignore:.*does not respect the domain")
INFLUENCE = ["hat", "cooks_d", "student", "dfbetas"]
CONTINUOUS = [
    "Gamma InversePower",
    "Gamma Log",
    "Gamma Identity",
    "Gaussian Log",
    "Gaussian InversePower",
    "InverseGaussian InverseSquared",
    "InverseGaussian Log",
    "InverseGaussian Identity",
]
DISCRETE = [
    "Poisson Log",
    "Poisson Identity",
    "Poisson Sqrt",
    "Binomial Probit",
    "Binomial CLogLog",
    "Binomial Log",
    "Binomial Identity",
]


def family_of(name):
    family, link = name.split()
    return getattr(sm.families, family)(getattr(sm.families.links, link)())


def model_of(name):
    if name in CONTINUOUS:
        return dataset("datasets/trees"), "Girth", "Volume ~ Girth + Height"
    if name.startswith("Poisson"):
        return dataset("datasets/quakes"), "mag", "stations ~ mag + depth"
    women = dataset("carData/Mroz").assign(lfp=lambda d: (d.lfp == "yes") * 1)
    if name.endswith("Identity"):
        return women, "age", "lfp ~ age + k618"
    return women, "inc", "lfp ~ inc + age"


def assert_influence(plot, want):
    table = partial_data(plot).head(12)
    for column in INFLUENCE:
        assert_close(table[column], want[column], 1e-4)


@pytest.mark.parametrize("name", CONTINUOUS + DISCRETE)
def test_estimates_and_influence_equal_r(r_models, name):
    (data, x, formula), want = model_of(name), r_models["glms"][name]
    plot = added(data, x, formula.split()[0], model=formula, family=family_of(name))
    (row,) = partial_summary(plot).itertuples()
    assert_close(
        [row.estimate, row.std_error], [want["estimate"], want["std_error"]], 1e-5
    )
    assert_influence(plot, want)


@pytest.mark.parametrize(
    "name", ["Gamma InversePower", "Gamma Log", "Poisson Log", "Binomial Probit"]
)
def test_a_fitted_results_influence_equals_r(r_models, name):
    data, x, formula = model_of(name)
    fit = smf.glm(formula, data, family=family_of(name)).fit(tol=1e-12)
    assert_influence(
        added(data, x, formula.split()[0], model=fit), r_models["glms"][name]
    )


@pytest.mark.parametrize("unit", [1e-12, 1e-6, 1e9, 1e15])
@pytest.mark.parametrize("name", CONTINUOUS)
def test_the_unit_of_y_changes_no_statistic(r_models, name, unit):
    (data, x, formula), want = model_of(name), r_models["glms"][name]
    data["Volume"] *= unit
    plot = added(data, x, "Volume", model=formula, family=family_of(name))
    assert_close(
        partial_summary(plot).statistic[0], want["estimate"] / want["std_error"], 1e-5
    )
    assert_influence(plot, want)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize("name", DISCRETE)
def test_the_unit_of_x_changes_no_statistic(r_models, name, unit):
    (data, x, formula), want = model_of(name), r_models["glms"][name]
    data[x] = data[x] * unit
    plot = added(data, x, formula.split()[0], model=formula, family=family_of(name))
    assert_close(
        partial_summary(plot).statistic[0], want["estimate"] / want["std_error"], 1e-5
    )


@pytest.mark.parametrize("unit", [1e-12, 1e9])
def test_a_poisson_slope_holds_in_any_unit_of_y(r_models, unit):
    data, x, formula = model_of("Poisson Log")
    data["stations"] = data.stations * unit
    plot = added(data, x, "stations", model=formula, family="poisson", vcov="HC0")
    assert_close(
        partial_summary(plot).estimate[0], r_models["glms"]["Poisson Log"]["estimate"]
    )


def test_a_fixed_scale_counts_in_influence():
    data, x, formula = model_of("Gamma Log")
    fit = smf.glm(formula, data, family=family_of("Gamma Log")).fit(scale=0.5)
    table = partial_data(added(data, x, "Volume", model=fit))
    hat = fit.get_hat_matrix_diag(observed=False)
    assert_close(
        table.cooks_d, fit.resid_pearson**2 * hat / (3 * 0.5 * (1 - hat) ** 2), 1e-5
    )


def test_a_result_with_negative_gamma_means_is_refused():
    data = dataset("wooldridge/mlb1")
    fit = smf.glm("salary ~ years + gamesyr", data, family=sm.families.Gamma()).fit()
    assert (fit.mu < 0).any()
    assert_refused(added(data, "years", "salary", model=fit), "salary")


def test_a_log_link_takes_a_gaussian_response_below_zero():
    data, x, formula = model_of("Gaussian Log")
    data["Volume"] -= 12
    model = smf.glm(formula, data, family=family_of("Gaussian Log"))
    fit = model.fit(start_params=np.array([1, 0.1, 0]), tol=1e-13)
    plot = added(data, x, "Volume", model=formula, family=family_of("Gaussian Log"))
    assert_close(partial_summary(plot).estimate[0], fit.params[x], 1e-6)
