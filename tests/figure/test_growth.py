"""Work grows with the rows, not with groups times rows."""

import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from plotnine import aes, ggplot

import plotnine_partial as pp


def grouped(groups, size=80):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(groups * size, 3)), columns=["x", "y", "z"])
    return ggplot(data.assign(g=data.index // size), aes("x", "y", group="g"))


def splines(groups, controls):
    layer = pp.stat_component_residual(controls=controls, fit_by="group")
    return lambda: pp.partial_data(grouped(groups) + layer, "fit")


def bins(groups, fit_by):
    layer = pp.stat_component_residual(controls="z", fit_by=fit_by)
    return lambda: pp.partial_data(
        grouped(groups) + layer + pp.geom_partial_bins(bins=5), "bins"
    )


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def calls(work):
    count = 0

    def note(*_):
        nonlocal count
        count += 1

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("cost", [peak_memory, calls])
@pytest.mark.parametrize(
    ("work", "option"),
    [
        (splines, "cr(z, df=4)"),
        (splines, "center(z) + poly(z, 2)"),
        (bins, "panel"),
        (bins, "group"),
    ],
)
def test_five_times_the_groups_cost_about_five_times_as_much(work, option, cost):
    work(3, option)()  # imports
    assert cost(work(50, option)) < 6.5 * cost(work(10, option))
