"""Data and checks for results that are drawn as fitted."""

import numpy as np
import pandas as pd
import pytest
from helpers import assert_close, drawn_interval, panel, points, slope
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

from plotnine_partial import (
    geom_added_variable,
    geom_component_residual,
    geom_model_residual,
    geom_partial_label,
    geom_partial_summary,
    partial_data,
    stat_component_residual,
)


def grouped(n_groups=30, size=8, seed=0):
    """Unbalanced groups, out of order. z varies only between them."""
    rng = np.random.default_rng(seed)
    g = np.arange(n_groups).repeat(size)
    own, tilt, z = rng.normal(size=(3, n_groups))[:, g]
    x, noise = rng.normal(size=(2, len(g)))
    x += z / 2
    data = pd.DataFrame({"g": g, "t": np.tile(range(size), n_groups), "x": x, "z": z})
    data["f"] = rng.choice(list("abc"), len(g))
    data["y"] = 1 + x * (1 + tilt / 2) + z + own + noise
    data["y"] += rng.normal(size=(n_groups, 3))[g, pd.factorize(data.f)[0]]
    data["count"] = rng.poisson(np.exp(0.3 * (x + own)))
    data["w"] = rng.uniform(1, 3, len(g))
    return data.sample(frac=0.9, random_state=seed).reset_index(drop=True)


def shuffled(data):
    return data.sample(frac=1, random_state=1).reset_index(drop=True)


def added_plot(data, fit, x="x"):
    return ggplot(data, aes(x)) + geom_added_variable(model=fit, points=True)


def component_plot(data, fit, x="x", **params):
    return ggplot(data, aes(x)) + stat_component_residual(model=fit, **params)


def assert_draws(data, fit, term, estimate, interval, tolerance=1e-6):
    """The points, line and band, with the plot's rows in another order."""
    plot = added_plot(shuffled(data), fit, term)
    ax, table = panel(plot), partial_data(plot)
    assert_close(slope(ax.lines[0]), estimate)
    assert_close(drawn_interval(ax), interval)
    assert_close(np.sort(points(ax), axis=0), np.sort(table[["x", "y"]], axis=0))
    lever = table.weight * table.x
    assert_close(lever @ table.y / (lever @ table.x), estimate, tolerance)


def assert_draws_table(data, fit, term="x", tolerance=1e-6):
    interval = fit.conf_int().loc[term]
    assert_draws(data, fit, term, fit.params[term], interval, tolerance)


def assert_refuses(plot, message):
    with pytest.raises(PlotnineError, match=message):
        panel(plot)


def assert_layers_work(data, fit, x="x"):
    for geom in (geom_added_variable, geom_component_residual, geom_model_residual):
        plot = ggplot(data, aes(x)) + geom(model=fit, points=True)
        ax = panel(plot + geom_partial_label() + geom_partial_summary())
        assert np.isfinite(points(ax)).all()
        assert partial_data(plot).cooks_d.isna().all()
    for method in ("ceres", "augmented"):
        assert_refuses(component_plot(data, fit, x, method=method), "fitted again")


def whitened_points(covariance, design, y):
    """The last column's added-variable points, from the whole matrix."""
    values, vectors = np.linalg.eigh(covariance)
    rows = (vectors / np.sqrt(values)) @ vectors.T @ np.column_stack([design, y])
    others, pair = rows[:, :-2], rows[:, -2:]
    return pair - others @ np.linalg.lstsq(others, pair, rcond=None)[0]
