"""Every stock geom and stat follows, stays by rule, or raises."""

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import (
    added,
    assert_close,
    figure,
    panel,
    panels,
    pixels,
    points,
    residuals,
    saved,
    slope,
)
from plotnine import aes, after_stat, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp

NAMED, BY_AM, COUNT = aes(label="name"), aes(group="am"), aes(y=after_stat("count"))
AROUND = aes(ymin=after_stat("y - 1"), ymax=after_stat("y + 1"))
SEEDED = {"random_state": 1}
AS_THEY_ARE = """
    geom_area geom_bin2d geom_bin_2d geom_blank geom_col geom_count geom_density
    geom_density_2d geom_line geom_path geom_point geom_pointdensity geom_polygon
    geom_quantile geom_rug geom_smooth geom_step stat_bin2d stat_bin_2d stat_density
    stat_density_2d stat_ecdf stat_ellipse stat_hull stat_identity stat_pointdensity
    stat_quantile stat_smooth stat_sum stat_unique
"""
FOLLOW = {
    **dict.fromkeys(
        AS_THEY_ARE.split(),
        (),
    ),
    **dict.fromkeys(["geom_text", "geom_label"], (NAMED,)),
    **dict.fromkeys(
        ["geom_boxplot", "geom_violin", "stat_boxplot", "stat_ydensity"], (BY_AM,)
    ),
    **dict.fromkeys(["geom_bar", "stat_count"], (COUNT,)),
    **dict.fromkeys(
        ["geom_freqpoly", "geom_histogram", "stat_bin"], (COUNT, {"bins": 5})
    ),
    **dict.fromkeys(["geom_dotplot", "stat_bindot"], (COUNT, {"bins": 5})),
    **dict.fromkeys(
        [
            "geom_crossbar",
            "geom_errorbar",
            "geom_linerange",
            "geom_pointrange",
            "geom_ribbon",
        ],
        (AROUND,),
    ),
    **dict.fromkeys(["geom_sina", "stat_sina"], (BY_AM, SEEDED)),
    "geom_errorbarh": (aes(xmin=after_stat("x - 1"), xmax=after_stat("x + 1")),),
    "geom_jitter": (None, SEEDED),
    "geom_segment": (aes(xend="hp", yend=0),),
    "geom_spoke": (aes(angle="wt", radius="am"),),
    "geom_tile": (None, {"width": 5, "height": 1}),
    "stat_function": (None, {"fun": np.tanh}),
    "stat_summary": (None, {"fun_data": "median_hilow"}),
    "stat_summary_bin": (None, {"fun_data": "median_hilow", "bins": 3}),
}
STAY = {
    "geom_abline": lambda: p9.geom_abline(slope=0.1),
    "geom_hline": lambda: p9.geom_hline(yintercept=2),
    "geom_vline": lambda: p9.geom_vline(xintercept=2),
    "annotate": lambda: p9.annotate("text", x=1, y=2, label="here"),
    "inherit_aes": lambda: p9.geom_point(aes("wt", "qsec"), inherit_aes=False),
    "constants": lambda: p9.geom_point(x=1, y=2),
    "geom_rect": lambda: p9.geom_rect(
        aes(xmin="a", xmax="b", ymin="a", ymax="b", x="a", y="a"),
        pd.DataFrame({"a": [0], "b": [2]}),
    ),
}
RAISE = {
    **dict.fromkeys(
        ["geom_qq", "geom_qq_line", "stat_qq", "stat_qq_line"], aes(sample="mpg")
    ),
    "geom_map": aes(geometry="name"),
    "geom_rect": aes(xmin="hp", xmax="hp + 1", ymin="mpg", ymax="mpg + 1"),
    "geom_errorbar": aes(ymin="mpg - 1", ymax="mpg + 1"),
    "geom_point": aes(y="qsec"),
    "geom_line": aes("wt", "qsec"),
}
# These need a regular grid, which residuals never form.
ON_A_GRID = {
    "geom_raster",
    "geom_contour",
    "geom_contour_filled",
    "stat_contour",
    "stat_contour_filled",
}
NEW_IN_016 = {
    "geom_beeswarm": (BY_AM,),
    "stat_beeswarm": (BY_AM,),
    "geom_curve": (aes(xend=0, yend=0),),
    "stat_density_2d_filled": (),
    "geom_density_2d_filled": (),
}
FOLLOW |= {
    name: arguments for name, arguments in NEW_IN_016.items() if hasattr(p9, name)
}
BARE = [p9.labs(x="", y=""), p9.theme(dpi=40)]


def by_hand(cars):
    x, y = residuals(cars).T
    return ggplot(cars.assign(hp=x, mpg=y), aes("hp", "mpg")) + p9.geom_blank() + BARE


def ours(cars):
    return added(cars, geom="blank") + BARE


def assert_same_picture(a, b):
    assert (abs(pixels(a) - pixels(b)) > 8).mean() < 1e-3


def test_every_stock_layer_is_accounted_for():
    stock = {name for name in p9.__all__ if name.startswith(("geom_", "stat_"))}
    assert stock <= FOLLOW.keys() | STAY.keys() | RAISE.keys() | ON_A_GRID


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FOLLOW)
def test_follows_as_if_residualized_by_hand(cars, name):
    mapping, params = (*FOLLOW[name], *(None, {})[len(FOLLOW[name]) :])
    layer = getattr(p9, name)
    assert_same_picture(
        ours(cars) + layer(mapping, **params), by_hand(cars) + layer(mapping, **params)
    )


@pytest.mark.parametrize("name", STAY)
def test_stays(cars, name):
    assert_same_picture(ours(cars) + STAY[name](), by_hand(cars) + STAY[name]())


@pytest.mark.parametrize("name", RAISE)
def test_raises(cars, name):
    with pytest.raises(PlotnineError, match="no place on the partial axes"):
        figure(added(cars) + getattr(p9, name)(RAISE[name]))


def test_a_layer_added_first_follows_too(cars):
    plot = (
        ggplot(cars, aes("hp", "mpg"))
        + p9.geom_point()
        + pp.stat_added_variable(controls="wt + cyl")
    )
    assert_close(points(panel(plot)), residuals(cars))


def test_layers_follow_without_a_plot_mapping(cars):
    plot = (
        ggplot(cars)
        + pp.stat_added_variable(aes("hp", "mpg"), controls="wt + cyl")
        + p9.geom_point()
    )
    assert_close(points(panel(plot), 1), residuals(cars))


def test_the_stat_takes_any_geom(cars):
    ax = panel(added(cars, mapping={"label": "name"}, geom="text"))
    assert [text.get_text() for text in ax.texts] == cars.name.tolist()
    assert_close([text.get_position() for text in ax.texts], residuals(cars))


@pytest.mark.parametrize(
    "params", [{"mapping": {"weight": "carb"}}, {"y": "carb", "family": "poisson"}]
)
def test_a_stock_smoother_gets_the_fits_weights(cars, params):
    plot = added(cars, **params) + p9.geom_smooth(method="lm", se=False)
    if "family" in params:
        fit = smf.poisson("carb ~ hp + wt + cyl", cars).fit(disp=0)
    else:
        fit = smf.wls("mpg ~ hp + wt + cyl", cars, weights=cars.carb).fit()
    assert_close(slope(panel(plot).lines[0]), fit.params["hp"], 1e-6)


class TestSubsets:
    @pytest.mark.parametrize(
        "subset",
        [
            lambda d: d[d.hp < 100],
            lambda d: d[d.hp < 100].reset_index(drop=True),
            lambda d: d.loc[d.hp < 100, ["name", "hp", "mpg"]].reset_index(drop=True),
            lambda d: d[d.hp < 100].assign(name="renamed").reset_index(drop=True),
            lambda d: lambda rows: rows.query("hp < 100"),
        ],
    )
    def test_take_their_rows_coordinates(self, cars, subset):
        plot = added(cars, x="hp / hp.max()") + p9.geom_point(data=subset(cars))
        assert_close(
            points(panel(plot), 1), (residuals(cars) / [335, 1])[cars.hp < 100]
        )

    def test_under_facets(self, cars):
        axes = panels(
            added(cars) + p9.geom_point(data=cars[cars.gear == 5]) + p9.facet_wrap("am")
        )
        manual = cars[cars.am == 1]
        assert len(axes[0].collections) == 1
        assert_close(points(axes[1], 1), residuals(manual)[manual.gear == 5])

    def test_a_twin_in_another_group_is_not_mistaken_for_the_row(self, cars):
        data = pd.concat([cars, cars[:1].assign(vs=1)], ignore_index=True)
        plot = added(data, mapping={"group": "vs"}, fit_by="group")
        ax = panel(plot + p9.geom_point(data=data[-1:].reset_index(drop=True)))
        assert_close(points(ax, 1), residuals(data[data.vs == 1])[-1:])

    def test_an_empty_one_draws_nothing(self, cars):
        assert saved(added(cars) + p9.geom_point(data=cars[:0])) == saved(added(cars))

    @pytest.mark.parametrize(
        "other",
        [
            lambda d: d[:3].assign(mpg=1.0),
            lambda d: pd.DataFrame({"hp": [110], "mpg": [21.0]}, index=[99]),
        ],
    )
    def test_other_or_ambiguous_rows_are_refused(self, cars, other):
        with pytest.raises(PlotnineError, match="not rows of the plot's data"):
            figure(added(cars) + p9.geom_point(data=other(cars)))


def test_on_a_factor_boxplots_sit_on_the_levels_and_points_on_the_jitter(prestige):
    plot = ggplot(prestige, aes("type", "prestige")) + pp.stat_component_residual(
        controls="income"
    )
    ax = panel(
        plot
        + p9.geom_point(data=prestige[prestige.type == "wc"])
        + p9.geom_boxplot(outlier_shape="")
    )
    assert_close(points(ax, 1), points(ax)[prestige.type == "wc"])
    medians = pd.Series(points(ax)[:, 1]).groupby(prestige.type).median()
    drawn = np.concatenate(
        [path.vertices for c in ax.collections[2:] for path in c.get_paths()]
    )
    for level, median in enumerate(medians, 1):
        assert (
            np.isclose(drawn[:, 1], median) & (abs(drawn[:, 0] - level) < 0.5)
        ).any()
