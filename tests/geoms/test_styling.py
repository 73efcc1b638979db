import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import (
    added,
    assert_close,
    band,
    clouds,
    panel,
    points,
    residuals,
    segments,
    whole,
)
from matplotlib.colors import to_hex
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError
from skmisc.loess import loess

import plotnine_partial as pp


def cloud_of(n):
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.normal(size=(n, 4)), columns=["hp", "mpg", "wt", "cyl"])


def parts(geom, data, **params):
    ax = panel(ggplot(data, aes("hp", "mpg")) + geom(controls="wt", **params))
    return len(clouds(ax)), len(ax.lines), len(ax.collections) - len(clouds(ax))


@pytest.mark.parametrize(
    ("geom", "params", "want"),
    [
        (pp.geom_added_variable, {}, (1, 1, 1)),
        (pp.geom_added_variable, {"smooth": True, "band": False}, (1, 2, 0)),
        (pp.geom_added_variable, {"points": False, "line": False}, (0, 0, 1)),
        (pp.geom_added_variable, {"se": False}, (1, 1, 0)),
        (pp.geom_component_residual, {}, (1, 2, 1)),
        (pp.geom_component_residual, {"smooth": False}, (1, 1, 1)),
        (pp.geom_model_residual, {}, (1, 2, 0)),
        (
            pp.geom_model_residual,
            {"line": False, "smooth": {"spread": True}},
            (1, 3, 0),
        ),
    ],
)
def test_parts_can_be_switched(cars, geom, params, want):
    assert parts(geom, cars, **params) == want


def test_parts_can_be_restyled(cars):
    styles = {
        "line": {"color": "black"},
        "band": {"fill": "green", "alpha": 0.5},
        "smooth": {"colour": "purple"},
    }
    ax = panel(
        whole(cars, mapping={"color": "factor(am)"}, points={"shape": "s"}, **styles)
    )
    assert [line.get_color() for line in ax.lines] == ["black", "purple"]
    assert to_hex(ax.collections[1].get_facecolor()[0], True) == "#00800080"
    assert len(clouds(ax)[0].get_paths()[0].vertices) == 5


def test_a_part_takes_only_a_switch_or_a_dict():
    with pytest.raises(PlotnineError, match="dict of styles"):
        pp.geom_added_variable(line="red")


def test_zero_lines(cars):
    horizontal, vertical = segments(panel(whole(cars, zero_lines=True)))
    assert not horizontal[:, 1].any()
    assert not vertical[:, 0].any()


def test_points_shrink_and_fade_with_their_number_unless_set():
    few, many, fixed = (
        clouds(panel(p))[0]
        for p in (
            added(cloud_of(30)),
            added(cloud_of(30_000)),
            added(cloud_of(30_000), size=3, alpha=1),
        )
    )
    assert many.get_sizes()[0] < few.get_sizes()[0] / 4
    assert 0.25 < many.get_facecolor()[0, 3] < few.get_facecolor()[0, 3]
    assert (fixed.get_sizes()[0], fixed.get_facecolor()[0, 3]) == (
        pytest.approx(3.5**2 * np.pi),
        1,
    )


def test_the_smoother_is_a_weighted_loess_of_the_points(cars):
    ax = panel(added(cars, mapping={"weight": "carb"}) + pp.geom_partial_smooth())
    want = loess(
        *residuals(cars, weights=cars.carb).T,
        cars.carb,
        span=2 / 3,
        degree=1,
        surface="direct",
    )
    want.fit()
    x, y = ax.lines[0].get_xydata().T
    assert_close(np.interp(points(ax)[:, 0], x, y), want.outputs.fitted_values, 1e-6)


def test_the_smoother_is_left_out_on_few_distinct_values(cars):
    assert not panel(
        ggplot(cars, aes("gear", "mpg"))
        + pp.stat_component_residual()
        + pp.geom_partial_smooth()
    ).lines


def test_the_smoothers_band_works_on_many_rows():
    x, low, high = band(
        panel(added(cloud_of(100_000)) + pp.geom_partial_smooth(se=True))
    )
    assert 0.01 < (high - low)[abs(x).argmin()] < 0.03


def test_a_residual_plot_against_a_variable_left_out(cars):
    ax = panel(
        ggplot(cars, aes(x="qsec")) + pp.geom_model_residual(model="mpg ~ wt + cyl")
    )
    assert_close(points(ax), np.column_stack([cars.qsec, residuals(cars)[:, 1]]))


def test_sample_thins_only_the_points_and_keeps_the_labelled_ones():
    data, extras = cloud_of(3_000), [pp.geom_partial_label(n=2)]
    full, thin, again = (
        panel(whole(data, smooth=True, sample=size) + extras)
        for size in (None, 100, 100)
    )
    assert 100 <= len(points(thin)) <= 102
    assert_close(points(thin), points(again), 0)
    for a, b in zip(full.lines, thin.lines, strict=True):
        assert_close(a.get_xydata(), b.get_xydata(), 0)
    assert [t.get_text() for t in thin.texts] == [t.get_text() for t in full.texts]
    assert all(
        (points(thin) == points(full)[int(t.get_text())]).all(axis=1).any()
        for t in thin.texts
    )


@pytest.mark.parametrize("flip", [None, p9.coord_flip()])
def test_the_fast_rug(cars, flip):
    ax = panel(added(cars) + pp.geom_partial_rug(sides="br") + flip)
    x, y = residuals(cars).T
    order = -1 if flip else 1
    assert_close(points(ax, 1), np.column_stack([x, 0 * x])[:, ::order])
    assert_close(points(ax, 2), np.column_stack([0 * y + 1, y])[:, ::order])


def test_ink_turns_light_on_a_dark_theme(cars):
    ax = panel(whole(cars) + pp.geom_partial_summary() + p9.theme_dark())
    assert (
        to_hex(clouds(ax)[0].get_facecolor()[0])
        == to_hex(ax.texts[0].get_color())
        == "#ffffff"
    )


def test_many_fits_in_a_panel_each_keep_their_slope_and_band():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.random(1500), "y": rng.random(1500)})
    data["g"] = data.index // 10
    layer = pp.geom_added_variable(aes(group="g"), fit_by="group", points=False)
    bands, lines = panel(ggplot(data, aes("x", "y")) + layer).collections
    slopes = [np.polyfit(*line.T, 1)[0] for line in lines.get_segments()]
    assert_close(slopes, [np.polyfit(d.x, d.y, 1)[0] for _, d in data.groupby("g")])
    assert len(bands.get_paths()) == 150
