"""A scan gives the numbers of the same rows in memory, which R's cases vouch for."""

import numpy as np
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import assert_close, clouds, figure, panel, panels, points, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from plotnine import aes
from plotnine.exceptions import PlotnineWarning
from scans import assert_same, both, records, scan_of, small

import plotnine_partial as pp

pytestmark = pytest.mark.filterwarnings("ignore:.*Removed")
AV, CR = pp.geom_added_variable, pp.geom_component_residual
WEIGHTED = {"weight": "w"}
#: The layers, and any more mappings
FIGURES = {
    "plain": ([AV(controls="z")], {}),
    "no intercept": ([AV(controls="0 + z", add_means=True, vcov="HC0")], {}),
    "factors": ([AV(controls="job * z + C(year)", vcov="HC1")], WEIGHTED),
    "HC3 with effects": ([AV(controls="z", absorb="state", vcov="HC3")], {}),
    "singletons": ([AV(controls="z", absorb="firm + year", cluster="state")], {}),
    "three effects": ([AV(absorb="firm + year^sex + job", add_means=True)], WEIGHTED),
    "two-way": ([AV(controls="z", cluster=["state", "year"])], WEIGHTED),
    "copies": (
        [AV(absorb="year", weight_type="frequency", vcov="HC1")],
        {"weight": "copies"},
    ),
    "facets": ([AV(controls="z + job", cluster="state"), p9.facet_wrap("sex")], {}),
    "margins": ([AV(controls="z"), p9.facet_grid("sex", "year", margins=True)], {}),
    "one fit": ([AV(controls="z", fit_by="plot"), p9.facet_wrap("year")], {}),
    "groups": ([AV(controls="z", fit_by="group")], {"color": "sex"}),
    "colour": ([AV(controls="z", absorb="state")], {"color": "factor(year)"}),
    "terms": ([CR(controls="z + job", center=True), pp.facet_term()], {}),
    "controls": ([AV(), pp.facet_controls({"a": "", "b": "z | firm"})], {}),
    "outcomes": ([AV(controls="job"), pp.facet_outcome(["y", "z"])], {}),
    "square": ([CR(controls="I(x**2) + z", absorb="state", cluster="state")], {}),
    "interaction": ([CR(model="y ~ x * sex + np.log(w)", vcov="HC1")], WEIGHTED),
    "by slice": ([CR(model="y ~ x * sex + z"), p9.facet_wrap("slice")], {}),
    "prediction": ([pp.geom_adjusted_response(controls="z + job", offset="w")], {}),
    "factor": ([CR(controls="z", absorb="year", vcov="HC1")], {"x": "job"}),
    "fitted": ([pp.geom_model_residual(controls="z", against="fitted")], {}),
    "left out": ([pp.geom_model_residual(model="y ~ x")], {"x": "job"}),
}
#: These take knots, slices or a step's place from the sample.
SAMPLED = {
    "spline": ([CR(model="y ~ bs(x, df=5) + z"), p9.facet_wrap("sex")], {}),
    "slices": ([CR(model="y ~ x * z", slices=2)], {}),
    "step": ([CR(model="y ~ x + I(x > 0) + z", cluster="state")], {}),
}
EVERY = FIGURES | SAMPLED


@settings(max_examples=46)
@given(st.sampled_from(list(FIGURES)), st.integers(0, 99), st.integers(90, 700))
def test_the_table_whatever_the_batches_and_their_order(name, seed, batch):
    layers, mapping = FIGURES[name]
    data = records(seed=seed)
    order = ["firm", "x", "job", "name"][seed % 4]
    plots = both(layers, data, lambda d: scan_of(d.sort_values(order)), **mapping)
    with small(batch, sample=100):
        assert_same(*map(pp.partial_summary, plots))


def test_the_table_is_that_of_a_regression_with_dummies():
    data = records().dropna()
    fit = smf.wls("y ~ x + z + C(state) + C(year)", data, weights=data.w).fit(
        cov_type="HC1"
    )
    layer = AV(controls="z", absorb="state + year", vcov="HC1")
    with small(sample=50):
        (row,) = pp.partial_summary(both(layer, data, weight="w")[1]).itertuples()
    assert_close([row.estimate, row.std_error], [fit.params["x"], fit.bse["x"]], 1e-8)
    assert row.n == fit.nobs


def test_knots_do_not_depend_on_the_batches_or_their_order():
    layer, data, tables = CR(model="y ~ bs(x, df=6) + z"), records(), []
    for batch, order in ((100, "x"), (333, "firm")):
        with small(batch, sample=80):
            tables.append(pp.partial_summary(both(layer, data.sort_values(order))[1]))
    assert_same(*tables)


@pytest.mark.parametrize("name", EVERY)
def test_the_bins_and_the_curve(name):
    layers, mapping = EVERY[name]
    plots = both([*layers, pp.geom_partial_bins(bins=6)], **mapping)
    with small(batch=250):
        for what in ("bins", "fit"):
            tables = [pp.partial_data(plot, what) for plot in plots]
            keys = [c for c in ("panel", "color", "slice", "segment") if c in tables[0]]
            tables = [table.sort_values([*keys, "x"]) for table in tables]
            if what == "fit":  # between its ends, its x values depend on the sample
                tables = [
                    table.groupby(keys, observed=True).nth([0, -1]) for table in tables
                ]
            assert_same(*(table.reset_index(drop=True) for table in tables))


@pytest.mark.parametrize("name", ["square", "prediction", "factor", "three effects"])
def test_heights_and_given_bins_need_no_more_than_a_small_sample(name):
    layers, mapping = FIGURES[name]
    plots = both([*layers, pp.geom_partial_bins(bins=[-1, 0, 1.5])], **mapping)
    with small(batch=250, sample=40):
        assert_same(*(pp.partial_data(plot, "bins") for plot in plots))
        ends = (pp.partial_data(plot, "fit").iloc[[0, -1]] for plot in plots)
        assert_same(*(table.reset_index(drop=True) for table in ends))


@pytest.mark.parametrize("name", ["singletons", "colour", "interaction", "controls"])
def test_the_cloud_has_every_row_in_its_place(name):
    layers, mapping = FIGURES[name]
    with small(sample=40):
        drawn = [panels(plot, dpi=30) for plot in both(layers, **mapping)]
    for in_memory, scanned in zip(*drawn, strict=True):
        (want,), (got,) = clouds(in_memory), clouds(scanned)
        repeats = got.counts.astype(int)
        places = np.sort(got.get_offsets().repeat(repeats, axis=0), axis=0)
        assert_close(places, np.sort(want.get_offsets(), axis=0), 0.01)
        colours = np.broadcast_to(got.get_facecolor(), (len(repeats), 4))
        assert_close(repeats @ colours / repeats.sum(), want.get_facecolor().mean(0))


@pytest.mark.parametrize("errors", [{}, {"vcov": "HC1"}, {"cluster": "state"}])
def test_the_smoother_and_its_band(errors):
    layer = CR(
        controls="z", smooth={"se": True, "spread": True}, points=False, **errors
    )
    with small():
        want, got = (panel(plot, dpi=30) for plot in both(layer, weight="w"))
    for first, second in zip(want.lines, got.lines, strict=True):
        assert_close(
            np.interp(first.get_xdata(), *second.get_xydata().T),
            first.get_ydata(),
            0.01,
        )
    widths = (
        np.diff(ax.collections[-1].edges(np.arange(-1.0, 2)), axis=0)
        for ax in (got, want)
    )
    assert_close(*widths, 0.01)


@pytest.mark.parametrize(
    "choice", [{}, {"by": "hat", "n": 3}, {"where": "abs(student) > 3"}, {"by": "-w"}]
)
def test_labels_and_summary(choice):
    layers = [
        AV(controls="z", absorb="state"),
        pp.geom_partial_label(aes(label="name"), **choice),
        pp.geom_partial_summary(),
        p9.facet_wrap("sex"),
    ]
    with small(sample=40):
        want, got = (
            {t for t in texts(figure(plot)) if "row" in t or "SE" in t}
            for plot in both(layers, weight="w")
        )
    assert got == want
    assert len(want) > 3


def test_groups_as_points():
    layers = [
        AV(aes(size="z"), controls="z", collapse="state"),
        pp.geom_partial_label(n=9),
        p9.geom_rug(),
    ]
    plots = both(layers, weight="w")
    with small(sample=40):
        tables = (pp.partial_data(plot).sort_values("x") for plot in plots)
        assert_same(*(table.reset_index(drop=True) for table in tables))
        want, got = (panel(plot) for plot in plots)
    assert_close(*(np.sort(clouds(ax)[0].get_sizes()) for ax in (got, want)))
    assert {t.get_text() for t in got.texts} == {t.get_text() for t in want.texts}


def test_a_sample_serves_stock_layers_and_the_table_of_points():
    layers = [AV(controls="z", sample=50), p9.geom_point(), p9.geom_hline(yintercept=0)]
    in_memory, scanned = both(layers)
    with small(sample=100):
        table, ax = pp.partial_data(scanned), panel(scanned)
    assert_close(points(ax), table[["x", "y"]])
    every = pp.partial_data(in_memory)
    same = every.iloc[abs(every.x.to_numpy() - table[["x"]].to_numpy()).argmin(axis=1)]
    assert_same(same.reset_index(drop=True), table)
    assert len(table) == 50


def test_the_same_rows_are_counted_as_removed():
    messages = []
    for plot in both(
        AV(controls="z", absorb="firm", weight_type="frequency"), weight="copies"
    ):
        with small(sample=40), pytest.warns(PlotnineWarning, match="Removed") as caught:
            pp.partial_summary(plot)
        messages.append(str(caught[0].message))
    assert messages[0] == messages[1]


@pytest.mark.parametrize("gap", ["response", "blank"])
def test_a_level_that_has_one_usable_row_among_many(gap):
    data = records(3000).dropna().reset_index(drop=True)
    data.loc[:400, "job"] = "rare"
    data.loc[1:400, "y" if gap == "response" else "sex"] = (
        np.nan if gap == "response" else " "
    )
    data.loc[0, "w"] = np.nan
    layers = [AV(controls="job + sex"), pp.facet_outcome(["y", "w"])]
    with small(batch=700, sample=20):
        assert_same(*map(pp.partial_summary, both(layers, data)))
