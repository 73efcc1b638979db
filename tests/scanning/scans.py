"""Data for scans, and a plot of it both in memory and in batches."""

from contextlib import contextmanager
from unittest import mock

import duckdb
import numpy as np
import pandas as pd
from helpers import assert_close
from plotnine import aes, ggplot

import plotnine_partial as pp


def records(n=600, seed=0):
    """With gaps, zero weights and singleton firms."""
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(n, 3)), columns=["x", "z", "y"])
    d["firm"] = rng.integers(0, n // 5, n)
    d["year"], d["state"] = rng.integers(2000, 2005, n), d.firm % 9
    d["sex"], d["job"] = rng.choice(["f", "m"], n), rng.choice(list("abc"), n)
    d["w"], d["copies"] = rng.uniform(0.5, 3, n), rng.integers(0, 4, n)
    d["y"] = d.y * (1 + abs(d.z)) + d.x + d.x**2 / 2 + d.z + np.sin(d.firm)
    d["name"] = [f"row {number}" for number in range(n)]
    d.loc[::41, "z"], d.loc[5::97, "job"] = np.nan, None
    return d


def scan_of(data):
    return pp.partial_scan(duckdb.from_df(data))


@contextmanager
def small(batch=110, sample=100_000):
    """Batches and a sample so small that a small table has many, or exceeds it."""
    with (
        mock.patch("plotnine_partial.data.scanning.scan.BATCH_ROWS", batch),
        mock.patch("plotnine_partial.data.scanning.survey.SAMPLE_ROWS", sample),
        mock.patch("plotnine_partial.data.scanning.survey._STRATUM_ROWS", sample),
    ):
        yield


def both(layers, data=None, source=scan_of, **mapping):
    data = records() if data is None else data
    mapping = aes(**{"x": "x", "y": "y", **mapping})
    return [ggplot(each, mapping) + layers for each in (data, source(data))]


def assert_same(want, got, tolerance=1e-8):
    assert list(got) == [name for name in want if name != "row"]
    assert len(got) == len(want)
    for name in got:
        if want[name].dtype.kind == "f":
            known = np.isfinite(want[name])
            assert list(np.isfinite(got[name])) == list(known), name
            if known.any():
                assert_close(got[name][known], want[name][known], tolerance)
        else:
            assert list(map(str, got[name])) == list(map(str, want[name])), name
