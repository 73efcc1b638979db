import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import added, assert_close, panels
from plotnine import aes, facet_wrap, ggplot
from plotnine.exceptions import PlotnineError

from plotnine_partial import facet_term, partial_summary, stat_added_variable


@pytest.mark.parametrize(
    "right",
    [
        "hp * wt + C(cyl)",
        "C(cyl) * C(am) + wt",
        "C(cyl) + C(cyl):wt",
        "C(cyl, Treatment(6)) + hp",
        "C(gear, Sum) * wt",
        "0 + C(cyl) + C(am) + wt",
        "bs(hp, df=4) + center(wt)",
        "I(hp / wt) + np.sqrt(disp)",
        "(hp + wt + qsec) ** 2",
    ],
)
def test_coefficients_equal_statsmodels(cars, right):
    fit = smf.ols(f"mpg ~ {right}", cars).fit()
    want = np.column_stack([fit.params, fit.bse])[fit.params.index != "Intercept"]
    table = partial_summary(
        ggplot(cars) + stat_added_variable(model=f"mpg ~ {right}") + facet_term()
    )
    got = table[["estimate", "std_error"]].to_numpy()
    np.testing.assert_allclose(
        got[got[:, 0].argsort()], want[want[:, 0].argsort()], rtol=1e-6
    )


def test_a_spline_takes_its_knots_from_each_panel(cars):
    table = partial_summary(added(cars, controls="bs(wt, df=4)") + facet_wrap("am"))
    want = [
        smf.ols("mpg ~ hp + bs(wt, df=4)", rows).fit().params["hp"]
        for _, rows in cars.groupby("am")
    ]
    assert_close(table.estimate, want)


def test_a_missing_value_does_not_spread_through_a_transform(cars):
    cars.loc[3, "wt"] = np.nan
    want = smf.ols("mpg ~ hp + wt + I(wt**2)", cars).fit().params["hp"]
    for controls in ("scale(wt) + I(center(wt)**2)", "poly(wt, 2)"):
        assert_close(
            partial_summary(added(cars, controls=controls, na_rm=True)).estimate, [want]
        )


def test_a_comparison_with_a_missing_value_is_missing(cars):
    cars.loc[3, "wt"] = np.nan
    assert partial_summary(added(cars, controls="I(wt > 3)", na_rm=True)).n[0] == 31
    assert partial_summary(added(cars, controls="I(wt.fillna(0))")).n[0] == 32


def test_the_callers_names_and_a_dot(cars):
    def cube(x):
        return x**3

    plot = ggplot(cars, aes("hp", "mpg")) + stat_added_variable(controls="cube(wt)")
    assert_close(
        partial_summary(plot).estimate,
        [smf.ols("mpg ~ hp + I(wt**3)", cars).fit().params["hp"]],
    )
    plot = added(cars[["mpg", "hp", "wt", "cyl"]], model="mpg ~ .")
    assert_close(partial_summary(plot).estimate, [-0.018038102143107])


def test_a_date_can_be_a_trend_and_a_season_at_once(cars):
    days = np.arange(32) ** 2 // 9
    cars["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D")
    want = smf.ols(
        "mpg ~ hp + t + C(m)", cars.assign(t=days, m=cars.day.dt.month)
    ).fit()
    assert_close(
        partial_summary(added(cars, controls="day + C(day.dt.month)")).estimate,
        [want.params["hp"]],
    )


def test_extending_a_list_later_does_not_change_a_plot(cars):
    controls = ["wt", "cyl"]
    plot = added(cars, controls=controls)
    controls.append("qsec")
    assert partial_summary(plot).df[0] == 28


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"controls": "wt +"}, "Could not read"),
        ({"controls": "mpg ~ wt"}, "model="),
        ({"controls": "I(wt^2)"}, r"\*\*"),
        ({"controls": "hp + wt"}, "both x and a control"),
        ({"controls": "mpg"}, "both the response"),
        ({"controls": "np.log(Wt)"}, "Did you mean `wt`"),
        ({"controls": 3}, "list of column names"),
        ({"model": "hp + wt"}, "no response"),
        ({"model": "mpg ~ wt"}, "`hp` is not a term"),
        ({"model": "mpg ~ bs(hp, df=4)"}, "facet_term"),
        ({"model": "mpg ~ hp + wt", "x": None}, "several terms"),
        ({"x": None}, "x is not mapped"),
        ({"y": None}, "no response"),
        ({"y": "name"}, "`name` is text"),
        ({"x": "horsepower"}, "no column `horsepower`"),
    ],
)
def test_refusals(cars, params, message):
    with pytest.raises(PlotnineError, match=message):
        panels(added(cars, **params))
