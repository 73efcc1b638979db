"""A partial plot is an ordinary plotnine plot."""

import copy
import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import (
    added,
    assert_close,
    assert_shows,
    band,
    clouds,
    figure,
    panel,
    panels,
    points,
    poisson_that_calls,
    residuals,
    saved,
    slope,
    texts,
    whole,
)
from matplotlib.colors import to_hex
from PIL import Image
from plotnine import aes, after_stat, ggplot
from plotnine.exceptions import PlotnineError, PlotnineWarning
from plotnine.layer import Layers

import plotnine_partial as pp

FORMULA = "mpg ~ hp + wt + cyl"


def test_the_main_job(cars):
    layers = [
        pp.geom_partial_fit(),
        p9.geom_smooth(method="lm"),
        p9.geom_rug(),
        p9.facet_wrap("am"),
    ]
    for ax, (_, rows) in zip(
        panels(added(cars) + layers), cars.groupby("am"), strict=True
    ):
        fit = smf.ols(FORMULA, rows).fit()
        assert_close(points(ax), residuals(rows))
        assert_shows(ax, fit, "hp")
        assert_close(slope(ax.lines[1]), fit.params["hp"])


def test_one_fit_for_each_panel_however_many_layers(cars):
    calls = []
    figure(
        whole(cars, y="carb", family=poisson_that_calls(lambda: calls.append(1)))
        + pp.geom_partial_label()
        + pp.geom_partial_summary()
        + pp.facet_term(by="am")
    )
    assert len(calls) == 2


def test_margins_are_fitted_to_all_their_rows(cars):
    axes = panels(
        whole(cars, controls="wt + vs") + p9.facet_grid(cols="vs", margins=True)
    )
    assert_close(points(axes[0]), residuals(cars[cars.vs == 0], controls="wt"))
    assert_close(points(axes[2]), residuals(cars, controls="wt + vs"))


def test_facets_by_an_expression(cars):
    table = pp.partial_summary(added(cars) + p9.facet_wrap("qsec > 18"))
    assert table.n.tolist() == cars.groupby(cars.qsec > 18).size().tolist()
    assert table["qsec > 18"].tolist() == [False, True]


def test_fit_by_plot(cars):
    for ax, am in zip(
        panels(whole(cars, fit_by="plot") + p9.facet_wrap("am")), (0, 1), strict=True
    ):
        assert_close(points(ax), residuals(cars)[cars.am == am])
        assert_close(slope(ax.lines[0]), -0.018038102143107)


def test_fit_by_group_gives_each_line_its_colour(cars):
    plot = whole(
        cars, mapping={"color": "factor(am)"}, fit_by="group"
    ) + p9.scale_color_manual(["red", "blue"])
    ax = panel(plot)
    assert [line.get_color() for line in ax.lines] == ["red", "blue"]
    assert_close(
        [slope(line) for line in ax.lines], [-0.024292212045889, -0.007558227770945]
    )
    assert pp.partial_summary(plot)["factor(am)"].tolist() == [0, 1]


def test_a_panel_that_cannot_be_fitted_is_left_empty(cars):
    with pytest.warns(PlotnineWarning, match="Left empty: gear = 5.*too few rows"):
        axes = panels(whole(cars, controls="wt + qsec + disp") + p9.facet_wrap("gear"))
    assert [len(ax.lines) for ax in axes] == [1, 1, 0]


@pytest.mark.parametrize("scales", ["free", "free_y"])
def test_an_empty_panel_leaves_the_other_free_scales_alone(cars, scales):
    with pytest.warns(PlotnineWarning, match="Left empty"):
        axes = panels(
            whole(cars, controls="wt + qsec + disp")
            + p9.facet_wrap("gear", scales=scales)
        )
    for ax in axes[:2]:
        assert ax.viewLim.count_contains(points(ax)) == len(points(ax)) > 10


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda d: added(d, mapping={"weights": "carb"}), r"Use aes\(weight=\)"),
        (lambda d: added(d, mapping={"cluster": "carb"}), "parameter cluster="),
        (lambda d: whole(d, weights="carb"), r"Use aes\(weight=\)"),
        (lambda d: whole(d, weight="carb"), r"Use aes\(weight=\)"),
        (lambda d: whole(d, vcov={"CRV1": "carb"}), "cluster="),
        (lambda d: whole(d, controls="wt + wt**2"), r"I\(wt\*\*2\)"),
        (lambda d: whole(d, controls="np.log(wt)^2"), "For a power"),
        (lambda d: whole(d, absorb="cyl[wt]"), r"C\(cyl\):wt"),
        (lambda d: added(d) + p9.facet_wrap("AM"), "Did you mean `am`"),
        (lambda d: pp.geom_added_variable("wt + cyl"), "controls="),
    ],
)
def test_a_near_miss_is_not_ignored(cars, make, message):
    with pytest.raises(PlotnineError, match=message):
        figure(make(cars))


def test_add_means_shifts_without_changing_the_slope(cars):
    ax = panel(whole(cars, add_means=True))
    assert_close(points(ax), residuals(cars) + cars[["hp", "mpg"]].mean().to_numpy())
    x, low, high = band(ax)
    assert x[(high - low).argmin()] == pytest.approx(cars.hp.mean())
    assert_close(slope(ax.lines[0]), -0.018038102143107)


def test_dropped_rows_are_counted_in_one_warning(cars):
    cars = cars.assign(w=[0] + [1] * 31, wt=cars.wt.mask(cars.index == 4))
    plot = whole(cars, mapping={"weight": "w"}) + p9.geom_rug()
    with pytest.warns(
        PlotnineWarning, match="2 rows: 1 with missing.*1 with zero weight"
    ) as caught:
        figure(plot)
    assert len([w for w in caught if w.category is PlotnineWarning]) == 1


class TestAesthetics:
    def test_colour_reaches_the_points_and_the_legend_but_not_the_line(self, cars):
        fig = figure(
            whole(cars, mapping={"color": "factor(am)"})
            + p9.scale_color_manual(["red", "blue"], labels=["auto", "manual"])
        )
        ax = fig.axes[0]
        assert [to_hex(c) for c in clouds(ax)[0].get_facecolor()] == [
            ["#ff0000", "#0000ff"][am] for am in cars.am
        ]
        assert [line.get_color() for line in ax.lines] == ["#0072B2"]
        assert {"factor(am)", "auto", "manual"} <= set(texts(fig))

    @pytest.mark.parametrize("name", ["cooks_d", "hat", "abs(student)"])
    def test_after_stat(self, cars, name):
        influence = smf.ols(FORMULA, cars).fit().get_influence()
        want = {
            "cooks_d": influence.cooks_distance[0],
            "hat": influence.hat_matrix_diag,
        }.get(name, abs(influence.resid_studentized_external))
        plot = (
            whole(cars, mapping={"size": after_stat(name)}, stroke=0)
            + p9.scale_size_identity()
            + p9.geom_point(stroke=0)
        )
        for cloud in clouds(panel(plot)):
            assert_close(np.sqrt(cloud.get_sizes() / np.pi), want)

    def test_after_scale_and_values_for_each_row(self, cars):
        plot = whole(
            cars,
            mapping={"color": "wt", "fill": p9.after_scale("color")},
            size=list(range(1, 33)),
            stroke=0,
        )
        (cloud,) = clouds(panel(plot))
        assert_close(np.sqrt(cloud.get_sizes() / np.pi), range(1, 33))
        assert len(np.unique(cloud.get_facecolor(), axis=0)) > 20

    def test_a_position_moves_the_points(self, cars):
        assert_close(
            points(panel(added(cars, position=p9.position_nudge(x=5)))),
            residuals(cars) + np.array([5, 0]),
        )

    def test_a_series_is_taken_by_position(self, cars):
        plot = ggplot(
            cars, aes(cars.hp.set_axis(cars.index[::-1]), "mpg")
        ) + pp.stat_added_variable(controls="wt + cyl")
        assert_close(points(panel(plot + p9.geom_rug())), residuals(cars))


class TestScales:
    def test_limits_hide_points_and_clip_the_line(self, cars):
        with pytest.warns(PlotnineWarning, match="Removed"):
            ax = panel(whole(cars) + p9.xlim(-50, 50) + p9.ylim(-2, 7))
        x, y = residuals(cars).T
        assert_close(points(ax), residuals(cars)[(abs(x) <= 50) & (y >= -2)])
        assert_shows(ax, smf.ols(FORMULA, cars).fit(), "hp")

    def test_coord_flip(self, cars):
        ax = panel(whole(cars) + p9.coord_flip())
        assert_close(points(ax), residuals(cars)[:, ::-1])
        assert_close(1 / slope(ax.lines[0]), -0.018038102143107)

    def test_reversed_axis(self, cars):
        assert_close(
            points(panel(whole(cars) + p9.scale_y_reverse())), residuals(cars) * [1, -1]
        )

    @pytest.mark.parametrize("log", [p9.scale_x_log10(), p9.coord_trans(x="log10")])
    def test_a_log_scale_on_a_raw_axis_does_not_change_the_model(self, cars, log):
        ax = panel(
            ggplot(cars, aes("hp", "mpg"))
            + pp.geom_component_residual(controls="wt + cyl")
            + log
        )
        x, y = ax.lines[0].get_xydata().T
        assert_close(points(ax)[:, 0], np.log10(cars.hp))
        assert_close(y, -0.018038102143107 * 10**x)

    @pytest.mark.parametrize(
        "scale", [p9.scale_x_log10(), p9.scale_y_sqrt(), p9.coord_trans(y="log10")]
    )
    def test_a_log_scale_on_residuals_is_refused(self, cars, scale):
        with pytest.raises(PlotnineError, match="residuals, which can be negative"):
            figure(added(cars) + scale)

    def test_a_scale_of_the_wrong_kind_is_refused(self, cars):
        with pytest.raises(PlotnineError, match="Use scale_x_continuous"):
            figure(added(cars) + p9.scale_x_discrete())


class TestTitles:
    @pytest.mark.parametrize(
        ("layer", "want"),
        [
            (
                pp.stat_added_variable(controls="wt + C(cyl)"),
                {"hp | wt + cyl", "mpg | wt + cyl"},
            ),
            (pp.stat_added_variable(controls="np.log(wt) | am"), {"hp | log(wt) + am"}),
            (
                pp.stat_added_variable(controls="wt + cyl + disp + drat + qsec"),
                {"hp | others", "mpg | others"},
            ),
            (pp.stat_added_variable(), {"hp (centred)"}),
            (
                pp.stat_added_variable(controls="wt", family="poisson"),
                {"log(mpg) | wt"},
            ),
            (pp.stat_component_residual(), {"hp", "Component + residual (mpg)"}),
            (
                pp.stat_model_residual(against="fitted"),
                {"Fitted mpg", "Residual (mpg)"},
            ),
        ],
    )
    def test_defaults(self, cars, layer, want):
        assert want <= set(texts(figure(ggplot(cars, aes("hp", "mpg")) + layer)))

    def test_labs_wins_before_or_after(self, cars):
        plot = (
            ggplot(cars, aes("hp", "mpg"))
            + p9.labs(y="mpg")
            + pp.stat_added_variable(controls="wt")
            + p9.labs(x="hp")
        )
        assert [text for text in texts(figure(plot)) if "p" in text] == ["hp", "mpg"]


class TestReuse:
    def test_saved_copied_and_pickled_plots_are_identical(self, cars):
        plot = whole(cars) + pp.geom_partial_label() + pp.facet_term()
        first = saved(plot)
        assert (
            saved(plot)
            == saved(copy.deepcopy(plot))
            == saved(pickle.loads(pickle.dumps(plot)))
            == first
        )

    def test_a_drawn_plot_can_be_drawn_and_read_again(self, cars):
        plot = whole(cars) + p9.geom_rug()
        plot.draw()
        assert_close(points(plot.draw().axes[0], -1), residuals(cars))
        assert_close(pp.partial_data(plot)[["x", "y"]], residuals(cars))

    def test_a_drawn_grid_can_be_saved_and_keeps_its_axes(self, cars):
        def described(axes):
            return [
                (ax.get_xlim(), *ax.get_xticks(), *ax.get_yticks(minor=True))
                for ax in axes
            ]

        plot = whole(cars) + pp.facet_term()
        first = described(plot.draw().axes)
        again = panels(plot)
        assert described(again) == first
        assert_close(points(again[0]), residuals(cars))

    @pytest.mark.parametrize("facet", [None, p9.facet_wrap("am"), pp.facet_term()])
    def test_drawing_a_plot_does_not_change_what_is_saved(self, cars, facet):
        layers = [pp.geom_partial_label(n=2), pp.geom_partial_summary()]
        plot = whole(cars, mapping={"color": "factor(vs)"}) + layers + facet
        first = saved(plot)
        plot.draw()
        assert saved(plot) == saved(plot) == first

    def test_a_composition_is_the_same_when_saved_again(self, cars):
        labelled = whole(cars, mapping={"color": "factor(vs)"})
        labelled += [pp.geom_partial_label(n=2), p9.facet_wrap("am")]
        both = labelled / (whole(cars) + pp.facet_term())
        first, second = io.BytesIO(), io.BytesIO()
        both.save(first, format="png")
        both.save(second, format="png")
        before, after = (np.asarray(Image.open(png), int) for png in (first, second))
        assert abs(after - before).max() <= 1  # the oldest versions differ by that

    def test_a_stock_plot_keeps_its_place_in_a_second_drawing(self, cars):
        both = whole(cars) | ggplot(cars, aes("hp", "mpg")) + p9.geom_point()
        both.draw()
        axes = both.draw().axes
        assert sorted(ax.get_xlim()[0] > 0 for ax in axes) == [False, True]

    def test_a_table_leaves_a_drawn_figure_alone(self, cars):
        plot = whole(cars)
        fig = plot.draw()
        pp.partial_summary(plot)
        assert_close(points(fig.axes[0]), residuals(cars))

    def test_extending_leaves_the_base_alone(self, cars):
        base = ggplot(cars, aes("hp", "mpg")) + p9.geom_point()
        figure(base + pp.stat_added_variable(controls="wt"))
        assert type(base.layers) is Layers
        assert_close(points(panel(base)), cars[["hp", "mpg"]])

    def test_one_layer_serves_two_plots(self, cars):
        layer = pp.geom_added_variable(controls="wt + cyl")
        for y in ("mpg", "qsec"):
            assert_close(
                points((ggplot(cars, aes("hp", y)) + layer).draw().axes[0]),
                residuals(cars, y=y),
            )

    def test_composition(self, cars):
        raw = ggplot(cars, aes("hp", "mpg")) + p9.geom_point()
        axes = ((whole(cars) | raw) / whole(cars, y="qsec")).draw().axes
        axes.sort(key=lambda ax: (-ax.get_position().y0, ax.get_position().x0))
        for ax, want in zip(
            axes,
            [residuals(cars), cars[["hp", "mpg"]], residuals(cars, y="qsec")],
            strict=True,
        ):
            assert_close(points(ax), want)

    def test_notebook_display(self, cars):
        bundle, _ = whole(cars)._repr_mimebundle_()
        assert bundle["image/png"][:4] in (b"\x89PNG", "iVBO")  # as bytes, or base64


class TestNeverRaw:
    def test_a_stat_by_name_says_how_to_write_it(self, cars):
        with pytest.raises(PlotnineError, match=r"stat_added_variable\(geom="):
            figure(
                ggplot(cars, aes("hp", "mpg")) + p9.geom_point(stat="added_variable")
            )

    @pytest.mark.parametrize("layer", [pp.geom_partial_fit(), pp.facet_term()])
    def test_a_plot_without_a_model(self, cars, layer):
        with pytest.raises(PlotnineError, match="no model"):
            figure(ggplot(cars, aes("hp", "mpg")) + p9.geom_point() + layer)

    def test_a_weight_that_the_model_lacks(self, cars):
        with pytest.raises(PlotnineError, match="maps a weight"):
            figure(added(cars) + pp.geom_partial_fit(aes(weight="carb")))

    def test_two_models(self, cars):
        with pytest.raises(PlotnineError, match="differ in controls"):
            figure(added(cars) + pp.stat_added_variable(controls="wt"))

    def test_a_plotnine_that_lacks_a_hook(self, cars, monkeypatch):
        monkeypatch.delattr(Layers, "compute_aesthetics")
        with pytest.raises(PlotnineError, match="Upgrade plotnine_partial"):
            added(cars)


def test_tables_have_the_documented_columns(cars):
    plot = added(cars) + p9.facet_wrap("am")
    assert (
        " ".join(pp.partial_data(plot))
        == "panel term row x y residual weight hat cooks_d student dfbetas am"
    )
    assert " ".join(pp.partial_data(plot, "fit")) == "panel term x y ymin ymax am"
    assert " ".join(pp.partial_summary(plot)) == (
        "panel term estimate std_error statistic df p_value conf_low "
        "conf_high partial_r2 partial_r n n_dropped am"
    )
    with pytest.raises(PlotnineError, match="no model"):
        pp.partial_data(ggplot(pd.DataFrame()))


def test_importing_loads_no_heavy_library():
    code = "import sys, plotnine; before = set(sys.modules); "
    code += "import plotnine_partial; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {name.partition(".")[0] for name in loaded} & {
        "matplotlib",
        "scipy",
        "formulaic",
        "statsmodels",
    }
