"""A formula and its fitted result give the same figure."""

import numpy as np
import pandas as pd
import pyfixest as pf
import pytest
import statsmodels.formula.api as smf
from helpers import assert_close
from plotnine import aes, ggplot

import plotnine_partial as pp
from plotnine_partial import partial_data, partial_summary

pytestmark = pytest.mark.filterwarnings("ignore:.*Removed")
#: Terms beside z, which has a coefficient of its own in each model
TERMS = [
    "x + x.shift(1)",
    "x + I(x.diff())",
    "x + gappy.shift(2)",
    "x + gappy.ffill()",
    "x + np.where(a == 'p', gappy.fillna(1), 0)",
    "np.where(x > 0, x, 0)",
    "np.minimum(x, x.quantile(0.9))",
    "x.clip(x.quantile(0.1), x.quantile(0.9))",
    "I(x - x.mean())",
    "I(x - x.mean()) + gappy",
    "I((x - x.mean()) / x.std()) * a",
    "center(x) + I(center(x) ** 2)",
    "center(x) * u",
    "x.rank()",
    "x + pd.cut(x, [-9, -0.5, 0.5, 9])",
    "pd.cut(x, 3)",
    "x + pd.qcut(u, 3)",
    "x + I(x > 0.3)",
    "x * I(x > 0.3)",
    "x * I(u > 0)",
    "x:a + x:b",
    "a + x:a",
    "x + I(day.dt.month)",
    "x * C(day.dt.quarter)",
    "bs(x, df=4)",
    "bs(x, df=4) * a",
    "bs(x, df=4) + u + x:u",
    "x * bs(u, df=3)",
    "x + I(x**2) + I(x**2):u",
    "np.exp(x) * C(b, Sum)",
]


def frame(seed):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(96, 4)), columns=["x", "z", "u", "gappy"])
    d["a"], d["b"] = rng.choice(list("pq"), 96), rng.choice(list("lmn"), 96)
    d["firm"] = rng.permutation(96) % 6
    d["day"] = pd.Timestamp("2021-01-01") + pd.to_timedelta(
        rng.integers(0, 365, 96), "D"
    )
    d["y"] = d.x + d.x**2 + d.z + d.firm + rng.normal(size=96)
    d.loc[[7, 8, 50], "gappy"] = np.nan
    return d


def assert_same_figures(data, formula, fit):
    for stat, x in [
        (pp.stat_added_variable, "z"),
        (pp.stat_component_residual, "x"),
        (pp.stat_model_residual, "x"),
    ]:
        ours, theirs = (ggplot(data, aes(x)) + stat(model=m) for m in (formula, fit))
        for what, columns in [
            ("points", ["row", "x", "y", "hat"]),
            ("fit", ["x", "y", "ymin"]),
        ]:
            got, want = partial_data(ours, what), partial_data(theirs, what)
            for column in columns:
                np.testing.assert_allclose(
                    got[column].astype(float),
                    want[column].astype(float),
                    atol=1e-6,
                    err_msg=f"{stat.__name__}: {what}, {column}",
                )
        # The libraries order their columns differently.
        got, want = (np.sort(partial_summary(p).std_error) for p in (ours, theirs))
        np.testing.assert_allclose(got, want, rtol=1e-6)


@pytest.mark.parametrize("terms", TERMS)
def test_statsmodels(engine, terms):
    data, formula = frame(TERMS.index(terms)), f"y ~ {terms} + z"
    assert_same_figures(data, formula, smf.ols(formula, data).fit())


@pytest.mark.parametrize("effects", ["", " | firm"])
@pytest.mark.parametrize("terms", TERMS)
def test_pyfixest(terms, effects):
    data, formula = frame(TERMS.index(terms)), f"y ~ {terms} + z{effects}"
    assert_same_figures(
        data, formula, pf.feols(formula, data, "iid", context={"pd": pd})
    )


class TestPyfixestsOwnDesigns:
    def assert_slope(self, data, fit, x="z"):
        plot = ggplot(data, aes(x)) + pp.stat_added_variable(model=fit)
        x_net, y_net = partial_data(plot)[["x", "y"]].to_numpy().T
        assert_close(x_net @ y_net / (x_net @ x_net), fit.coef()[x], 1e-6)
        assert_close(partial_summary(plot).std_error[0], fit.se()[x])

    @pytest.mark.parametrize(
        "formula", ["y ~ z + x", "y ~ z + a", "y ~ z + i(b) | firm"]
    )
    def test_drop_intercept(self, formula):
        data = frame(0)
        self.assert_slope(data, pf.feols(formula, data, drop_intercept=True))

    @pytest.mark.parametrize("formula", ["y ~ 1 | firm", "y ~ 1 | firm + b", "y ~ 1"])
    def test_no_regressors(self, formula):
        data = frame(0)
        fit = pf.feols(formula, data)
        plot = ggplot(data, aes("x")) + pp.stat_model_residual(model=fit)
        assert_close(partial_data(plot).y, fit.resid(), 1e-5)

    @pytest.mark.parametrize("term", ["i(b, ref='l')", "i(b, x)", "C(b)"])
    def test_a_level_found_only_in_a_singleton(self, term):
        data = frame(0)
        data.loc[5, ["firm", "b"]] = 99, "rare"
        fit = pf.feols(f"y ~ z + {term} | firm", data)
        self.assert_slope(data, fit)
        plot = ggplot(data, aes("x" if "x" in term else "b"))
        table = partial_summary(plot + pp.stat_component_residual(model=fit))
        assert_close(table.estimate, fit.coef().drop("z"))

    @pytest.mark.parametrize(
        "order", [slice(None), slice(None, None, -1)], ids=["as fitted", "reversed"]
    )
    @pytest.mark.parametrize("term", ["x.shift(1)", "I(x - x.mean()) + gappy"])
    def test_a_term_that_read_dropped_rows(self, term, order):
        data = frame(0).set_axis(np.arange(96) * 3 + 100)
        self.assert_slope(data[order], pf.feols(f"y ~ z + {term} | firm", data))

    def test_a_collinear_control(self):
        data = frame(0).assign(size=lambda d: d.firm * 2.0)
        self.assert_slope(data, pf.feols("y ~ z + size + x | firm", data))
