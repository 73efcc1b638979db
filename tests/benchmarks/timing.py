"""Time a job, from data frame to file."""

import gc
import io
import statistics
import time


def save(plot, format="png"):
    target = io.BytesIO()
    plot.save(target, format, width=8, height=6, dpi=150, verbose=False)
    return target


def seconds(job):
    gc.collect()  # as R's system.time does, so that no run pays for an earlier one
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def median_seconds(job, budget=4.0):
    """The median of up to nine runs. A first, slower run pays for any imports."""
    first = seconds(job)
    repeats = min(max(int(budget / first), 3 if first < budget else 1), 9)
    return statistics.median(seconds(job) for _ in range(repeats))
