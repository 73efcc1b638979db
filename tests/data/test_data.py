"""Data as it comes gives the clean table's figure, or a message."""

import decimal
import io

import numpy as np
import pandas as pd
import plotnine as p9
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.formula.api as smf
from helpers import (
    added,
    assert_close,
    clouds,
    figure,
    panel,
    panels,
    points,
    residuals,
    saved,
    slope,
    texts,
    whole,
)
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp

EMPTY_ROWS = [0, 1, 99, *range(2, 32), 98]
VARIANTS = {
    "nullable": lambda d: d.convert_dtypes(),
    "arrow": lambda d: d.convert_dtypes(dtype_backend="pyarrow"),
    "arrow dictionary": lambda d: d.assign(
        kind=pd.array(
            pa.DictionaryArray.from_arrays(
                pa.array(d.am, pa.int32()), ["auto", "manual"]
            ),
            pd.ArrowDtype(pa.dictionary(pa.int32(), pa.string())),
        )
    ),
    "objects": lambda d: d.astype(object),
    "decimals": lambda d: d.assign(wt=[decimal.Decimal(str(v)) for v in d.wt]),
    "small integers": lambda d: d.astype({"hp": "uint16", "gear": "int8"}),
    "booleans": lambda d: d.astype({"vs": bool}),
    "nullable booleans": lambda d: d.astype({"vs": "boolean"}).reindex(EMPTY_ROWS),
    "unused levels": lambda d: d.assign(
        kind=pd.Categorical(d.kind, ["none", "auto", "manual"])
    ),
    "polars": lambda d: pl.from_pandas(d),
    "duplicate index": lambda d: d.set_axis([3] * 32),
    "multi-level index": lambda d: d.set_index(["cyl", "carb"], drop=False),
    "empty rows": lambda d: d.reindex(EMPTY_ROWS),
    "infinities": lambda d: pd.concat([d, d[:2].assign(hp=[np.inf, -np.inf])]),
    "columns with plotnine's names": lambda d: d.assign(
        x=1, y=2, group=3, weight=-1, term="t", PANEL=9, C=1, np=0
    ),
}


def figures(data):
    base = ggplot(data, aes(label="name", color="kind.astype(str)")) + p9.theme(dpi=40)
    params = {
        "model": "mpg ~ hp + wt + vs + kind | gear",
        "cluster": "carb",
        "na_rm": True,
    }
    yield (
        base
        + aes(x="hp")
        + pp.geom_added_variable(**params)
        + pp.geom_partial_label(n=2)
        + p9.geom_rug()
    )
    yield base + pp.geom_component_residual(**params) + pp.facet_term(["wt", "kind"])
    yield (
        base
        + aes("hp", "mpg")
        + pp.geom_model_residual(controls="C(gear)", na_rm=True)
        + p9.facet_wrap("am")
    )


@pytest.fixture
def clean(cars):
    return cars.assign(kind=np.where(cars.am, "manual", "auto"))


@pytest.mark.parametrize("name", VARIANTS)
def test_same_figure_as_the_clean_table(clean, name):
    for ours, want in zip(figures(VARIANTS[name](clean)), figures(clean), strict=True):
        ours, want = figure(ours), figure(want)
        assert texts(ours) == texts(want)
        for a, b in zip(ours.axes, want.axes, strict=True):
            assert_close(points(a), points(b))
            assert_close(
                *(
                    np.concatenate([line.get_xydata() for line in ax.lines] or [[1]])
                    for ax in (a, b)
                )
            )
            assert_close(*(clouds(ax)[0].get_facecolor() for ax in (a, b)))


@pytest.mark.parametrize(
    "name", ["nullable", "arrow", "polars", "multi-level index", "empty rows"]
)
def test_a_fitted_result_finds_its_rows(clean, name):
    fit = smf.ols("mpg ~ hp + wt + kind", clean).fit()
    plot = added(VARIANTS[name](clean), model=fit, na_rm=True)
    assert_close(points(panel(plot)), residuals(clean, controls="wt + kind"))


AWKWARD = [
    "a b",
    "a.b",
    "poids à vide",
    "a`b",
    "class",
    "x",
    "group",
    "weight",
    "term",
    "PANEL",
    "1st",
    "a + b",
    "a:b",
    "$a$",
    "a|b",
    "C(a)",
    "µ",
]


@pytest.mark.parametrize("name", AWKWARD)
def test_any_name_in_any_role(cars, name):
    assert_close(
        points(panel(added(cars.rename(columns={"wt": name}), controls=[name, "cyl"]))),
        residuals(cars),
    )
    as_x = cars.rename(columns={"hp": name})
    fig = figure(whole(as_x, x=name) + pp.facet_term([name]))
    assert_close(points(fig.axes[0]), residuals(cars))
    assert fig.axes[0].get_xlabel().replace("\\$", "$") == f"{name} | wt + cyl"
    plot = ggplot(as_x, aes(name, "mpg")) + pp.stat_component_residual(
        controls=["wt", "cyl"]
    )
    assert_close(pp.partial_summary(plot).estimate, [-0.018038102143107])
    as_effect = added(
        cars.rename(columns={"cyl": name}), controls="wt", absorb=[name], cluster=name
    )
    assert_close(
        pp.partial_data(as_effect)[["x", "y"]], residuals(cars, controls="wt + C(cyl)")
    )


@pytest.mark.parametrize("name", ["x", "term", "weight", "group", "a b"])
def test_facet_variables_do_not_overwrite_the_tables_columns(cars, name):
    data = cars.rename(columns={"am": name})
    for facet in (p9.facet_wrap([name]), pp.facet_term("hp", by=name)):
        table = pp.partial_data(added(data) + facet)
        assert_close(table.x[:19], residuals(cars[cars.am == 0])[:, 0])
        assert table.get(f"{name}_facet", table[name]).tolist() == [0] * 19 + [1] * 13


def test_backticks_in_a_formula(cars):
    data = cars.rename(columns={"wt": "poids à vide", "cyl": "class"})
    plot = added(data, controls="I(`poids à vide` * 2) + Q('class')")
    assert_close(points(panel(plot)), residuals(cars))


class TestTime:
    @pytest.fixture(
        params=["naive", "zoned", "seconds", "objects", "arrow", "duration"]
    )
    def timed(self, request, cars):
        spans = pd.to_timedelta(cars.hp, unit="D")
        dates = pd.Timestamp("2020-01-01") + spans
        column = {
            "naive": dates,
            "zoned": dates.dt.tz_localize("Asia/Tokyo"),
            "seconds": dates.astype("datetime64[s]"),
            "objects": dates.dt.date,
            "arrow": dates.astype("date32[pyarrow]"),
            "duration": spans,
        }[request.param]
        return cars.assign(when=column)

    def test_counts_in_days(self, timed):
        assert_close(points(panel(added(timed, x="when"))), residuals(timed))

    def test_as_a_raw_axis(self, timed):
        ax = panel(
            ggplot(timed, aes("when", "mpg"))
            + pp.geom_component_residual(controls="wt + cyl", center=True)
            + p9.geom_rug()
        )
        x = points(ax)[:, 0]
        per_day = np.ptp(x) / np.ptp(timed.hp)
        assert_close((x - x.min()) / per_day, timed.hp - 52)
        assert_close(slope(ax.lines[0]) * per_day, -0.018038102143107)
        ticks = [label.get_text() for label in ax.get_xticklabels()]
        assert (
            all("2020" in tick or "2021" in tick for tick in ticks)
            or timed.when.dtype.kind == "m"
        )


class TestMisreadText:
    @pytest.mark.parametrize(
        ("spoil", "example"),
        [
            (lambda wt: wt.astype(str).str.replace(".", ","), "1,513"),
            (lambda wt: wt.astype(str).mask(wt.index == 3, "-"), "-"),
            (lambda wt: wt.astype(object).mask(wt.index == 3, "n.a."), "n.a."),
            (lambda wt: wt.astype(str) + " %", "1.513 %"),
            (lambda wt: "$" + wt.astype(str), "$1.513"),
        ],
    )
    @pytest.mark.parametrize(
        "role",
        [
            {},
            {"controls": "np.log(wt)"},
            {"controls": None, "x": "wt"},
            {"controls": None, "y": "wt"},
        ],
    )
    def test_numbers_are_refused_with_an_example(self, cars, spoil, example, role):
        with pytest.raises(
            PlotnineError, match="`wt` holds numbers stored as text"
        ) as caught:
            figure(added(cars.assign(wt=spoil(cars.wt)), **role))
        assert f"`{example}`" in str(caught.value)

    def test_a_fitted_result_that_took_them_as_a_factor_is_drawn_as_fitted(self, cars):
        data = cars.assign(cyl=cars.cyl.astype(str))
        plot = added(data, model=smf.ols("mpg ~ hp + cyl", data).fit())
        assert_close(points(panel(plot)), residuals(cars, controls="C(cyl)"))

    @pytest.mark.parametrize("controls", ["C(cyl)", "factor(cyl)", "| cyl"])
    def test_a_declared_factor_takes_anything(self, cars, controls):
        data = cars.assign(cyl=cars.cyl.astype(str) + ",0")
        assert_close(
            points(panel(added(data, controls=controls))),
            residuals(cars, controls="C(cyl)"),
        )

    def test_dates(self, cars):
        with pytest.raises(PlotnineError, match="dates stored as text"):
            figure(added(cars.assign(wt=[f"2020-01-{day:02}" for day in cars.carb])))

    @pytest.mark.parametrize("twin", ["Süd ", "SÜD", "Süd.", "Su\u0308d"])
    def test_levels_that_are_spelt_two_ways(self, cars, twin):
        with pytest.raises(PlotnineError, match="differ only in"):
            figure(added(cars.assign(wt=["Süd", twin, "Nord", "Nord"] * 8)))

    def test_a_blank_level_is_missing(self, cars):
        plot = added(cars.assign(wt=["a", "b", "", " "] * 8), na_rm=True)
        assert pp.partial_summary(plot).n_dropped[0] == 16

    def test_a_title_above_the_header(self, cars):
        file = io.StringIO("Cars" + "," * 11 + "\n" + cars.to_csv(index=False))
        with pytest.raises(PlotnineError, match="skiprows="):
            figure(added(pd.read_csv(file)))

    def test_a_file_read_with_the_wrong_separator(self, cars):
        with pytest.raises(PlotnineError, match="sep="):
            figure(added(pd.read_csv(io.StringIO(cars.to_csv(sep=";", index=False)))))

    def test_a_header_with_stray_spaces(self, cars):
        with pytest.raises(PlotnineError, match="Did you mean ` wt`"):
            figure(added(cars.rename(columns={"wt": " wt"})))


class TestTextStaysText:
    TEXT = r"$\frac{a$ {b} 'c' \$"

    @pytest.mark.parametrize(
        "facet", [None, pp.facet_term(), pp.facet_controls({TEXT: ["wt"]})]
    )
    def test_in_titles_levels_labels_and_summaries(self, cars, facet):
        data = cars.assign(
            name=self.TEXT, **{self.TEXT: np.where(cars.am, self.TEXT, "$a$")}
        )
        plot = (
            ggplot(data, aes(self.TEXT, "mpg", label="name"))
            + pp.geom_component_residual()
        )
        plot += [pp.geom_partial_label(n=1), pp.geom_partial_summary(format="{term}")]
        plot += facet
        svg = (
            saved(plot + p9.theme(svg_usefonts=True), "svg")
            .decode()
            .replace("&apos;", "'")
        )
        assert svg.count(f">{self.TEXT}</text>") >= 4
        assert ">$a$</text>" in svg

    def test_in_an_interactions_legend(self, cars):
        data = cars.assign(cost=np.where(cars.am, "$1 to $2", "$^$"))
        plot = ggplot(data, aes(x="hp")) + pp.geom_component_residual(
            model="mpg ~ hp * cost"
        )
        assert (
            ">$^$</text>" in saved(plot + p9.theme(svg_usefonts=True), "svg").decode()
        )

    @pytest.mark.parametrize("role", ["controls", "absorb", "cluster"])
    def test_a_name_in_a_list_is_never_evaluated(self, cars, role):
        with pytest.raises(PlotnineError, match="no column"):
            figure(added(cars, **{role: ["np.log(wt)"]}))


def test_a_level_missing_from_one_panel(cars):
    for ax, (_, rows) in zip(
        panels(added(cars, controls="C(gear)") + p9.facet_wrap("am")),
        cars.groupby("am"),
        strict=True,
    ):
        assert_close(points(ax), residuals(rows, controls="C(gear)"))
    plot = (
        ggplot(cars, aes("factor(gear)", "mpg"))
        + pp.geom_component_residual(add_means=True)
        + p9.facet_wrap("am")
    )
    manual = panels(plot)[1]
    assert_close(
        points(manual, 1),
        np.column_stack([[2, 3], cars[cars.am == 1].groupby("gear").mpg.mean()]),
    )
    assert "gear" in texts(manual.figure)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d[:0], "no rows"),
        (lambda d: d.assign(wt=np.nan), "missing value in `wt`"),
        (lambda d: d.assign(wt=None), "missing value in `wt`"),
        (lambda d: pd.concat([d, d.wt], axis=1), "2 columns called `wt`"),
    ],
)
def test_unusable_tables(cars, change, message):
    with pytest.raises(PlotnineError, match=message):
        figure(added(change(cars)))
