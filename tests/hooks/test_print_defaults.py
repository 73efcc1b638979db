import itertools

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import (
    assert_close,
    assert_shows,
    clouds,
    figure,
    panel,
    points,
    residuals,
    saved,
    texts,
    whole,
)
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineWarning

import plotnine_partial as pp


def cohort(n):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(n, 2)), columns=["x", "z"])
    return data.assign(
        y=(rng.logistic(size=n) < data.x + data.z - 2) * 1, g=data.index % 2
    )


class TestWhatStandsForTheRows:
    @pytest.mark.parametrize(
        ("n", "params", "want"),
        [
            (200, {}, 200),
            (2000, {}, 20),
            (2000, {"family": "quasipoisson"}, 20),
            (2000, {"points": True}, 2000),
            (2000, {"mapping": {"color": "factor(g)"}}, 2000),
            (2000, {"alpha": 0.1}, 2000),
            (2000, {"family": "gaussian"}, 2000),
        ],
    )
    def test_a_discrete_response_is_binned(self, n, params, want):
        plot = whole(
            cohort(n), "x", "y", **{"controls": "z", "family": "binomial", **params}
        )
        (cloud,) = clouds(panel(plot))
        assert len(cloud.get_offsets()) == want

    def test_the_users_bins_replace_the_default_ones(self):
        data = cohort(2000)
        fit = smf.logit("y ~ x + z", data).fit(disp=0)
        ax = panel(whole(data, "x", "y", model=fit) + pp.geom_partial_bins(bins=7))
        assert [len(cloud.get_offsets()) for cloud in clouds(ax)] == [7]
        assert_shows(ax, fit, "x")

    @pytest.mark.parametrize(
        "layer", [p9.geom_point, lambda: p9.geom_jitter(random_state=1)]
    )
    def test_points_that_are_there_are_not_drawn_again(self, cars, layer):
        old = ggplot(cars, aes("hp", "mpg"))
        auto, bare = (
            old + layer() + pp.geom_added_variable(controls="wt", **p)
            for p in ({}, {"points": False})
        )
        assert saved(auto) == saved(bare)

    def test_a_highlighted_subset_leaves_them_in(self, cars):
        assert_close(
            points(panel(whole(cars) + p9.geom_point(data=cars[:3]))), residuals(cars)
        )


@pytest.mark.parametrize(
    "limits", [p9.xlim(50, 350), p9.coord_cartesian(ylim=(10, 35))]
)
def test_limits_from_the_raw_plot_get_a_warning(cars, limits):
    with pytest.warns(PlotnineWarning) as caught:
        figure(whole(cars) + limits)
    assert any("have become residuals" in str(w.message) for w in caught)


def test_a_deliberate_zoom_gets_none(cars):
    assert panel(whole(cars) + p9.coord_cartesian(xlim=(0, 5))).get_xlim()[1] < 6


@pytest.mark.parametrize("rug", [p9.geom_rug, pp.geom_partial_rug])
@pytest.mark.parametrize("flip", [None, p9.coord_flip()])
def test_a_rug_trains_only_its_own_axis(cars, rug, flip):
    bare = whole(cars, points=False) + flip
    assert panel(bare + rug(sides="b")).viewLim.bounds == panel(bare).viewLim.bounds
    assert panel(bare + rug(sides="l")).viewLim.bounds != panel(bare).viewLim.bounds


class TestTitles:
    LONG = "household_income_before_taxes, in the year of the interview"

    @pytest.fixture
    def data(self):
        rng = np.random.default_rng(0)
        bands = [f"${k},000 to ${k + 9},999 a year" for k in range(10, 80, 10)]
        return pd.DataFrame(
            {
                self.LONG: rng.choice(bands, 99),
                "x": rng.random(99),
                "a " * 30: rng.random(99),
            }
        )

    @pytest.mark.parametrize("size", [(3.5, 2.7), (7.2, 4)])
    @pytest.mark.parametrize(
        "layers",
        [
            [pp.geom_component_residual(controls="x"), aes(x=LONG)],
            [pp.geom_component_residual(controls=[LONG, "x"]), pp.facet_term()],
            [
                pp.geom_added_variable(controls=[LONG, "x"]),
                pp.facet_term([LONG], nrow=2),
            ],
        ],
    )
    def test_long_ones_neither_overprint_nor_leave_the_figure(self, data, layers, size):
        plot = ggplot(data, aes(y="a " * 30)) + layers + p9.theme_bw(7)
        fig = figure(plot, width=size[0], height=size[1], dpi=100)
        shown = {
            t
            for t in fig.findobj(Text)
            if t.get_visible() and set(t.get_text()) & set("a$|")
        }
        boxes = [Text.get_window_extent(text) for text in shown]
        assert len(boxes) > 5
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
        assert all(fig.bbox.padded(1).count_contains(b.corners()) == 4 for b in boxes)

    def test_the_dictionary_serves_titles_strips_legends_and_summaries(self, cars):
        names = {
            "wt": "Weight",
            "mpg": "Economy",
            "am": "Gearbox",
            "vs": "Engine",
            1: "Yes",
        }
        layer = pp.geom_added_variable(
            model="mpg ~ np.log(wt) + I(wt**2)", dictionary=names
        )
        plot = ggplot(cars, aes(color="factor(vs)")) + layer + pp.facet_term(by="am")
        shown = set(texts(figure(plot + pp.geom_partial_summary(format="{term}"))))
        assert {
            "log(Weight) | others",
            "Weight²",
            "Economy | others",
            "Engine",
            "Gearbox = Yes",
        } <= shown

    @pytest.mark.parametrize(
        ("params", "title"),
        [
            ({}, "Component (mpg)"),
            ({"add_means": True}, "Predicted mpg"),
            ({"reference": 100}, "Difference in mpg"),
        ],
    )
    def test_residuals_are_named_only_if_drawn(self, cars, params, title):
        plot = ggplot(cars, aes("hp", "mpg")) + pp.geom_component_residual(
            points=False, **params
        )
        assert title in texts(figure(plot))
        assert "Component + residual (mpg)" in texts(figure(plot + p9.geom_point()))


class TestLegends:
    def legend(self, data, model, facet=None, x="income"):
        plot = ggplot(data, aes(x=x)) + pp.geom_component_residual(
            model=model, smooth=False
        )
        fig = figure(plot + facet)
        return fig, [text for text in texts(fig) if not text[-1].isdigit()]

    def test_it_is_titled_by_the_variable_and_survives_greyscale(self, prestige):
        fig, shown = self.legend(prestige, "prestige ~ income * type")
        assert {"type", "bc", "prof", "wc"} <= set(shown)
        greys = sorted(
            np.dot(to_rgb(line.get_color()), [0.3, 0.59, 0.11])
            for line in fig.axes[0].lines
        )
        assert np.diff(greys).min() > 0.15

    def test_two_moderators_get_one_each(self, cars):
        cars = cars.assign(
            box=np.where(cars.am, "manual", "auto"), engine=np.where(cars.vs, "S", "V")
        )
        fig, shown = self.legend(cars, "mpg ~ wt * box + wt * engine", x="wt")
        assert {"box", "auto", "manual", "engine", "S", "V"} <= set(shown)
        assert (
            len(
                {(line.get_color(), line.get_linestyle()) for line in fig.axes[0].lines}
            )
            == 4
        )

    def test_so_do_the_moderators_of_different_panels(self, prestige):
        _, shown = self.legend(prestige, "prestige ~ income * type", pp.facet_term())
        assert (shown.count("type"), shown.count("income")) == (2, 2)
        assert not any("=" in text for text in shown)


@pytest.mark.parametrize(("n", "is_hollow"), [(40, False), (40_000, True)])
def test_a_marker_never_hides_its_interval(n, is_hollow):
    data = cohort(n).eval("y = 9 * g + z")
    ax = panel(
        ggplot(data, aes("factor(g)", "y")) + pp.geom_adjusted_response(points=False)
    )
    bars, dots = ax.collections
    assert (dots.get_facecolor()[0].tolist() == [1, 1, 1, 1]) == is_hollow
    assert bars.get_zorder() > dots.get_zorder()
