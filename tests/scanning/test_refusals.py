import sys

import duckdb
import numpy as np
import plotnine as p9
import pytest
import statsmodels.formula.api as smf
from helpers import figure
from plotnine import aes, after_stat, ggplot
from plotnine.exceptions import PlotnineError
from scans import both, records, scan_of
from sklearn.linear_model import Ridge

import plotnine_partial as pp

pytestmark = pytest.mark.filterwarnings("ignore:.*Removed")
AV = pp.geom_added_variable


def refused(layers, message, **mapping):
    with pytest.raises(PlotnineError, match=message):
        figure(both(layers, **mapping)[1], dpi=20)


@pytest.mark.parametrize(
    "code",
    [
        "z.shift(1)",
        "z - z.mean()",
        "z.fillna(z.mean())",
        "z.rank()",
        "w > w.median()",
        "pd.cut(w, 3)",
        "np.minimum(w, w.quantile(0.995))",
        "w.groupby(firm).transform('mean')",
        "scale(w)",
        "w.cumsum()",
    ],
)
def test_a_term_that_looks_at_other_rows(code):
    refused(AV(controls=f"I({code})"), "looks at other rows")


@pytest.mark.parametrize("ae", ["y", "weight", "color"])
def test_a_mapping_that_looks_at_other_rows(ae):
    refused(AV(), "looks at other rows", **{ae: "w / w.max()"})


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        (AV(family="poisson"), "not family="),
        (AV(instruments="z"), "not instruments="),
        (AV(model="y ~ w | x ~ z"), "not an IV model"),
        (AV(controls="z", learner=Ridge()), "not learner="),
        (AV(model=smf.ols("y ~ x", records()).fit()), "not a fitted result"),
        (pp.geom_component_residual(controls="z", method="ceres"), "a scan"),
        ([AV(), p9.geom_smooth()], "geom_smooth needs every row.*sample="),
        (AV(aes(color="z")), "color.*sample="),
        (AV(aes(size=after_stat("hat"))), "size.*sample="),
        ([AV(), pp.geom_partial_label()], "no names"),
        ([AV(), pp.geom_partial_bins(aes(size="w"))], "mean of their rows"),
        ([AV(aes(weight="w"), vcov="HC3"), pp.geom_partial_bins()], "HC1"),
        ([AV(sample=9), p9.geom_point(data=lambda d: d[:3])], "data frame of its own"),
        (AV(aes(weight=np.ones(600))), "as a column"),
        (AV(controls="zz"), "no column `zz`"),
        ([AV(), p9.facet_wrap("sexx")], "no column `sexx`"),
        (AV(absorb="name"), "singleton"),
        (p9.geom_point(), "needs a partial layer"),
    ],
)
def test_what_it_does_not_serve(layers, message):
    refused(layers, message)


def test_the_remedy_of_a_sample():
    layers = [AV(aes(color="z", size=after_stat("hat")), sample=50), p9.geom_rug()]
    assert len(figure(both(layers)[1]).axes[0].collections[0].get_offsets()) == 50


def test_the_table_of_points():
    with pytest.raises(PlotnineError, match="sample="):
        pp.partial_data(both(AV())[1])


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr("plotnine_partial.data.refusals.MAX_SCAN_CELLS", 600)
    refused(AV(absorb="firm + year"), "combinations.*limit of 100")


def test_a_missing_file(tmp_path):
    with pytest.raises(PlotnineError, match=r"could not read.*absent"):
        pp.partial_scan(tmp_path / "absent.parquet")
    assert not list(tmp_path.iterdir())


def test_data_in_memory():
    with pytest.raises(PlotnineError, match="as it is"):
        pp.partial_scan(records())


def test_duckdb_not_installed(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    with pytest.raises(PlotnineError, match=r"\[scan\]"):
        pp.partial_scan("any.parquet")


@pytest.mark.parametrize("query", ["x, y + random() as y", "x, y where random() < 0.9"])
def test_a_source_that_changes(query):
    columns, _, condition = query.partition(" where ")
    relation = duckdb.from_df(records()).filter(condition or "true").project(columns)
    with pytest.raises(PlotnineError, match="other rows when it was read again"):
        pp.partial_summary(ggplot(pp.partial_scan(relation), aes("x", "y")) + AV())


def test_each_pass_is_reported(monkeypatch):
    notes = []
    monkeypatch.setattr("plotnine_partial.models.progress.note", notes.append)
    pp.partial_summary(ggplot(scan_of(records()), aes("x", "y")) + AV())
    assert notes[1] == "pass 1, 600 rows"
    assert notes[-1] == f"pass 2 [{'#' * 20}] 600 of 600 rows"
