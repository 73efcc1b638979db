"""What every estimator and every adapter owes. A new one adds a line to LINES."""

# ruff: noqa: E501

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import assert_close, drawn_interval, panel, points, slope, texts
from plotnine import aes, ggplot
from scipy import stats
from scipy.linalg import toeplitz
from sklearn.linear_model import LinearRegression

from plotnine_partial import (
    geom_added_variable,
    geom_partial_summary,
    partial_data,
    partial_summary,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*Removed")
GAPS = [3, 40, 41, 119]


def frame():
    """120 rows, of which those in GAPS lack x or z."""
    rng = np.random.default_rng(0)
    d = pd.DataFrame(rng.normal(size=(120, 3)), columns=["z", "instrument", "noise"])
    d["firm"], d["year"] = np.divmod(np.arange(120), 8)
    effect = rng.normal(size=15)[d.firm]
    d["x"] = 0.5 * d.z + d.instrument + 0.5 * effect + rng.normal(size=120)
    signal = 0.4 * d.x - 0.3 * d.z + 0.5 * effect
    d["y"] = signal + d.noise * (1 + abs(d.z))
    d["event"] = (rng.logistic(size=120) < signal) * 1
    d["visits"] = rng.poisson(np.exp(0.5 + 0.5 * signal))
    d["time"] = rng.gamma(4, np.exp(0.2 * signal))
    d["w"], d["copies"] = rng.uniform(0.5, 3, 120), rng.integers(1, 4, 120)
    d["hits"] = rng.binomial(6, stats.logistic.cdf(signal))
    d["misses"] = 6 - d.hits
    d.loc[GAPS[:2], "x"] = d.loc[GAPS[2:], "z"] = np.nan
    return d


@dataclass(frozen=True)
class Line:
    #: From a frame to the layer's parameters
    params: Callable
    #: From a frame to the source's estimate for x, its error and, if known, its df
    table: Callable
    mapping: dict = field(default_factory=dict)
    needs: str = "statsmodels"
    tolerance: float = 1e-6
    points_have_the_slope: bool = True


def sm_table(fit):
    df = getattr(fit, "df_resid_inference", None) or getattr(fit, "df_resid", None)
    return fit.params["x"], fit.bse["x"], df if fit.use_t else np.inf


def pf_table(fit):
    return fit.coef()["x"], fit.se()["x"]


def ours(model, source, table=sm_table, weight=None, needs="statsmodels", **params):
    """An estimator that we fit, beside another library's fit to the complete rows."""
    return Line(
        lambda d: {"model": model, **params},
        lambda d: table(source(d.dropna())),
        {"weight": weight} if weight else {},
        needs,
    )


def result(fit, table=sm_table, needs="statsmodels", tolerance=1e-6):
    """A fitted result, beside its own table. `fit` gets the rows with gaps too."""
    return Line(
        lambda d: {"model": fit(d)}, lambda d: table(fit(d)), {}, needs, tolerance
    )


def feols(*args, **kwargs):
    import pyfixest

    return pyfixest.feols(*args, **kwargs)


def fepois(*args, **kwargs):
    import pyfixest

    return pyfixest.fepois(*args, iwls_tol=1e-12, **kwargs)


def lm_table(fit):
    return fit.params["x"], fit.std_errors["x"]


def linearmodels(kind, formula, d, **errors):
    import linearmodels

    d = d.dropna() if kind == "IV2SLS" else d.dropna().set_index(["firm", "year"])
    return getattr(linearmodels, kind).from_formula(formula, d).fit(**errors)


def lifelines_cox(d):
    from lifelines import CoxPHFitter

    options = {"precision": 1e-12, "r_precision": 1e-14}
    return CoxPHFitter().fit(
        d.dropna(), "time", "event", formula="x + z", fit_options=options
    )


def double_ml(d):
    import doubleml

    data = doubleml.DoubleMLData(d.dropna(), "y", "x", ["z"])
    model = doubleml.DoubleMLPLR(
        data, LinearRegression(), LinearRegression(), draw_sample_splitting=False
    )
    fold = d.dropna().year.to_numpy()
    model.set_sample_splitting(
        [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(8)]
    )
    return model.fit()


def dml_table(fit):
    return fit.coef[0], fit.se[0]


def phreg_table(fit):
    return fit.params[0], fit.bse[0]


def negative_binomial(d):
    """As in R's glm.nb, the errors take the dispersion as known."""
    alpha = (
        smf.negativebinomial("hits ~ x + z", d.eval("hits = hits**2"))
        .fit(method="newton", disp=0)
        .params["alpha"]
    )
    return glm("I(hits**2)", d, F.NegativeBinomial(alpha=alpha))


def glm(response, d, family, fit=None, **kwargs):
    model = smf.glm(f"{response} ~ x + z", d, family=family, **kwargs)
    return model.fit(**{"tol": 1e-13, **(fit or {})})


def expanded(d):
    return d.loc[d.index.repeat(d.copies)]


def by_firm(d):
    return {
        "cov_type": "cluster",
        "cov_kwds": {"groups": d.dropna().firm},
        "use_t": True,
    }


Y, F, LINKS, T = "y ~ x + z", sm.families, sm.families.links, {"use_t": True}
IV = "y ~ z | x ~ instrument"
FIXEST = {"table": pf_table, "needs": "pyfixest"}
# fmt: off
LINES = {
    "OLS": ours(Y, lambda d: smf.ols(Y, d).fit()),
    "HC3": ours(Y, lambda d: smf.ols(Y, d).fit(cov_type="HC3", **T), vcov="HC3"),
    "precision weights": ours(Y, lambda d: smf.wls(Y, d, weights=d.w).fit(), weight="w"),
    "frequency weights": ours(Y, lambda d: smf.ols(Y, expanded(d)).fit(), weight="copies", weight_type="frequency"),
    "sampling weights": ours(Y, lambda d: smf.wls(Y, d, weights=d.w).fit(cov_type="HC1", **T), weight="w", weight_type="sampling"),
    "absorbed": ours(Y + " | firm + year", lambda d: smf.ols(Y + " + C(firm) + C(year)", d).fit()),
    "clustered": ours(Y, lambda d: smf.ols(Y, d).fit(**by_firm(d)), cluster="firm"),
    "absorbed and clustered": ours(Y + " | firm", lambda d: feols(Y + " | firm", d, vcov={"CRV1": "firm"}), cluster="firm", **FIXEST),
    "logit": ours("event ~ x + z", lambda d: glm("event", d, F.Binomial()), family="binomial"),
    "probit": ours("event ~ x + z", lambda d: glm("event", d, F.Binomial(LINKS.Probit())), family=F.Binomial(LINKS.Probit())),
    "binomial counts": ours("hits + misses ~ x + z", lambda d: glm("hits + misses", d, F.Binomial()), family="binomial"),
    "Poisson": ours("visits ~ x + z", lambda d: glm("visits", d, F.Poisson(), exposure=d.w), family="poisson", offset="np.log(w)"),
    "gamma": ours("time ~ x + z", lambda d: glm("time", d, F.Gamma(), T), family="gamma"),
    "inverse Gaussian": ours("time ~ x + z", lambda d: glm("time", d, F.InverseGaussian(LINKS.Log()), T), family=F.InverseGaussian(LINKS.Log())),
    "quasi-Poisson": ours("visits ~ x + z", lambda d: glm("visits", d, F.Poisson(), {"scale": "X2", **T}), family="quasipoisson"),
    "negative binomial": ours("I(hits**2) ~ x + z", negative_binomial, family="negative_binomial"),
    "Poisson with effects": ours("visits ~ x + z | firm", lambda d: smf.glm("visits ~ x + z + C(firm)", d, family=F.Poisson()).fit(tol=1e-13), family="poisson"),
    "2SLS": ours(IV, lambda d: feols(IV, d, vcov="hetero"), vcov="HC1", **FIXEST),
    "learner": ours(Y, double_ml, dml_table, needs="doubleml", learner=LinearRegression(), folds="year"),
    "statsmodels OLS": result(lambda d: smf.ols(Y, d).fit()),
    "statsmodels OLS on arrays": result(lambda d: sm.OLS(d.y, sm.add_constant(d[["x", "z"]]), missing="drop").fit()),
    "statsmodels WLS": result(lambda d: smf.wls(Y, d, weights=d.w).fit(cov_type="HC2")),
    "statsmodels clustered": result(lambda d: smf.ols(Y, d).fit(**by_firm(d))),
    "statsmodels Logit": result(lambda d: smf.logit("event ~ x + z", d).fit(disp=0)),
    "statsmodels Probit": result(lambda d: smf.probit("event ~ x + z", d).fit(disp=0)),
    "statsmodels Poisson": result(lambda d: smf.poisson("visits ~ x + z", d, exposure=d.w).fit(disp=0)),
    "statsmodels NegativeBinomial": result(lambda d: smf.negativebinomial("visits ~ x + z", d).fit(disp=0), tolerance=1e-4),
    "statsmodels GLM": result(lambda d: glm("time", d, F.Gamma(LINKS.Log()))),
    "statsmodels GLM of counts": result(lambda d: glm("hits + misses", d, F.Binomial())),
    "statsmodels GLM with frequencies": result(lambda d: glm("visits", d, F.Poisson(), freq_weights=d.copies)),
    "statsmodels GLM with a fixed scale": result(lambda d: glm("visits", d, F.Poisson(), {"scale": 2.5})),
    "pyfixest": result(lambda d: feols(Y, d, vcov="hetero"), **FIXEST),
    "pyfixest with effects": result(lambda d: feols(Y + " | firm + year", d, weights="w", vcov={"CRV1": "firm"}), **FIXEST),
    "pyfixest with frequencies": result(lambda d: feols(Y + " | firm", d, weights="copies", weights_type="fweights"), **FIXEST),
    "pyfixest IV": result(lambda d: feols(IV, d), **FIXEST),
    "pyfixest Poisson": result(lambda d: fepois("visits ~ x + z | firm", d), tolerance=1e-4, **FIXEST),
    "linearmodels IV2SLS": result(lambda d: linearmodels("IV2SLS", "y ~ 1 + z + [x ~ instrument]", d), lm_table, "linearmodels"),
    "linearmodels PanelOLS": result(lambda d: linearmodels("PanelOLS", Y + " + EntityEffects", d, cov_type="robust"), lm_table, "linearmodels"),
    "linearmodels RandomEffects": result(lambda d: linearmodels("RandomEffects", Y + " + 1", d), lm_table, "linearmodels"),
    "statsmodels MixedLM": result(lambda d: smf.mixedlm(Y, d.dropna(), groups="firm").fit(), lambda f: (f.fe_params["x"], f.bse_fe["x"])),
    "statsmodels GLS": result(lambda d: smf.gls(Y, d.dropna(), sigma=toeplitz(0.5 ** np.arange(116))).fit()),
    "statsmodels GEE": result(lambda d: smf.gee(Y, "firm", d.dropna(), cov_struct=sm.cov_struct.Exchangeable()).fit(ctol=1e-10)),
    "statsmodels RLM": result(lambda d: smf.rlm(Y, d).fit(), tolerance=1e-5),
    "statsmodels QuantReg": replace(result(lambda d: smf.quantreg(Y, d).fit(q=0.75)), points_have_the_slope=False),
    "statsmodels PHReg": result(lambda d: smf.phreg("time ~ x + z", d.dropna(), status="event").fit(), phreg_table, tolerance=1e-5),
    "lifelines CoxPHFitter": result(lifelines_cox, lambda f: (f.params_["x"], f.standard_errors_["x"]), "lifelines", 1e-4),
    "DoubleML": result(double_ml, dml_table, "doubleml"),
}
# fmt: on


@pytest.fixture(params=LINES)
def name(request):
    pytest.importorskip(LINES[request.param].needs)
    return request.param


@cache
def made(name):
    line = LINES[name]
    return line.params(frame()), line.table(frame())


def plot_of(name, data):
    params, _ = made(name)
    return ggplot(data, aes(x="x", **LINES[name].mapping)) + geom_added_variable(
        **params
    )


def test_the_figure_is_the_sources_table(name):
    _, (estimate, error, *df) = made(name)
    tolerance, plot = LINES[name].tolerance, plot_of(name, frame())
    (row,) = partial_summary(plot).itertuples()
    assert_close(row.estimate, estimate, tolerance)
    assert_close(row.std_error, error, tolerance)
    assert df in ([], [row.df])

    summary = geom_partial_summary(format="{estimate:.3f} ({std_error:.3f})")
    ax = panel(plot + summary, dpi=30)
    (x, y), weight = points(ax).T, partial_data(plot).weight.to_numpy()
    if LINES[name].points_have_the_slope:
        assert_close((weight * x) @ y / ((weight * x) @ x), estimate, tolerance)
    assert_close(slope(ax.lines[0]), estimate, tolerance)
    interval = stats.t.interval(0.95, row.df, estimate, error)
    assert_close(drawn_interval(ax), interval, tolerance)
    printed = [text.replace("\u2212", "-") for text in texts(ax.figure)]
    assert f"{estimate:.3f} ({error:.3f})" in printed


def test_each_point_stays_with_its_row(name):
    data = frame()
    straight = partial_data(plot_of(name, data)).set_index("row")
    assert list(straight.index) == list(data.index.drop(GAPS))

    order = np.random.default_rng(1).permutation(len(data))
    shuffled = partial_data(plot_of(name, data.iloc[order].reset_index(drop=True)))
    shuffled = shuffled.set_index(order[shuffled.row]).sort_index()
    assert list(shuffled.index) == list(straight.index)
    for column in ("x", "y", "weight"):
        assert_close(shuffled[column], straight[column], LINES[name].tolerance)
