"""A reader can tell which point each label names."""

import itertools

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import added, clouds, figure, panel, points, residuals, whole
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from plotnine import aes
from plotnine.exceptions import PlotnineError

from plotnine_partial import geom_partial_label, geom_partial_summary

pytestmark = pytest.mark.filterwarnings("ignore:.*Dropped")
SIZE = {"width": 4, "height": 3, "dpi": 288}
PER_POINT = 4


@pytest.fixture
def crowd():
    x, e = np.random.default_rng(1).normal(size=(2, 90)) ** 3
    return pd.DataFrame({"x": x, "y": x + e}).rename(index="{:03}".format)


def shown(ax):
    return {text.get_text(): text for text in ax.texts if text.get_visible()}


def leaders(ax):
    (found,) = (
        c
        for c in ax.collections
        if isinstance(c, LineCollection) and c.get_capstyle() == "round"
    )
    return [ax.transData.transform(segment) for segment in found.get_segments()]


def gaps(text, places):
    box = text.get_window_extent()
    return np.hypot(*(places - np.clip(places, box.min, box.max)).T) / PER_POINT


def crowded_panel(crowd, **params):
    plot = whole(crowd, "x", "y", controls=None) + geom_partial_label(n=90, **params)
    ax = panel(plot, **SIZE)
    return ax, ax.transData.transform(points(ax))


def test_a_label_is_nearest_to_its_point_or_led_to_it(crowd):
    ax, dots = crowded_panel(crowd)
    for name, text in shown(ax).items():
        assert gaps(text, dots).argmin() == int(name) or any(
            np.hypot(*(start - dots[int(name)])) < 3 * PER_POINT and gaps(text, end) < 3
            for start, end in leaders(ax)
        )


@pytest.mark.parametrize("params", [{}, {"max_distance": 12}])
def test_no_label_strays(crowd, params):
    ax, dots = crowded_panel(crowd, **params)
    farthest = max(gaps(text, dots[int(name)]) for name, text in shown(ax).items())
    assert 0.6 < farthest / params.get("max_distance", 40) <= 1


@pytest.mark.parametrize("distance", [0, -1, "far", True, None, np.nan])
def test_max_distance_is_checked(distance):
    with pytest.raises(PlotnineError, match="max_distance"):
        geom_partial_label(max_distance=distance)


def test_leaders_neither_cross_nor_follow_the_line(crowd):
    ax, _ = crowded_panel(crowd)
    for a, b in itertools.combinations(leaders(ax), 2):
        assert not Path(a).intersects_path(Path(b), filled=False)
    line = ax.transData.transform(ax.lines[0].get_xydata()[[0, -1]]) @ [1, 1j]
    heading = (line[1] - line[0]) / abs(line[1] - line[0])
    for leader in leaders(ax):
        ends = (leader @ [1, 1j] - line[0]) / heading / PER_POINT
        assert abs(ends.imag).max() > 2 or np.ptp(ends.real) < 5


def test_every_format_has_the_same_layout(crowd):
    plot = whole(crowd, "x", "y", controls=None) + geom_partial_label(n=90)
    first, *others = (
        {
            name: text.get_position()
            for name, text in shown(
                panel(plot, format=format, dpi=dpi, width=3.5, height=2.7)
            ).items()
        }
        for format, dpi in [("pdf", 300), ("png", 72), ("png", 150), ("svg", 100)]
    )
    assert 15 < len(first) < 90
    for other in others:
        assert other.keys() == first.keys()
        np.testing.assert_allclose([*other.values()], [*first.values()], atol=1e-6)


def test_the_least_important_go_first():
    data = pd.DataFrame({"x": [0] * 30 + [-1, 1], "y": [0] * 30 + [-1, 1.5]})
    data = data.assign(worth=-data.index).rename(index="{:02}".format)
    plot = added(data, "x", "y", controls=None)
    ax = panel(plot + geom_partial_label(n=32, by="worth", max_distance=10))
    *piled, low, high = sorted(map(int, shown(ax)))
    assert (low, high) == (30, 31)
    assert 3 < len(piled) < 30
    assert piled == list(range(len(piled)))


@pytest.mark.parametrize(
    "position",
    [
        p9.position_jitter(0.2, 1),
        p9.position_nudge(0.1, 2),
        p9.position_dodge(0.5),
    ],
)
@pytest.mark.parametrize("is_stock", [False, True])
def test_labels_follow_moved_points(cars, position, is_stock):
    mapping = {"color": "factor(vs)", "size": "qsec"}
    if is_stock:
        plot = whole(cars, "am", controls=None, points=False)
        plot += p9.geom_point(aes(**mapping), position=position)
    else:
        plot = added(cars, "am", mapping=mapping, controls=None, position=position)
    plot += geom_partial_label(by="qsec", n=1, max_distance=6)
    ax = panel(plot + p9.scale_size(range=(0.5, 1)), width=9, height=7, dpi=288)
    cloud = max(clouds(ax), key=lambda cloud: cloud.get_sizes().max())
    own = np.asarray(cloud.get_offsets())[cloud.get_sizes().argmax()]
    assert not np.allclose(own, residuals(cars, "am", controls="1")[cars.qsec.argmax()])
    (text,) = shown(ax).values()
    assert gaps(text, ax.transData.transform(own)) <= 6


def test_a_code_goes_inside_its_bubble_and_stays_legible(cars):
    ax = panel(added(cars, size=9) + geom_partial_label(by="x", n=1))
    assert np.allclose(ax.texts[0].get_position(), residuals(cars)[30])
    assert to_rgb(ax.texts[0].get_color()) == (1, 1, 1)


def test_a_code_stands_in_for_a_point_that_is_not_drawn(cars):
    plot = whole(cars, points=False) + geom_partial_label(by="-y", n=1)
    ax = panel(plot + p9.expand_limits(y=-9))
    assert np.allclose(
        ax.texts[0].get_position(), min(residuals(cars), key=lambda xy: xy[1])
    )
    assert not any(len(cloud.get_offsets()) for cloud in clouds(ax))


class TestNames:
    @pytest.mark.parametrize("kind", [list, tuple, set, np.array, pd.Series])
    def test_of_labels(self, cars, kind):
        wanted = ["Valiant", "Fiat 128"]
        label = geom_partial_label(aes(label="name"), where=kind(wanted))
        fig = figure(added(cars) + label + p9.facet_wrap("am"))
        assert [list(shown(ax)) for ax in fig.axes] == [[name] for name in wanted]

    def test_of_the_index_or_the_groups(self, cars):
        label = geom_partial_label(where=[3, 5])
        assert set(shown(panel(added(cars) + label))) == {"3", "5"}
        assert set(shown(panel(added(cars, collapse="gear") + label))) == {"3", "5"}

    def test_an_unknown_one_gets_a_suggestion(self, cars):
        label = geom_partial_label(aes(label="name"), where=["Valient"])
        with pytest.raises(PlotnineError, match="Did you mean `Valiant`"):
            figure(added(cars) + label)


def test_a_lone_point_has_its_label_beside_it_under_a_summary(cars):
    plot = whole(cars, "wt", controls="hp + cyl") + geom_partial_summary()
    plot += geom_partial_label(aes(label="name"), where=["Toyota Corolla"])
    assert not leaders(panel(plot + p9.theme_bw(8), width=3.5, height=2.7, dpi=200))
