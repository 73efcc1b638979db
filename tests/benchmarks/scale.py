"""Time and memory at ten million rows, and the cost of the import."""

import multiprocessing
import statistics
import subprocess
import sys
import threading

import data
import plotnine as p9
import psutil
from timing import median_seconds, save, seconds

import plotnine_partial as pp

IMPORT = """
from time import perf_counter as now
start = now(); import plotnine; middle = now(); import plotnine_partial
print((now() - middle) / (middle - start))
"""


def draw(frame):
    controls = [f"z{i}" for i in range(5)]
    layer = pp.geom_added_variable(
        controls=controls, absorb="worker + firm", cluster="firm"
    )
    save(p9.ggplot(frame, p9.aes("x", "y")) + layer)


def measure(n):
    """Seconds, the columns' bytes, and the most memory held beside them."""
    draw(data.workers(20_000, controls=5))
    process, done = psutil.Process(), threading.Event()
    frame = data.workers(n, controls=5)
    before = peak = process.memory_info().rss

    def watch():
        nonlocal peak
        while not done.wait(0.01):
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    elapsed = statistics.median(seconds(lambda: draw(frame)) for _ in range(3))
    done.set()
    watcher.join()
    return elapsed, frame.memory_usage(index=False).sum(), peak - before


def in_units(count, facet=None, mapping=None, **params):
    """A hundred rows to each unit."""
    frame = data.regression(100 * count, 2).assign(unit=lambda d: d.index % count)
    plot = p9.ggplot(frame, p9.aes("x0", "y", **(mapping or {}))) + facet
    return lambda: save(plot + pp.geom_added_variable(controls="x1", **params))


GROWTH = {
    "fitted groups": (
        500,
        lambda n: in_units(n, None, {"group": "unit"}, fit_by="group"),
    ),
    "absorbed levels": (10_000, lambda n: in_units(n, absorb="unit", cluster="unit")),
    "panels": (10, lambda n: in_units(n, p9.facet_wrap("unit"))),
}


def report(only):
    print("| Rows | Time (s) | Columns (MB) | Peak (MB) | Peak / columns |")
    print("|--:|--:|--:|--:|--:|")
    for n in (1_000_000, 10_000_000):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            elapsed, columns, extra = fresh.apply(measure, [n])
        peak = columns + extra
        print(
            f"| {n:,} | {elapsed:.2f} | {columns / 1e6:.0f} | "
            f"{peak / 1e6:.0f} | {peak / columns:.1f} |"
        )
    print("\n| Ten times the | From | Time, times |\n|---|--:|--:|")
    for name, (start, job) in GROWTH.items():
        small, large = (median_seconds(job(n), budget=1) for n in (start, 10 * start))
        print(f"| {name} | {start:,} | {large / small:.1f} |", flush=True)
    runs = [subprocess.check_output([sys.executable, "-c", IMPORT]) for _ in range(7)]
    share = statistics.median(map(float, runs))
    print(f"\nimport plotnine_partial adds {share:.1%} to import plotnine.")
