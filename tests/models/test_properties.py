from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import assert_close, assert_shows, panel, saved
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from plotnine import aes, ggplot

import plotnine_partial as pp

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank")
GEOMS = st.sampled_from(
    [pp.geom_added_variable, pp.geom_component_residual, pp.geom_model_residual]
)


@dataclass
class Case:
    data: pd.DataFrame
    controls: list
    absorb: list
    vcov: str

    def layer(self, geom=pp.geom_added_variable):
        return geom(
            controls=self.controls, absorb=self.absorb, vcov=self.vcov, na_rm=True
        )

    def plot(self, geom=pp.geom_added_variable, data=None):
        return ggplot(
            self.data if data is None else data, aes("x", "y", weight="w")
        ) + self.layer(geom)

    def dummy_fit(self):
        rows = self.data.dropna(subset=["x", "y", *self.controls, *self.absorb]).query(
            "w > 0"
        )
        for _ in range(len(rows)):
            for name in self.absorb:
                rows = rows[rows.duplicated(name, keep=False)]
        formula = " + ".join(
            ["y ~ x", *self.controls, *(f"C({name})" for name in self.absorb)]
        )
        return smf.wls(formula, rows, weights=rows.w).fit(
            cov_type=self.vcov.replace("iid", "nonrobust"), use_t=True
        )


@st.composite
def cases(draw):
    rng, n = (
        np.random.default_rng(draw(st.integers(0, 2**32))),
        draw(st.integers(50, 120)),
    )
    data = pd.DataFrame(
        rng.normal(size=(n, 4)) @ rng.normal(size=(4, 4)), columns=["x", "y", "a", "b"]
    )
    data["kind"] = rng.choice(list("pqr"), n)
    for name in "fgh":
        data[name] = rng.integers(0, draw(st.integers(2, 12)), n)
    data = data.mask(rng.random(data.shape) < draw(st.sampled_from([0, 0.03])))
    data["w"] = rng.choice(
        draw(st.sampled_from([[1], [0, 1, 1, 2, 5], [0.01, 1, 30]])), n
    )
    controls, absorb = (
        draw(st.lists(st.sampled_from(names), unique=True))
        for names in (["a", "b", "kind"], list("fgh"))
    )
    case = Case(data, controls, absorb, draw(st.sampled_from(["iid", "HC0", "HC1"])))
    assume(data.dropna().query("w > 0").shape[0] > 38)
    return case


@given(cases())
def test_the_drawn_slope_and_band_equal_the_dummy_variable_fit(case):
    assert_shows(panel(case.plot(), dpi=20), case.dummy_fit(), "x")


@given(cases(), GEOMS, st.randoms(), st.floats(-9, 9), st.floats(-6, 6))
def test_shuffling_and_rescaling_change_nothing(
    case, geom, random, control_power, weight_power
):
    order = random.sample(range(len(case.data)), len(case.data))
    changed = case.data.assign(
        a=case.data.a * 10**control_power, w=case.data.w * 10**weight_power
    ).iloc[order]
    before, after = case.plot(geom), case.plot(geom, changed)
    moved = (
        pp.partial_data(after)
        .assign(row=lambda d: np.array(order)[d.row])
        .sort_values("row")
    )
    for name in ("row", "x", "y", "hat"):
        assert_close(moved[name], pp.partial_data(before)[name], 1e-6)
    for name in ("estimate", "std_error", "df"):
        assert_close(
            pp.partial_summary(after)[name], pp.partial_summary(before)[name], 1e-6
        )


@settings(max_examples=10)
@given(cases(), st.permutations(range(4)))
def test_the_order_of_layers_moves_nothing(case, order):
    layers = [case.layer(), p9.geom_point(), p9.geom_line(), pp.geom_partial_smooth()]

    def coordinates(order):
        ax = panel(
            ggplot(case.data, aes("x", "y", weight="w")) + [layers[i] for i in order],
            dpi=20,
        )
        drawn = [line.get_xydata() for line in ax.lines] + [
            c.get_offsets() for c in ax.collections
        ]
        return np.sort(np.concatenate(drawn), axis=0)

    assert_close(coordinates(order), coordinates(range(4)))


@settings(max_examples=10)
@given(cases(), GEOMS)
def test_inputs_are_unchanged_and_a_second_save_is_identical(case, geom):
    original, controls = case.data.copy(deep=True), list(case.controls)
    plot = (
        case.plot(geom)
        + pp.geom_partial_label()
        + pp.geom_partial_bins()
        + p9.theme(dpi=40)
    )
    mappings = [dict(layer.mapping) for layer in plot.layers]
    first = saved(plot)
    pp.partial_data(plot)
    assert saved(plot) == first
    pd.testing.assert_frame_equal(case.data, original)
    assert case.controls == controls
    assert [dict(layer.mapping) for layer in plot.layers] == mappings


@settings(max_examples=15)
@given(cases())
def test_a_fitted_result_is_unchanged_and_equals_its_formula(case):
    fit = case.dummy_fit()
    exog, params = fit.model.exog.copy(), fit.params.copy()
    plot = ggplot(case.data, aes(x="x")) + pp.stat_added_variable(model=fit, na_rm=True)
    columns = ["row", "x", "y", "hat"]
    assert_close(pp.partial_data(plot)[columns], pp.partial_data(case.plot())[columns])
    assert (fit.model.exog == exog).all()
    assert fit.params.equals(params)
