"""Parquet files too large for memory. Each run has a process of its own."""

import multiprocessing
import resource
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import plotnine as p9
from timing import save, seconds

import plotnine_partial as pp

FILE_ROWS = 5_000_000
COUNTIES = 3_000


def write(folder, number):
    rng = np.random.default_rng(number)
    county = rng.integers(0, COUNTIES, FILE_ROWS)
    x, z1, z2, noise = rng.normal(size=(4, FILE_ROWS))
    x += 0.5 * z1 + np.sin(county)
    y = 0.3 * x + 0.2 * z1 - 0.1 * z2 + np.cos(county) + noise
    frame = pd.DataFrame({"x": x, "y": y, "z1": z1, "z2": z2, "county": county})
    frame.to_parquet(Path(folder) / f"{number}.parquet")


def ours(files):
    layer = pp.geom_added_variable(
        controls="z1 + z2", absorb="county", cluster="county"
    )
    plot = p9.ggplot(pp.partial_scan(files), p9.aes("x", "y"))
    save(plot + layer + pp.geom_partial_bins())


def binscatter(files):
    """Its table of bins alone: it has no cloud, and no clustered errors."""
    import duckdb
    from binscatter import binscatter

    duckdb.execute("set enable_progress_bar = false")
    relation = duckdb.read_parquet(files)
    controls = ["z1", "z2", "county"]
    binscatter(
        relation,
        "x",
        "y",
        controls=controls,
        categorical="county",
        num_bins=20,
        return_type="native",
    )


def measure(job, files):
    elapsed = seconds(lambda: job(files))
    return elapsed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def apart(function, *args):
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        return fresh.apply(function, args)


def report(only):
    print("| Rows | Tool | Time (s) | Peak memory (MB) |\n|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        written = 0
        for rows, jobs in ((20_000_000, [ours, binscatter]), (100_000_000, [ours])):
            while written * FILE_ROWS < rows:
                apart(write, folder, written := written + 1)
            for job in jobs:
                if only in job.__name__:
                    elapsed, peak = apart(measure, job, f"{folder}/*.parquet")
                    line = (
                        f"| {rows:,} | {job.__name__} | {elapsed:.1f} | {peak:,.0f} |"
                    )
                    print(line, flush=True)
