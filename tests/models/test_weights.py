"""Frequency weights against the expanded table, and survey weights in any unit."""

import numpy as np
import pyfixest as pf
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import added, assert_close, assert_refused, band, dataset, panel
from plotnine import aes, ggplot

import plotnine_partial as pp
from plotnine_partial import partial_data, partial_summary

KINDS = [pp.geom_added_variable, pp.geom_component_residual, pp.geom_model_residual]
LINEAR, COUNTS = "mag ~ depth + lat", "stations ~ depth + mag"
MODELS = {
    "OLS": {"model": LINEAR},
    "HC1": {"model": LINEAR, "vcov": "HC1"},
    "HC3": {"model": LINEAR, "vcov": "HC3"},
    "clustered": {"model": LINEAR, "cluster": "zone"},
    "absorbed": {"model": LINEAR + " | zone"},
    "a spline": {"model": "mag ~ depth + bs(lat, df=5)"},
    "Poisson": {"model": COUNTS, "family": "poisson"},
    "gamma": {"model": COUNTS, "family": "gamma", "vcov": "HC0"},
}


@pytest.fixture
def quakes():
    data = dataset("datasets/quakes").head(90)
    rng = np.random.default_rng(0)
    return data.assign(copies=rng.integers(1, 7, 90), zone=np.arange(90) % 9)


def expanded(data):
    return data.loc[data.index.repeat(data.copies)]


def assert_same_as_expanded(weighted, long, copies):
    for column in ("estimate", "std_error", "df", "partial_r2", "n"):
        assert_close(
            partial_summary(weighted)[column], partial_summary(long)[column], 1e-6
        )
    rows, first_copies = partial_data(weighted), np.cumsum(copies) - copies
    twins = partial_data(long).iloc[first_copies]
    for column in ("x", "y", "hat", "cooks_d", "student", "dfbetas"):
        assert_close(rows[column], twins[column], 1e-6)
    bins = pp.geom_partial_bins(bins=5)
    got, want = (partial_data(plot + bins, "bins") for plot in (weighted, long))
    for column in ("x", "y", "ymin", "ymax", "count"):
        assert_close(got[column], want[column], 1e-6)


def both(data, geom, **params):
    weighted = ggplot(data, aes("depth", weight="copies"))
    weighted += geom(weight_type="frequency", **params)
    return weighted, ggplot(expanded(data), aes("depth")) + geom(**params)


@pytest.mark.parametrize("geom", KINDS)
@pytest.mark.parametrize("name", MODELS)
def test_frequencies_equal_the_expanded_table(quakes, name, geom):
    assert_same_as_expanded(*both(quakes, geom, **MODELS[name]), quakes.copies)


@pytest.mark.parametrize("name", ["OLS", "HC1", "clustered", "Poisson"])
def test_the_smoother_counts_frequencies(quakes, name):
    parts = {"band": False, "line": False, "smooth": {"se": True}}
    plots = both(quakes, pp.geom_component_residual, **MODELS[name], **parts)
    got, want = (band(panel(plot, dpi=30)) for plot in plots)
    assert_close(got[1] + got[2], want[1] + want[2], 1e-3)
    assert_close(got[2] - got[1], want[2] - want[1], 0.02)


def test_slices_and_the_default_bins_count_frequencies(quakes):
    plots = both(quakes, pp.geom_component_residual, model="mag ~ depth * lat")
    got, want = (partial_data(plot, "fit") for plot in plots)
    assert list(got.slice.unique()) == list(want.slice.unique())
    plots = both(quakes, pp.geom_component_residual, model=LINEAR)
    got, want = (partial_data(plot + pp.geom_partial_bins(), "bins") for plot in plots)
    assert_close(got.y, want.y)


@pytest.mark.parametrize("geom", KINDS)
@pytest.mark.parametrize("library", ["statsmodels", "pyfixest"])
def test_a_results_frequencies_are_read(quakes, library, geom):
    if library == "pyfixest":
        params = MODELS["absorbed"]
        fit = pf.feols(
            params["model"], quakes, "iid", weights="copies", weights_type="fweights"
        )
    else:
        params, family = MODELS["Poisson"], sm.families.Poisson()
        fit = smf.glm(COUNTS, quakes, family=family, freq_weights=quakes.copies).fit(
            tol=1e-12
        )
    weighted = ggplot(quakes, aes("depth")) + geom(model=fit)
    assert_same_as_expanded(weighted, both(quakes, geom, **params)[1], quakes.copies)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
@pytest.mark.parametrize("params", [{}, {"cluster": "zone"}, {"vcov": "iid"}], ids=str)
def test_the_unit_of_a_survey_weight_is_no_evidence(quakes, params, unit):
    def tables(weight):
        plot = added(
            quakes.assign(w=weight),
            "depth",
            "stations",
            {"weight": "w"},
            model=COUNTS,
            family="poisson",
            weight_type="sampling",
            **params,
        )
        bins = partial_data(plot + pp.geom_partial_bins(bins=4), "bins")
        return partial_summary(plot).std_error, partial_data(plot).cooks_d, bins.ymax

    for got, want in zip(
        tables(quakes.copies * unit), tables(quakes.copies), strict=True
    ):
        assert_close(got, want, 1e-6)


@pytest.mark.parametrize("y", ["stations", "stations / 2", "stations * 1.37"])
def test_large_survey_weights_are_not_taken_for_exposures(quakes, y):
    quakes["w"] = np.random.default_rng(0).uniform(900, 5000, 90)
    plot = added(quakes, "depth", y, {"weight": "w"}, controls="mag", family="poisson")
    assert_refused(plot, "weight_type")


def test_survey_weights_on_a_share_are_not_taken_for_trials(quakes):
    quakes["share"] = 0.2 + quakes.stations / 200.3
    quakes["w"] = np.random.default_rng(0).integers(3000, 9000, 90)
    plot = added(
        quakes, "depth", "share", {"weight": "w"}, controls="mag", family="binomial"
    )
    assert_refused(plot, "weight_type")


@pytest.mark.parametrize("digits", [15, 4, 3])
def test_trials_need_no_weight_type(quakes, digits):
    quakes["trials"] = quakes.stations + 20 * quakes.copies
    quakes["share"] = (quakes.stations / quakes.trials).round(digits)
    fit = smf.glm(
        "share ~ depth + mag",
        quakes,
        family=sm.families.Binomial(),
        var_weights=quakes.trials,
    ).fit(tol=1e-12)
    plot = added(
        quakes,
        "depth",
        "share",
        {"weight": "trials"},
        controls="mag",
        family="binomial",
    )
    assert_close(partial_summary(plot).std_error[0], fit.bse["depth"], 1e-6)
