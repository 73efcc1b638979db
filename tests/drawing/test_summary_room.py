"""Summaries share a corner and a number format, and have room of their own."""

import io
import re
import shutil

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import figure, panel, panels, points, saved, whole
from matplotlib.path import Path
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp
from plotnine_partial import geom_partial_summary

SIZE = {"width": 3.5, "height": 2.5}


@pytest.fixture
def square():
    data = pd.DataFrame(np.random.default_rng(0).random((900, 2)), columns=["x", "y"])
    return data.assign(g=data.index % 3)


def filled(data, **params):
    return whole(data, "x", "y", controls=None, **params)


def covered(ax):
    dots = ax.transData.transform(points(ax))
    return sum(t.get_window_extent().padded(2).count_contains(dots) for t in ax.texts)


def corner(ax):
    middle = ax.texts[0].get_window_extent().get_points().mean(axis=0)
    return tuple(ax.transAxes.inverted().transform(middle) > 0.5)


@pytest.mark.parametrize("scales", ["fixed", "free_y"])
def test_panels_share_a_corner(square, scales):
    data = square.assign(y=square.y + (square.g - 1) * 4 * square.x)
    plot = filled(data) + geom_partial_summary() + p9.facet_wrap("g", scales=scales)
    axes = panels(plot, width=7, height=2.5)
    assert len(set(map(corner, axes))) == 1
    assert not any(map(covered, axes))
    assert len({ax.get_ylim() for ax in axes}) == (1 if scales == "fixed" else 3)


def test_panels_share_their_decimals(square):
    plot = filled(square.assign(y=square.y * 4.0**square.g)) + p9.facet_wrap("g")
    axes = panels(plot + geom_partial_summary(format="{estimate} {std_error}"))
    text = " ".join(ax.texts[0].get_text() for ax in axes)
    assert set(map(len, re.findall(r"\.(\d+)", text))) == {3}


def test_in_a_composition(square):
    plot = filled(square) + geom_partial_summary() + p9.theme_bw(8)
    plot += p9.theme(figure_size=(7.2, 1.8))
    fig = (plot | plot + p9.labs() | plot + p9.coord_flip()).draw()
    fig.savefig(io.BytesIO())
    assert [covered(ax) for ax in fig.axes] == [0, 0, 0]


@pytest.mark.parametrize("where", ["top left", "bottom left"])
def test_two_layers(square, where):
    layers = [geom_partial_summary(corner=c) for c in ("top left", where)]
    ax = panel(filled(square) + layers, width=4, height=4)
    first, second = (text.get_window_extent() for text in ax.texts)
    assert not first.overlaps(second)
    assert not covered(ax)


def test_the_view_grows_only_if_it_must(cars):
    plot = whole(cars, "wt", controls="hp")
    assert panel(plot + geom_partial_summary()).get_ylim() == panel(plot).get_ylim()


def test_ticks_rules_and_rugs_go_with_the_view(square):
    plot = filled(square) + p9.geom_vline(xintercept=0) + p9.geom_rug(sides="b")
    plot += p9.theme(axis_text_y=p9.element_text(color="red"))
    ax = panel(plot + geom_partial_summary(corner="bottom left"), width=3.5, height=2)
    low, high = ax.get_ylim()
    ticks = ax.get_yticks()
    assert low < -0.7
    assert ticks[0] - low < ticks[1] - ticks[0]
    for tick, label in zip(ticks, ax.get_yticklabels(), strict=True):
        assert (float(label.get_text()), label.get_color()) == (tick, "red")
    rule, rug = (np.array(c.get_segments())[..., 1] for c in ax.collections[-2:])
    assert np.allclose(np.sort(rule), (low, high))
    assert np.allclose(rug.min(axis=1), low)


@pytest.mark.parametrize(
    "limits", [p9.ylim(-0.6, 0.6), p9.coord_cartesian(ylim=(-0.5, 0.5))]
)
def test_limits_are_kept(square, limits):
    plot = filled(square) + limits
    with_text = panel(plot + geom_partial_summary(), **SIZE)
    assert with_text.get_ylim() == panel(plot, **SIZE).get_ylim()


def test_one_limit_leaves_the_other_end_free(square):
    plot = filled(square) + p9.scale_y_continuous(limits=(None, 0.6))
    ax = panel(plot + geom_partial_summary(), **SIZE)
    assert ax.get_ylim()[1] == panel(plot, **SIZE).get_ylim()[1]
    assert not covered(ax)


def test_room_is_made_once_for_each_size(square):
    plot = filled(square) + geom_partial_summary()
    fig = figure(plot, **SIZE)
    first = fig.axes[0].get_ylim()
    fig.savefig(io.BytesIO(), format="pdf", bbox_inches="tight")
    assert fig.axes[0].get_ylim() == first
    fig.set_size_inches(7, 6)
    fig.savefig(io.BytesIO())
    assert np.ptp(fig.axes[0].get_ylim()) < np.ptp(first)
    assert not covered(fig.axes[0])


def test_it_keeps_off_the_band(square):
    plot = filled(square, points=False) + geom_partial_summary(corner="top left")
    ax = panel(plot, **SIZE)
    band = Path(ax.transData.transform(ax.collections[0].get_paths()[0].vertices))
    assert not band.intersects_bbox(ax.texts[0].get_window_extent())


class TestParse:
    @pytest.fixture
    def priced(self, square):
        data = square.assign(g=np.where(square.g, "$1 to $2", r"$\x_ & 5%"))
        return ggplot(data, aes("x")) + pp.geom_component_residual(model="y ~ x * g")

    def test_symbols_are_italic(self, cars):
        (text,) = panel(whole(cars) + geom_partial_summary(parse=True)).texts
        assert text.get_parse_math()
        assert re.findall(r"\$(.)\$", text.get_text()) == list("bpnR")

    @pytest.mark.parametrize("format", [None, "{slice} $b$", "$b_{{{slice}}} = {n}$"])
    def test_the_datas_text_stays_text(self, priced, format):
        (text,) = panel(priced + geom_partial_summary(format=format, parse=True)).texts
        assert r"\$1" in text.get_text()

    def test_bad_mathtext_is_refused(self, cars):
        with pytest.raises(PlotnineError, match="mathtext"):
            figure(whole(cars) + geom_partial_summary(format=r"$\nope$", parse=True))

    @pytest.mark.parametrize("format", ["eps", "pgf"])
    def test_in_other_formats(self, priced, format):
        if format == "pgf" and not shutil.which("xelatex"):
            pytest.skip("needs TeX")
        file = saved(priced + geom_partial_summary(parse=True), format)
        assert format == "eps" or re.search(rb"\$b\$|displaystyle b", file)


def test_a_fixed_aspect_is_kept(square):
    ax = panel(filled(square) + geom_partial_summary() + p9.coord_fixed(), **SIZE)
    across, up = ax.bbox.size / ax.viewLim.size
    assert across == pytest.approx(up, rel=0.01)
    assert not covered(ax)
