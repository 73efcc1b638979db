import numpy as np
import pandas as pd
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import (
    assert_close,
    assert_shows,
    figure,
    panels,
    points,
    residuals,
    texts,
    whole,
)
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError, PlotnineWarning

import plotnine_partial as pp
from plotnine_partial import facet_controls, facet_term, partial_data, partial_summary

FORMULA = "mpg ~ hp + np.log(wt) + C(cyl)"


def grid(data, geom=pp.geom_added_variable, model=FORMULA, **params):
    return ggplot(data) + geom(model=model) + facet_term(**params)


def titles(plot):
    return [ax.get_xlabel() for ax in panels(plot)]


class TestTerm:
    def test_a_panel_for_each_coefficient(self, cars):
        fit, axes = smf.ols(FORMULA, cars).fit(), panels(grid(cars))
        for ax, term in zip(
            axes, ["hp", "np.log(wt)", "C(cyl)[T.6]", "C(cyl)[T.8]"], strict=True
        ):
            assert_shows(ax, fit, term)
        assert [ax.get_xlabel() for ax in axes] == [
            f"{name} | others" for name in ("hp", "log(wt)", "cyl = 6", "cyl = 8")
        ]
        assert axes[1].get_xlim()[1] < 1 < axes[0].get_xlim()[1]

    def test_ticks_are_few_unless_a_scale_asks_for_others(self, cars):
        for ax in panels(grid(cars)):
            for axis in (ax.xaxis, ax.yaxis):
                assert 3 <= len(axis.get_majorticklocs()) <= 6
                assert len(axis.get_minorticklocs()) == 0
        ticks = [-3, -2, -1, 0, 1, 2, 3]
        for ax in panels(grid(cars) + p9.scale_y_continuous(breaks=ticks)):
            assert list(ax.get_yticks()) == ticks

    @pytest.mark.parametrize(
        "geom", [pp.geom_component_residual, pp.geom_model_residual]
    )
    def test_a_panel_for_each_variable_with_factors_beside_numbers(self, cars, geom):
        axes = panels(grid(cars, geom) + p9.geom_smooth(method="lm", se=False))
        assert [ax.get_xlabel() for ax in axes] == ["hp", "wt", "cyl"]
        assert_close(points(axes[1])[:, 0], cars.wt)
        assert [label.get_text() for label in axes[2].get_xticklabels()] == [
            "4",
            "6",
            "8",
        ]
        assert_close(points(axes[2])[:, 0].round(), cars.cyl / 2 - 1)
        assert len(axes[0].lines) == 3
        assert len(axes[2].lines) == (geom is pp.geom_model_residual)

    def test_a_date_beside_numbers(self, cars):
        cars["day"] = pd.Timestamp("2015-06-01") + pd.to_timedelta(
            cars.disp * 5, unit="D"
        )
        ax = panels(grid(cars, pp.geom_component_residual, "mpg ~ hp + day"))[1]
        assert all(label.get_text().startswith("20") for label in ax.get_xticklabels())
        assert_close(points(ax)[:, 0], 16587 + cars.disp * 5)

    def test_terms_picks_and_orders(self, cars):
        table = partial_summary(grid(cars, terms=["cyl", "hp"]))
        assert table.term.tolist() == ["C(cyl)[T.6]", "C(cyl)[T.8]", "hp"]
        with pytest.raises(PlotnineError, match="Did you mean `hp`"):
            partial_summary(grid(cars, terms=["HP"]))

    def test_by_gives_each_group_a_row_and_a_fit(self, cars):
        axes = panels(grid(cars, model="mpg ~ hp + wt", by="am"))
        for row, (_, rows) in enumerate(cars.groupby("am")):
            for column, term in enumerate(["hp", "wt"]):
                assert_shows(
                    axes[2 * row + column], smf.ols("mpg ~ hp + wt", rows).fit(), term
                )

    def test_a_missing_reference_level_never_changes_a_coefficients_meaning(self, cars):
        # Manual cars have 4 or 5 gears, and the reference is 3.
        plot = grid(
            cars, model="mpg ~ C(gear) + wt", terms=["C(gear)[T.4]", "wt"], by="am"
        )
        with pytest.warns(PlotnineWarning, match="Left empty: am = 1"):
            table = partial_summary(plot)
        assert table.query("am == 1").term.tolist() == ["wt"]

    def test_an_absorbed_term_gets_no_panel(self, wagepan):
        with pytest.warns(PlotnineWarning, match="No panel for `educ`"):
            assert titles(grid(wagepan, model="lwage ~ union + educ | nr")) == [
                "union | educ + nr"
            ]

    def test_labeller_labs_and_theme(self, cars):
        assert titles(grid(cars, labeller={"hp": "Power"}))[0] == "Power | others"
        renamed = titles(grid(cars, labeller={"wt": "Weight", "cyl": "Cylinders"}))
        assert renamed[1:3] == ["log(Weight) | others", "Cylinders = 6 | others"]
        shown = texts(figure(grid(cars) + p9.labs(x="Adjusted", y="Economy")))
        assert {"Adjusted", "Economy", "hp", "cyl = 6"} <= set(shown)
        label = panels(
            grid(cars) + p9.theme(axis_title=p9.element_text(color="red", size=7))
        )[0].xaxis.label
        assert (label.get_color(), label.get_size()) == ("red", 7)

    @pytest.mark.parametrize(
        "extra", [p9.theme_bw(8), p9.theme_minimal(14), p9.coord_flip()]
    )
    def test_titles_have_room(self, cars, extra):
        fig = figure(grid(cars) + extra)
        for ax in fig.axes:
            box = (ax.xaxis if ax.get_xlabel() else ax.yaxis).label.get_window_extent()
            assert box.x0 >= 0
            assert box.y0 >= 0
            assert not any(box.overlaps(other.bbox) for other in fig.axes)

    def test_a_reference_line_can_pick_its_panel(self, cars):
        line = p9.geom_hline(
            aes(yintercept="at"), pd.DataFrame({"term": ["hp"], "at": [1]})
        )
        axes = panels(grid(cars) + line)
        assert [len(ax.collections) for ax in axes] == [3, 2, 2, 2]


class TestControls:
    SETS = {"Raw": "", "Weight": ["wt"], "Cylinders": "wt | cyl"}

    def test_each_panel_has_its_own_model_and_the_first_is_raw(self, cars):
        axes = panels(whole(cars, controls=None) + facet_controls(self.SETS))
        assert_close(points(axes[0]), cars[["hp", "mpg"]])
        assert_close(points(axes[1]), residuals(cars, controls="wt"))
        assert_shows(axes[2], smf.ols("mpg ~ hp + wt + C(cyl)", cars).fit(), "hp")

    def test_all_panels_share_one_sample(self, cars):
        cars.loc[0, "wt"] = np.nan
        plot = whole(cars, controls=None, na_rm=True) + facet_controls(
            {"Raw": "", "Full": "wt | carb"}
        )
        rows = partial_data(plot).groupby("controls").row.apply(list)
        assert (
            rows["Raw"]
            == rows["Full"]
            == [i for i in range(1, 32) if i not in (29, 30)]
        )

    def test_a_level_that_one_model_loses_is_lost_to_all(self, cars):
        plot = ggplot(
            cars.assign(wt=cars.wt.mask(cars.cyl == 4)), aes("factor(cyl)", "mpg")
        )
        plot += [
            pp.geom_component_residual(na_rm=True),
            facet_controls({"A": "", "B": "wt"}),
        ]
        assert partial_summary(plot).term.tolist() == ["factor(cyl)[T.8]"] * 2
        for ax in panels(plot):
            assert [label.get_text() for label in ax.get_xticklabels()] == ["6", "8"]

    def test_scales_can_be_shared(self, cars):
        axes = panels(
            whole(cars, controls=None, add_means=True)
            + facet_controls(self.SETS, scales="fixed")
        )
        assert len({ax.get_xlim() for ax in axes}) == 1

    def test_controls_in_two_places_are_refused(self, cars):
        with pytest.raises(PlotnineError, match="Remove controls="):
            figure(whole(cars) + facet_controls(self.SETS))


def test_boxplots_keep_to_the_factor_panels(cars):
    plot = (
        ggplot(cars)
        + pp.stat_component_residual(model=FORMULA, geom="blank")
        + facet_term()
    )
    axes = panels(plot + p9.geom_boxplot())
    assert not axes[0].collections
    boxes = [c for c in axes[2].collections if type(c).__name__ == "PolyCollection"]
    assert_close(
        [box.get_paths()[0].vertices[:4, 0].mean() for box in boxes], [1, 2, 3]
    )
