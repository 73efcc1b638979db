"""Time and memory at ten million rows, and the cost of the import."""

import multiprocessing
import statistics
import subprocess
import sys
import threading

import data
import plotnine as p9
import psutil
from timing import save, seconds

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
    runs = [subprocess.check_output([sys.executable, "-c", IMPORT]) for _ in range(7)]
    share = statistics.median(map(float, runs))
    print(f"\nimport plotnine_partial adds {share:.1%} to import plotnine.")
