"""Past a limit, the refusal comes before any large allocation."""

import tracemalloc

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import figure
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp

N = 400_000
AV, CR = pp.geom_added_variable, pp.geom_component_residual


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([AV(controls="C(id)")], "absorb="),
        ([AV(controls="C(id % 100):C(id % 101)")], "absorb="),
        ([AV(controls="C(id % 1500)")], "500,000,000 cells"),
        ([AV(controls="bs(id, df=5000)")], "2,000 columns"),
        ([AV(controls="poly(id, 3000)")], "2,000 columns"),
        ([AV(), p9.facet_wrap("id")], "1,000"),
        ([AV(), p9.facet_grid("id % 900", "id % 900 + 1")], "panels"),
        ([AV(controls="C(id % 1100)"), pp.facet_term()], "panels"),
        ([AV(aes(group="id"), fit_by="group")], "10,000"),
        ([AV(), pp.geom_partial_smooth(aes(group="id"))], "10,000"),
        ([AV(), pp.geom_partial_label(n=N)], "limit of 500"),
        ([AV(), pp.geom_partial_label(where="y > 0")], "limit of 500"),
        ([AV(), pp.geom_partial_bins(bins=N)], "limit of 200"),
        ([CR(controls="x:C(id % 200)")], "curves"),
    ],
)
def test_refusal(layers, message):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"x": rng.random(N), "y": rng.random(N), "id": np.arange(N) // 2}
    )
    tracemalloc.start()
    try:
        with pytest.raises(PlotnineError, match=message):
            figure(ggplot(data, aes("x", "y")) + layers)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 150e6
