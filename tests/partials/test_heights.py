"""A band is the interval of its height, and a curve is the model's own."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import (
    assert_close,
    assert_refused,
    band,
    dataset,
    figure,
    panel,
    segments,
    texts,
)
from plotnine import aes, ggplot
from scipy import stats

import plotnine_partial as pp
from plotnine_partial import partial_data, partial_summary

ADJUSTED = {
    "transformed": ("education", "prestige ~ education + np.log(income) + type"),
    "squared": ("education", "prestige ~ education + women + I(women**2)"),
    "interacting": ("education", "prestige ~ education + income * women"),
    "crossed": ("education", "prestige ~ education + income * type"),
    "curved": ("education", "prestige ~ education + I(education**2) + income"),
    "factor": ("type", "prestige ~ type + income * women"),
    "logit": (
        "age",
        "I(lfp == 'yes') ~ age + k5 * wc + inc",
        "carData/Mroz",
        "binomial",
    ),
    "poisson": (
        "tension",
        "breaks ~ C(tension, levels=['L', 'M', 'H']) + wool",
        "datasets/warpbreaks",
        "poisson",
    ),
}


def component(data, x, model, **params):
    return ggplot(data, aes(x)) + pp.geom_component_residual(
        model=model, **{"smooth": False, **params}
    )


def noise(n, seed=0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["x", "z", "e"])
    return data.assign(y=data.x + data.z + data.e, t=np.arange(n))


def held_as_r_does(name, data):
    """R holds a transformed variable at its mean, and we the column that it gives."""
    variable = {"transformed": "income", "squared": "women"}.get(name)
    return variable and {variable: data[variable].mean()}


def test_a_transformed_control_is_held_at_its_columns_mean(prestige):
    model = "prestige ~ education + women + I(women**2)"
    curve = partial_data(component(prestige, "education", model, add_means=True), "fit")
    at_mean = np.interp(prestige.education.mean(), curve.x, curve.y)
    assert_close(at_mean, prestige.prestige.mean())


def assert_equals_effects(plot, want):
    curve = partial_data(plot, "fit")
    error = (curve.ymax - curve.y) / stats.t.ppf(0.975, partial_summary(plot).df[0])
    for column, got in [("y", curve.y), ("std_error", error)]:
        got = np.interp(want["x"], curve.x, got) if want["x"] else got
        assert_close(got, want[column], 2e-3 if want["x"] else 1e-6)


@pytest.mark.parametrize("name", ADJUSTED)
def test_add_means_equals_rs_effects(r_models, prestige, name):
    x, model, *glm = ADJUSTED[name]
    data, family = (dataset(glm[0]), glm[1]) if glm else (prestige, None)
    at = held_as_r_does(name, data)
    plot = component(data, x, model, family=family, add_means=True, at=at)
    assert_equals_effects(plot, r_models["effects"][name])


@pytest.mark.parametrize("name", list(ADJUSTED)[:6])
def test_add_means_on_a_result_equals_rs_effects(r_models, prestige, engine, name):
    x, model = ADJUSTED[name]
    fit, at = smf.ols(model, prestige).fit(), held_as_r_does(name, prestige)
    plot = component(prestige, x, fit, add_means=True, at=at)
    assert_equals_effects(plot, r_models["effects"][name])


@pytest.mark.parametrize("reference", ["casein", "meatmeal"])
def test_a_factors_drawn_bars_are_its_coefficients_intervals(reference):
    data = dataset("datasets/chickwts")
    formula = f"weight ~ C(feed, Treatment('{reference}'))"
    want = smf.ols(formula, data).fit(cov_type="HC1", use_t=True).conf_int().iloc[1:]
    bars = segments(panel(component(data, "feed", formula, vcov="HC1"), dpi=30))
    upright = bars[(bars[:, 0, 0] == bars[:, 1, 0]) & (bars[:, 0, 1] != bars[:, 1, 1])]
    assert_close(np.sort(np.unique(upright, axis=0)[:, :, 1]), want)


def test_the_table_of_the_fit_spans_what_bins_leave_of_the_line():
    data = noise(3000).assign(x=lambda d: d.x**3)
    plot = ggplot(data, aes("x", "y")) + pp.geom_added_variable(
        controls="z", points=False
    )
    plot += pp.geom_partial_bins()
    drawn, table = panel(plot, dpi=30).lines[0].get_xdata(), partial_data(plot, "fit")
    assert_close([table.x.min(), table.x.max()], [drawn.min(), drawn.max()])


def test_the_smoothers_clustered_band_covers_the_truth():
    firm, covered = np.arange(400) // 10, []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        x = rng.uniform(-1, 1, 40)[firm] + 0.05 * rng.normal(size=400)
        y = x + rng.normal(size=40)[firm] + 0.3 * rng.normal(size=400)
        data = pd.DataFrame({"x": x, "y": y, "firm": firm})
        parts = {"points": False, "line": False, "band": False, "smooth": {"se": True}}
        plot = component(data, "x", "y ~ x", cluster="firm", add_means=True, **parts)
        at, low, high = band(plot.draw().axes[0])
        covered.append(((low < at) & (at < high)).mean())
    assert 0.87 < np.mean(covered) < 0.99


@pytest.mark.parametrize(
    "term",
    [
        "x.clip(x.quantile(0.05), x.quantile(0.95))",
        "np.maximum(x, x.median())",
        "I(x / x.max())",
        "I((x - x.mean())**2)",
        "x.rank()",
        "np.abs(x - x.median())",
    ],
)
def test_a_term_that_reads_the_whole_column_keeps_its_curve(term):
    data = noise(200)
    fit = smf.ols(f"y ~ z + {term}", data).fit()
    height = fit.params.iloc[-1] * fit.model.exog[:, -1]
    line = panel(component(data, "x", f"y ~ z + {term}"), dpi=30).lines[0]
    assert_close(np.interp(data.x, *line.get_xydata().T), height, 0.02)


@pytest.mark.parametrize(
    "season", ["C(t % 7)", "I(t % 2)", "np.sin(t)", "I(t % 5 == 0)"]
)
def test_a_seasonal_curve_has_each_rows_own_height(season):
    data = noise(140).assign(
        y=lambda d: d.e + d.t / 50 + 3 * np.sin(d.t) + d.t % 7 + 2 * (d.t % 2)
    )
    fit = smf.ols(f"y ~ t + {season}", data).fit()
    curve = partial_data(component(data, "t", f"y ~ t + {season}"), "fit").sort_values(
        "x"
    )
    assert_close(
        np.interp(data.t, curve.x, curve.y),
        fit.fittedvalues - fit.params["Intercept"],
        0.02,
    )


@pytest.mark.parametrize(
    "lag",
    [
        "x.shift(1)",
        "x.shift(-2)",
        "x.rolling(3).mean().shift(1)",
        "x.shift(30)",
        "x.cumsum()",
    ],
)
def test_a_lag_is_another_variable(lag):
    data = noise(200)
    fit = smf.ols(f"y ~ x + {lag}", data).fit()
    curve = partial_data(component(data, "x", f"y ~ x + {lag}", na_rm=True), "fit")
    assert_close(curve.y, fit.params["x"] * curve.x)


@pytest.mark.parametrize(
    "step",
    [
        "I(x > 0.3)",
        "I(x >= 0.3) + x:I(x >= 0.3)",
        "pd.cut(x, [-9, 0.3, 9])",
        "np.where(x > 0.3, 1, 0)",
        "C(x > 0.3)",
        "np.sign(x - 0.3)",
    ],
)
def test_nothing_bridges_a_step(step):
    data = noise(500).assign(y=lambda d: d.e + 30 * (d.x > 0.3))
    plot = component(
        data, "x", f"y ~ x + {step}", smooth=True, center=True
    ) + pp.geom_partial_bins(bins=6)
    for line in panel(plot, dpi=30).lines:
        assert np.nanmax(abs(np.diff(line.get_ydata())), initial=0) < 2
    heights = partial_data(plot, "bins").y
    assert np.minimum(heights - heights.min(), heights.max() - heights).max() < 2


def test_bins_take_edges():
    data, edges = noise(300), [-5, -1, 0.25, 5]
    plot = component(data, "x", "y ~ x", add_means=True) + pp.geom_partial_bins(
        bins=edges
    )
    bins, want = (
        partial_data(plot, "bins"),
        data.groupby(pd.cut(data.x, edges), observed=True),
    )
    assert_close(bins.y, want.y.mean())
    assert_close(bins["count"], want.size())


@pytest.mark.parametrize("geom", [pp.geom_added_variable, pp.geom_component_residual])
@pytest.mark.parametrize(
    ("y", "model"),
    [
        ("3 * z + 1e6", "y ~ x + z"),
        ("(t % 5) * 1.1", "y ~ x | g"),
        ("z + t % 5", "y ~ x + z | g"),
        ("z * 1e-12", "y ~ x + z"),
        ("t % 5", "y ~ x + C(g)"),
    ],
)
def test_nothing_to_explain_is_refused(geom, y, model):
    data = noise(60).assign(y=lambda d: d.eval(y), g=lambda d: d.t % 5)
    assert_refused(ggplot(data, aes("x")) + geom(model=model), "`y`")


@pytest.mark.parametrize(("moderator", "words"), [("z", "z = 0"), ("g", "g = a")])
def test_a_slope_in_an_interaction_says_where_it_holds(moderator, words):
    data = noise(60).assign(g=list("ab") * 30)
    plot = ggplot(data, aes("x")) + pp.geom_added_variable(model=f"y ~ x * {moderator}")
    assert any(words in text for text in texts(figure(plot, dpi=30)))
