import numpy as np
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import assert_close, assert_shows, figure, panels, texts, whole
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp


def outcomes(data, x="wt", geom=pp.geom_added_variable, **params):
    layer = geom(controls="drat", na_rm=True)
    return (
        ggplot(data, aes(x=x))
        + layer
        + pp.facet_outcome(["mpg", "np.log(hp)"], **params)
    )


def test_each_outcome_has_its_own_sample_title_and_scale(cars):
    cars.loc[:4, "mpg"] = np.nan
    axes = panels(outcomes(cars) + p9.geom_rug())
    for ax, y in zip(axes, ["mpg", "np.log(hp)"], strict=True):
        assert_shows(ax, smf.ols(f"{y} ~ wt + drat", cars).fit(), "wt")
    assert [ax.get_ylabel() for ax in axes] == ["mpg | drat", "log(hp) | drat"]
    assert axes[1].get_ylim()[1] < 2 < axes[0].get_ylim()[1]
    assert pp.partial_summary(outcomes(cars)).n.tolist() == [27, 32]


def test_outcomes_cross_with_a_group(cars):
    table = pp.partial_summary(outcomes(cars, by="am"))
    want = [
        smf.ols(f"{y} ~ wt + drat", cars[cars.am == am]).fit().params["wt"]
        for am, y in zip(table.am, table.outcome, strict=True)
    ]
    assert len(want) == 4
    assert_close(table.estimate, want)


def test_a_level_that_one_outcome_lacks_keeps_the_others_in_place(cars):
    cars.loc[cars.cyl == 4, "mpg"] = np.nan
    table = pp.partial_data(
        outcomes(cars, "factor(cyl)", pp.geom_component_residual), "fit"
    )
    assert table.x.tolist() == [6, 8, 4, 6, 8]


def test_one_title_moves_the_outcomes_to_the_strips(cars):
    assert {"Effect", "mpg", "log(hp)"} <= set(
        texts(figure(outcomes(cars) + p9.labs(y="Effect")))
    )


def test_the_shift_is_gamma_times_delta(cars):
    sets = {"A": "qsec", "B": "qsec + wt + disp", "C": "qsec + wt + disp | cyl"}
    plot = whole(cars, mapping={"weight": "gear"}, controls=None) + pp.facet_controls(
        sets
    )

    def fit(formula):
        return smf.wls(formula, cars, weights=cars.gear).fit().params

    longer, last = (
        fit("mpg ~ hp + qsec + wt + disp"),
        fit("mpg ~ hp + qsec + wt + disp + C(cyl)"),
    )
    want = [-longer[z] * fit(f"{z} ~ hp + qsec")["hp"] for z in ("wt", "disp")]
    table = pp.partial_data(plot, "shift")
    assert table.control.tolist() == ["wt", "disp", "cyl"]
    assert_close(table["shift"], [*want, last["hp"] - longer["hp"]])


@pytest.mark.parametrize(
    ("sets", "params", "message"),
    [
        ({"A": "wt", "B": "qsec"}, {}, "drops `wt`"),
        ({"A": "", "B": "wt"}, {"y": "carb", "family": "poisson"}, "GLM"),
        ({"A": "wt"}, {}, "two sets"),
    ],
)
def test_shift_refusals(cars, sets, params, message):
    with pytest.raises(PlotnineError, match=message):
        pp.partial_data(
            whole(cars, controls=None, **params) + pp.facet_controls(sets), "shift"
        )


@pytest.mark.parametrize("absorb", [None, "cyl"])
def test_responses_on_one_decomposition_equal_their_own_regressions(cars, absorb):
    cars = cars.assign(gappy=cars.drat.where(cars.index > 2))
    names = ["mpg", "qsec", "gappy", "disp"]
    plot = ggplot(cars, aes(x="wt", weight="gear")) + pp.geom_added_variable(
        controls="hp", absorb=absorb, vcov="HC3", na_rm=True
    )
    table = pp.partial_summary(plot + pp.facet_outcome(names))
    for name, row in zip(names, table.itertuples(), strict=True):
        formula = f"{name} ~ wt + hp" + " + C(cyl)" * bool(absorb)
        fit = smf.wls(formula, cars, weights=cars.gear).fit(cov_type="HC3")
        assert_close([row.estimate, row.std_error], [fit.params["wt"], fit.bse["wt"]])
