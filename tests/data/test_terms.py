"""Terms and columns mean what their values say, whatever they are called."""

import numpy as np
import pandas as pd
import pyarrow
import pytest
import statsmodels.api as sm
from helpers import assert_close, assert_refused, dataset
from plotnine import aes, ggplot

from plotnine_partial import partial_summary, stat_added_variable


@pytest.fixture
def air():
    """Ozone and sun have gaps."""
    data = dataset("datasets/airquality").drop(columns="rownames")
    return data.rename(columns={"Solar.R": "sun"})


def plot_of(data, model):
    return ggplot(data, aes("Wind")) + stat_added_variable(model=model, na_rm=True)


def assert_controls_for(data, model, controls, y=None):
    design = sm.add_constant(pd.concat([data.Wind, controls], axis=1).astype(float))
    fit = sm.OLS(data.Temp if y is None else y, design, missing="drop").fit()
    (row,) = partial_summary(plot_of(data, model)).itertuples()
    assert row.n == fit.nobs
    assert_close([row.estimate, row.std_error], [fit.params["Wind"], fit.bse["Wind"]])


def known(flag, column):
    return flag.astype(float).where(column.notna())


GAPPY = {
    "Ozone.ffill()": lambda d: d.Ozone.ffill(),
    "Ozone.interpolate()": lambda d: d.Ozone.interpolate(),
    "Ozone.fillna(Ozone.mean())": lambda d: d.Ozone.fillna(d.Ozone.mean()),
    "Ozone.isna()": lambda d: d.Ozone.isna(),
    "np.isnan(Ozone)": lambda d: d.Ozone.isna(),
    "np.nan_to_num(Ozone)": lambda d: d.Ozone.fillna(0),
    "Ozone.shift(-1)": lambda d: d.Ozone.shift(-1),
    "Ozone.groupby(Month).shift(1)": lambda d: d.groupby("Month").Ozone.shift(1),
    "Ozone.groupby(Month).transform('mean')": lambda d: d.groupby(
        "Month"
    ).Ozone.transform("mean"),
    "np.where(Month == 9, Ozone, 0)": lambda d: d.Ozone.where(d.Month == 9, 0),
    "np.where(Ozone.isna(), 0, Ozone > 40)": lambda d: d.Ozone > 40,
    "np.where(Ozone > 40, 1, 0)": lambda d: known(d.Ozone > 40, d.Ozone),
    "I(np.log(Ozone) > 3)": lambda d: known(np.log(d.Ozone) > 3, d.Ozone),
    "I(40 < Ozone)": lambda d: known(d.Ozone > 40, d.Ozone),
    "I(Ozone.shift(1) > 40)": lambda d: known(d.Ozone.shift() > 40, d.Ozone.shift()),
    "I(Ozone > Ozone.median())": lambda d: known(d.Ozone > d.Ozone.median(), d.Ozone),
    "Ozone.between(20, 60)": lambda d: known(d.Ozone.between(20, 60), d.Ozone),
    "Ozone.gt(40)": lambda d: known(d.Ozone > 40, d.Ozone),
    "np.greater(Ozone, 40)": lambda d: known(d.Ozone > 40, d.Ozone),
    "C(Ozone > 40)": lambda d: known(d.Ozone > 40, d.Ozone),
    "I((Ozone > 40) & (Month > 6))": lambda d: known(d.Ozone > 40, d.Ozone).where(
        d.Month > 6, 0
    ),
    "I((Ozone > 40) | (sun > 200))": lambda d: (
        (d.Ozone.astype("Float64") > 40) | (d.sun.astype("Float64") > 200)
    ),
    "Ozone.clip(10, 80)": lambda d: d.Ozone.clip(10, 80),
    "Ozone.where(Ozone > 40, 0)": lambda d: d.Ozone.mask(d.Ozone <= 40, 0),
    "np.fmax(Ozone, sun)": lambda d: np.fmax(d.Ozone, d.sun),
    "pd.cut(Ozone, [0, 40, 200])": lambda d: known(d.Ozone > 40, d.Ozone),
}


@pytest.mark.parametrize("term", GAPPY)
def test_a_row_is_dropped_only_where_the_terms_value_is_missing(air, term):
    assert_controls_for(air, f"Temp ~ Wind + {term}", GAPPY[term](air).rename("term"))


@pytest.mark.parametrize("dtype", ["Float64", "Int64", "double[pyarrow]", object])
def test_gaps_in_any_dtype(air, dtype):
    flag = known(air.Ozone > 40, air.Ozone)
    assert_controls_for(
        air.astype({"Ozone": dtype}), "Temp ~ Wind + I(Ozone > 40)", flag
    )


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_comparison_with_missing_text_is_missing(air, dtype):
    flag = known(air.Ozone > 40, air.Ozone)
    air["smog"] = flag.map({0: "no", 1: "yes"}).astype(dtype)
    assert_controls_for(air, "Temp ~ Wind + I(smog == 'yes')", flag)


@pytest.mark.parametrize(
    "name",
    [
        "isna_x",
        "fillna",
        "notnull",
        "shift",
        "center",
        "C",
        "log",
        "mean",
        "max",
        "I",
        "Q",
        "scale",
    ],
)
def test_a_columns_name_changes_nothing(air, name):
    flag = known(air.Ozone > 40, air.Ozone)
    assert_controls_for(
        air.rename(columns={"Ozone": name}), f"Temp ~ Wind + I({name} > 40)", flag
    )


@pytest.mark.parametrize(
    "response",
    [
        "np.sqrt(Temp)",
        "I(Temp**0.5)",
        "np.sqrt(Q('Temp'))",
        "np.sqrt(`Temp`)",
        "Temp.pow(0.5)",
    ],
)
def test_a_dot_leaves_out_the_responses_column(air, response):
    air = air[["Temp", "Wind", "sun", "Day"]]
    assert_controls_for(air, f"{response} ~ .", air[["sun", "Day"]], air.Temp**0.5)


@pytest.mark.parametrize(
    "levels",
    [
        ["0", "1", "2", "3+"],
        ["<5", "5-10", ">10"],
        ["02134", "10001", "94110"],
        ["18-24", "25-34", "65+"],
        ["1", "2", "3 or more"],
        ["<$10k", "$10k-$20k", "$20k+"],
        ["0-10%", "10-20%", ">20%"],
        ["1st", "2nd", "3rd"],
        ["≤2", "3", "4", "≥5"],
    ],
    ids="/".join,
)
def test_bands_and_codes_are_factors(air, levels):
    air["k"] = np.resize(levels, len(air))
    assert_controls_for(air, "Temp ~ Wind + k", pd.get_dummies(air.k, drop_first=True))


@pytest.mark.parametrize("labels", [{1: "first"}, {30: "late", 31: "last"}])
def test_stata_numbers_with_a_few_labels_are_refused(air, tmp_path, labels):
    air.to_stata(tmp_path / "air.dta", value_labels={"Day": labels})
    data = pd.read_stata(tmp_path / "air.dta")
    assert_refused(plot_of(data, "Temp ~ Wind + Day"), "convert_categoricals=False")


def test_an_arrow_table_with_gaps_and_a_dictionary(air):
    air["Month"] = air.Month.map("month {:.0f}".format).astype("category")
    controls = pd.get_dummies(air.Month, drop_first=True).assign(
        sun=air.sun, Wind=air.Wind
    )
    fit = sm.OLS(
        air.Temp, sm.add_constant(controls.astype(float)), missing="drop"
    ).fit()
    plot = plot_of(pyarrow.Table.from_pandas(air), "Temp ~ Wind + sun + Month")
    assert_close(partial_summary(plot).estimate[0], fit.params["Wind"])


@pytest.mark.parametrize(
    ("terms", "advice"),
    [
        ("(1 | Month)", "mixedlm"),
        ("(Day | Month)", "mixedlm"),
        ("(1 + Day || Month)", "mixedlm"),
        ("ns(Day, 3)", "cr("),
        ("s(Day)", "cr("),
        ("i(Month, ref=5)", "C("),
        ("Day | sun + Day", "instruments"),
        ("np.log(Day) | sun + np.log(Day)", "instruments"),
        ("C(Month) | sun + C(Month)", "instruments"),
    ],
)
def test_other_dialects_get_advice_that_fits(air, terms, advice):
    assert_refused(plot_of(air, f"Temp ~ Wind + {terms}"), advice)


@pytest.mark.parametrize("name", ["C", "scale"])
def test_a_column_called_like_the_function_around_it(air, name):
    controls = pd.get_dummies(air.Month, drop_first=True) if name == "C" else air.Month
    assert_controls_for(
        air.rename(columns={"Month": name}), f"Temp ~ Wind + {name}({name})", controls
    )


def test_a_function_that_is_both_called_and_passed(air):
    assert_controls_for(
        air,
        "Temp ~ Wind + I(abs(Day - 9) + (Day - 20).map(abs))",
        abs(air.Day - 9) + abs(air.Day - 20),
    )
