"""Real engines, on several files or partitions."""

import os
import sys

import duckdb
import numpy as np
import pandas as pd
import plotnine as p9
import polars
import pytest
from helpers import clouds, dataset, figure, panel, texts
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError
from r_cases import check
from scans import assert_same, both, records, scan_of, small

import plotnine_partial as pp

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*Removed"),
    pytest.mark.filterwarnings("ignore::FutureWarning"),
]
ODD = ["a.b", 'x"; drop table t; --', "größe (m²)", "^z.*$", "`*`"]


@pytest.fixture(scope="module")
def spark():
    pyspark = pytest.importorskip("pyspark")
    os.environ["PYSPARK_PYTHON"] = sys.executable
    builder = pyspark.sql.SparkSession.builder.master("local[2]")
    builder = builder.config("spark.ui.enabled", "false")
    session = (
        builder.config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.host", "127.0.0.1")
        .getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture(params=["parquet", "duckdb", "polars", "spark"])
def source(request, tmp_path):
    def parquet(data):
        folder = tmp_path / "it's; a folder"
        folder.mkdir()
        for number in range(3):
            data[number::3].to_parquet(folder / f"{number}.parquet", index=False)
        return folder / "*.parquet"

    def spark(data):
        session = request.getfixturevalue("spark")
        return session.read.parquet(str(parquet(data).parent)).repartition(3)

    make = {
        "parquet": parquet,
        "duckdb": duckdb.from_df,
        "polars": lambda data: polars.from_pandas(data).lazy(),
        "spark": spark,
    }[request.param]
    return lambda data: pp.partial_scan(make(data))


def test_a_whole_figure(source):
    def halved(values):
        return values / 2

    data = records().assign(unused=[[1]] * 600)
    layers = [
        pp.geom_added_variable(
            controls="halved(z) + job", absorb="firm", cluster="state"
        ),
        pp.geom_partial_bins(bins=5),
        pp.geom_partial_label(aes(label="name")),
        pp.geom_partial_summary(),
        p9.facet_wrap("sex"),
    ]
    plots = [ggplot(data, aes("x", "y", weight="w")) + layers]
    plots.append(ggplot(source(data), aes("x", "y", weight="w")) + layers)
    assert_same(*map(pp.partial_summary, plots))
    want, got = map(figure, plots)
    named = ({t for t in texts(fig) if "row" in t or "SE" in t} for fig in (want, got))
    assert next(named) == next(named)
    assert clouds(got.axes[0])[0].counts.sum() == len(
        clouds(want.axes[0])[0].get_offsets()
    )


def test_odd_names_and_types(source):
    data = records().rename(
        columns=dict(zip(["x", "y", "z", "w", "job"], ODD, strict=True))
    )
    data["id"] = (2**60 + data.state).astype("Int64").where(data.index % 50 > 0)
    data["day"] = (pd.Timestamp("2020-01-01") + pd.to_timedelta(data.firm, "D")).dt.date
    data["flag"] = (data.copies > 1).astype("boolean").where(data.index % 70 > 0)
    layer = pp.geom_added_variable(controls=[*ODD[2:], "day", "flag"], absorb="id")
    plots = both(layer, data, source, x=ODD[0], y=ODD[1])
    with small():
        assert_same(*map(pp.partial_summary, plots))


def test_an_empty_source(source):
    with pytest.raises(PlotnineError, match="no rows"):
        pp.partial_summary(
            both(pp.geom_added_variable(), records()[["x", "y"]][:0], source)[1]
        )


def test_an_error_beside_the_data_reaches_the_user(source):
    plot = both(pp.geom_added_variable(), source=source, weight="z")[1]
    with pytest.raises(PlotnineError, match="negative"):
        pp.partial_summary(plot)


def test_two_effects_and_clusters_equal_rs(wagepan):
    plot = ggplot(scan_of(wagepan), aes("union", "lwage")) + pp.geom_added_variable(
        controls="married + np.log(hours)", absorb="nr + year", cluster="nr"
    )
    with small(batch=1000, sample=300):
        check("DuckDB, two effects, clustered", plot)


def test_longley_keeps_its_digits():
    controls = ["GNP.deflator", "Unemployed", "Armed.Forces", "Population", "Year"]
    plot = ggplot(scan_of(dataset("datasets/longley")), aes("GNP", "Employed"))
    with small(batch=3):
        check("Longley", plot + pp.geom_added_variable(controls=controls))


def test_few_passes_and_only_the_columns_used():
    asked, data = [], polars.from_pandas(records())

    def read(columns, *_):
        asked.append(set(columns))
        yield data.select(columns)

    frame = polars.io.plugins.register_io_source(read, schema=data.schema)
    layer = pp.geom_added_variable(controls="z", cluster="state")
    plot = (
        ggplot(pp.partial_scan(frame), aes("x", "y")) + layer + pp.geom_partial_bins()
    )
    panel(plot + pp.geom_partial_smooth() + pp.geom_partial_summary())
    assert asked == [{"x", "y", "z", "state"}] * 4


def test_rows_that_repeat_still_give_bins_of_equal_weight():
    x = np.random.default_rng(0).geometric(0.01, 20_000)
    plot = ggplot(scan_of(pd.DataFrame({"x": x, "y": x % 2})), aes("x", "y"))
    plot += [pp.geom_added_variable(), pp.geom_partial_bins(bins=4)]
    with small(batch=3000, sample=1000):
        counts = pp.partial_data(plot, "bins")["count"]
    assert counts.sum() == len(x)
    assert counts.between(3500, 6500).all()
