import numpy as np
import pandas as pd
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import added, panel, panels, points, whole
from hypothesis import given
from hypothesis import strategies as st
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

from plotnine_partial import facet_term, geom_partial_summary, stat_component_residual
from plotnine_partial.figure.rounding import to_precision_of


def text_of(plot, **params):
    return (
        panel(plot + geom_partial_summary(**params))
        .texts[0]
        .get_text()
        .replace("\u2212", "~")
    )


def test_default_text(cars):
    # R: estimate -0.018038, error 0.011876, p 0.1400
    assert (
        text_of(added(cars))
        == "b = ~0.018 (SE 0.012)\np = 0.14, n = 32\npartial R² = 0.08"
    )
    assert "p < 0.001" in text_of(added(cars, "wt", controls="hp"))


def test_a_format_picks_the_fields(cars):
    text = text_of(added(cars), format="{term}: {estimate:.4f} {interval} {test} {{$}}")
    assert text == "hp: ~0.0180 [~0.042, 0.006] t(28) = ~1.52 {$}"


@pytest.mark.parametrize(
    "format", ["{slope}", "{estimate.__class__}", "{", "{n:q}", "{p:.3f}"]
)
def test_a_bad_format_is_refused(cars, format):
    with pytest.raises(PlotnineError, match="format="):
        text_of(added(cars), format=format)


def test_a_factor_gets_the_joint_test(prestige, r):
    plot = ggplot(prestige, aes("type", "prestige")) + stat_component_residual(
        controls="income + education"
    )
    statistic, p = r["type_test"]
    assert text_of(plot).startswith(f"F(2, 93) = {statistic:.2f}\np = {p:.3f}, n = 98")


def test_one_format_serves_a_grid_with_a_factor(prestige):
    plot = (
        ggplot(prestige)
        + stat_component_residual(model="prestige ~ women + type")
        + facet_term()
    )
    axes = panels(plot + geom_partial_summary(format="b = {estimate}"))
    fit = smf.ols("prestige ~ women + type", prestige).fit()
    assert axes[0].texts[0].get_text().startswith("b = ")
    assert axes[1].texts[0].get_text().split("\n") == [
        f"type = {level}: b = {fit.params[f'type[T.{level}]']:.1f}"
        for level in ("prof", "wc")
    ]


def test_each_group_has_its_line_of_text(cars):
    ax = panel(
        whole(cars, mapping={"color": "factor(am)"}, fit_by="group")
        + geom_partial_summary()
    )
    first, second = ax.texts
    assert first.get_text().startswith("am = 0: b = \u22120.024")
    assert second.get_color() == ax.lines[1].get_color()
    assert not first.get_window_extent().overlaps(second.get_window_extent())


@pytest.mark.parametrize(
    "turn", [None, p9.scale_x_reverse(), p9.scale_y_reverse(), p9.coord_flip()]
)
def test_it_takes_an_empty_corner(cars, turn):
    ax = panel(
        whole(cars, "wt", controls="hp") + geom_partial_summary() + turn,
        width=3.5,
        height=3,
    )
    box = ax.texts[0].get_window_extent()
    assert ax.bbox.contains(*box.min)
    assert ax.bbox.contains(*box.max)
    for ink in (points(ax), ax.lines[0].get_xydata()):
        assert not box.count_contains(ax.transData.transform(ink))


@pytest.mark.parametrize("turn", [None, p9.coord_flip(), p9.facet_wrap("half")])
def test_the_axis_makes_room_when_no_corner_is_free(turn):
    data = pd.DataFrame(np.random.default_rng(0).random((2000, 2)), columns=["x", "y"])
    plot = whole(data.assign(half=data.index % 2), "x", "y", controls=None) + turn
    for ax in panels(plot + geom_partial_summary(), width=5, height=3.5):
        assert (
            not ax.texts[0]
            .get_window_extent()
            .count_contains(ax.transData.transform(points(ax)))
        )


def test_a_corner_can_be_named(cars):
    ax = panel(whole(cars) + geom_partial_summary(corner="bottom left"))
    assert (
        ax.transAxes.inverted().transform(ax.texts[0].get_window_extent().max) < 0.4
    ).all()


def test_its_interval_has_the_level_of_the_band(cars):
    # 0.018038 -/+ 1.7011 * 0.011876
    assert text_of(whole(cars, level=0.9), format="{interval}") == "[~0.038, 0.002]"


def test_a_pooled_fit_says_so(cars):
    plot = whole(cars, fit_by="plot") + p9.facet_wrap("am") + geom_partial_summary()
    assert all(
        "one fit for all panels" in ax.texts[0].get_text() for ax in panels(plot)
    )


@given(st.floats(-1e4, 1e4), st.integers(-14, 12))
def test_an_estimate_is_rounded_well_within_its_error(t, power):
    std_error = 3.3 * 10.0**power
    text = (
        to_precision_of(t * std_error, std_error)
        .replace("\u2212", "-")
        .replace(",", "")
    )
    number = float(
        text.replace("\u00d710", "e").translate(
            str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
        )
    )
    assert np.isclose(number, t * std_error, rtol=1e-5, atol=0.02 * std_error)
