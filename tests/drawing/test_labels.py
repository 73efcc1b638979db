import io
import itertools
import random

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
    points,
    residuals,
    saved,
    whole,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.collections import LineCollection
from matplotlib.path import Path
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError, PlotnineWarning

import plotnine_partial as pp
from plotnine_partial import geom_partial_label

NAMED = aes(label="name")


def shown(ax):
    return [text for text in ax.texts if text.get_visible()]


def names(plot):
    return {text.get_text() for text in shown(panel(plot))}


def leaders(ax):
    (found,) = (
        c
        for c in ax.collections
        if isinstance(c, LineCollection) and c.get_capstyle() == "round"
    )
    return [ax.transData.transform(segment) for segment in found.get_segments()]


def assert_tidy(ax):
    boxes = [text.get_window_extent() for text in shown(ax)]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(
        ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max) for box in boxes
    )
    assert not any(
        Path(leader).intersects_bbox(box, filled=False)
        for leader in leaders(ax)
        for box in boxes
    )


class TestChoice:
    @pytest.fixture
    def influence(self, cars):
        return (
            smf.ols("mpg ~ hp + wt + cyl", cars)
            .fit()
            .get_influence()
            .summary_frame()
            .set_axis(cars.name)
        )

    def test_the_default_is_the_four_largest_dfbetas(self, cars, influence):
        assert names(added(cars) + geom_partial_label(NAMED)) == set(
            influence.dfb_hp.abs().nlargest(4).index
        )

    def test_a_term_of_several_columns_takes_cooks_distance(self, cars):
        formula = "mpg ~ hp + I(hp**2) + wt"
        cooks = smf.ols(formula, cars).fit().get_influence().cooks_distance[0]
        plot = (
            ggplot(cars, aes(x="hp"))
            + pp.stat_component_residual(model=formula)
            + geom_partial_label(NAMED)
        )
        assert names(plot) == set(cars.name[np.argsort(-cooks)[:4]])

    def test_by_and_n(self, cars, influence):
        want = influence.student_resid.abs().nlargest(6).index
        assert names(added(cars) + geom_partial_label(NAMED, by="student", n=6)) == set(
            want
        )
        assert names(added(cars) + geom_partial_label(NAMED, by="-qsec", n=1)) == {
            "Ford Pantera L"
        }

    def test_where_takes_every_row_that_meets_it(self, cars):
        want = cars.name[abs(residuals(cars)[:, 1]) > 3]
        assert len(want) > 4
        assert names(
            added(cars) + geom_partial_label(NAMED, where="abs(y) > 3")
        ) == set(want)
        assert not names(added(cars) + geom_partial_label(where="y > 99"))

    def test_the_text_is_otherwise_the_index(self, cars):
        label = geom_partial_label(by="hp", n=1)
        assert names(added(cars) + label) == {"30"}
        assert names(added(cars.set_index(["name", "gear"])) + label) == {
            "Maserati Bora, 5"
        }

    def test_each_panel_has_its_own(self, cars):
        axes = panels(
            added(cars) + geom_partial_label(NAMED, n=2) + p9.facet_wrap("am")
        )
        for ax, (_, rows) in zip(axes, cars.groupby("am"), strict=True):
            dfbetas = (
                smf.ols("mpg ~ hp + wt + cyl", rows).fit().get_influence().dfbetas[:, 1]
            )
            assert {t.get_text() for t in ax.texts} == set(
                rows.name.iloc[np.argsort(-abs(dfbetas))[:2]]
            )

    def test_a_subset_limits_the_choice(self, cars):
        assert names(added(cars) + geom_partial_label(NAMED, cars[:2])) == set(
            cars.name[:2]
        )

    @pytest.mark.parametrize(
        "params", [{"n": -1}, {"by": "name"}, {"where": "hp"}, {"by": "nothing"}]
    )
    def test_refusals(self, cars, params):
        with pytest.raises(PlotnineError, match=next(iter(params))):
            figure(added(cars) + geom_partial_label(**params))


class TestPlacement:
    @pytest.mark.parametrize(
        "extra", [None, p9.coord_flip(), p9.theme_bw(8), p9.aes(color="factor(cyl)")]
    )
    @pytest.mark.parametrize("dpi", [72, 300])
    def test_all_32_names_fit_in_four_by_three_inches(self, cars, extra, dpi):
        plot = (
            whole(cars)
            + geom_partial_label(NAMED, n=32)
            + extra
            + p9.theme(legend_position="none")
        )
        ax = panel(plot, width=4, height=3, dpi=dpi)
        assert len(shown(ax)) == 32
        assert_tidy(ax)

    @pytest.mark.parametrize("format", ["pdf", "svg"])
    def test_in_vector_formats(self, cars, format):
        ax = panel(
            whole(cars) + geom_partial_label(NAMED, n=32),
            format=format,
            width=4,
            height=3,
            dpi=300,
        )
        assert len(shown(ax)) == 32
        assert_tidy(ax)

    def test_with_room_they_keep_off_everything(self, cars):
        layers = [
            geom_partial_label(NAMED, n=32),
            p9.geom_rug(),
            pp.geom_partial_summary(),
        ]
        ax = panel(whole(cars) + layers, width=8, height=6)
        assert_tidy(ax)
        line = Path(ax.transData.transform(ax.lines[0].get_xydata()))
        rug = [
            Path(ax.transData.transform(s)) for s in ax.collections[-1].get_segments()
        ]
        assert len(rug) == 64
        for box in (text.get_window_extent() for text in ax.texts):
            assert not box.count_contains(ax.transData.transform(points(ax)))
            assert not any(
                path.intersects_bbox(box, filled=False) for path in [line, *rug]
            )

    def test_each_label_is_beside_its_point_or_led_to_it(self, cars):
        ax = panel(
            whole(cars) + geom_partial_label(NAMED, n=32), width=4, height=3, dpi=72
        )
        anchors = dict(
            zip(cars.name, ax.transData.transform(residuals(cars)), strict=True)
        )

        def distance(point, box):
            return np.hypot(*(point - np.clip(point, box.min, box.max)))

        for text in ax.texts:
            anchor, box = anchors[text.get_text()], text.get_window_extent()
            is_led = any(
                np.hypot(*(a - anchor)) < 3 and distance(b, box) < 2
                for a, b in leaders(ax)
            )
            assert is_led or distance(anchor, box) < 7

    def test_two_layers_and_a_composition(self, cars):
        plot = (
            whole(cars)
            + geom_partial_label(NAMED, cars[:8], n=8)
            + geom_partial_label(NAMED, cars[8:16], n=8)
        )
        fig = (plot | plot + pp.geom_partial_summary()).draw()
        fig.savefig(io.BytesIO())
        for ax in fig.axes:
            assert len(shown(ax)) >= 16
            assert_tidy(ax)

    def test_the_least_important_are_dropped_with_one_warning(self, cars):
        with pytest.warns(PlotnineWarning, match="Dropped") as caught:
            ax = panel(
                added(cars) + geom_partial_label(NAMED, n=32, by="hp"),
                width=2.2,
                height=1.8,
            )
        assert len(caught) == 1
        assert set(cars.nlargest(4, "hp").name) <= {
            text.get_text() for text in shown(ax)
        }
        assert_tidy(ax)

    def test_the_layout_is_repeatable_and_leaves_random_state_alone(self, cars):
        plot = whole(cars) + geom_partial_label(NAMED, n=32)
        before = np.random.get_state()[1].copy(), random.getstate()
        assert saved(plot) == saved(plot)
        assert_close(np.random.get_state()[1], before[0], 0)
        assert random.getstate() == before[1]

    def test_a_point_outside_the_view_gets_no_label(self, cars):
        plot = (
            added(cars)
            + geom_partial_label(NAMED, by="x", n=2)
            + p9.coord_cartesian(xlim=(-80, 80))
        )
        assert names(plot) == {"Ford Pantera L"}

    @pytest.mark.filterwarnings("ignore:.*Dropped")
    @settings(max_examples=12)
    @given(st.integers(0, 10**6), st.integers(3, 60), st.floats(2, 6), st.floats(2, 5))
    def test_any_cloud_at_any_size(self, seed, n, width, height):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame(
            rng.standard_t(2, (n + 2, 2)).round(1) + np.eye(n + 2, 2),
            columns=["x", "y"],
        )
        data["name"] = ["w" * size for size in rng.integers(1, 12, n + 2)]
        plot = (
            whole(data, "x", "y", controls=None)
            + geom_partial_label(NAMED, n=n)
            + pp.geom_partial_summary()
        )
        assert_tidy(panel(plot, width=width, height=height))
