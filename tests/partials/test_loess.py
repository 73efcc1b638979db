import numpy as np
import pytest
from helpers import assert_close
from skmisc.loess import loess

from plotnine_partial.models.covariances.classical import Classical
from plotnine_partial.partials.loess import Loess


def sample(n, shape):
    rng = np.random.default_rng(n)
    x = {
        "normal": rng.normal(size=n),
        "skewed": rng.lognormal(sigma=1.5, size=n),
        "outlier": np.append(rng.normal(size=n - 1), 500),
        "tied": rng.poisson(20, n).astype(float),
    }[shape]
    return x, np.sin(x) + np.sqrt(abs(x)) + rng.normal(size=n), rng.uniform(0.2, 3, n)


def exact(x, y, weight, grid, span):
    """The definition, one weighted regression at a time."""
    heights = []
    for point in grid:
        distance = abs(x - point)
        kernel = (1 - (distance / np.sort(distance)[int(span * len(x)) - 1]) ** 3).clip(
            0
        ) ** 3
        heights.append(np.polyfit(x - point, y, 1, w=np.sqrt(kernel * weight))[1])
    return np.array(heights)


@pytest.mark.parametrize("span", [0.3, 2 / 3, 1])
def test_equals_netlib_loess(span):
    x, y, weight = sample(200, "normal")
    ours = Loess(x, weight, span)
    theirs = loess(x, y, weight, span=span, degree=1, surface="direct")
    theirs.fit()
    # netlib's own predictions ignore weights, so compare at the data.
    on_grid = np.isin(x, ours.grid)
    got = np.interp(x[on_grid], ours.grid, ours.smooth(y))
    assert on_grid.sum() >= 40
    assert_close(got, theirs.outputs.fitted_values[on_grid])


def test_standard_errors_are_within_one_percent_of_netlib_loess():
    x, y, _ = sample(200, "normal")
    ours = Loess(x, None, 2 / 3)
    theirs = loess(x, y, span=2 / 3, degree=1, surface="direct", statistics="exact")
    theirs.fit()
    want = theirs.predict(ours.grid, stderror=True)
    errors = Classical().estimate(ours.scores(y, ours.smooth(y), None))
    np.testing.assert_allclose(np.sqrt(errors.matrix.diagonal()), want.stderr, 0.01)


@pytest.mark.parametrize("shape", ["normal", "skewed", "outlier", "tied"])
def test_pooling_stays_within_half_a_percent_of_the_residual_spread(shape):
    x, y, weight = sample(20_000, shape)
    ours = Loess(x, weight, 2 / 3)
    near = slice(None, None, 4)
    grid = ours.grid[near]
    inside = grid < 400 if shape == "outlier" else grid < np.inf
    gap = abs(ours.smooth(y)[near] - exact(x, y, weight, grid, 2 / 3))
    assert gap[inside & (np.isin(grid, x) | (shape != "outlier"))].max() < 0.005


def test_spread_follows_the_standard_deviation():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 3, 50_000)
    y = x + rng.normal(size=len(x)) * np.sqrt(x)
    smoother = Loess(x, None, 2 / 3)
    assert_close(smoother.spread(y, smoother.smooth(y)), np.sqrt(smoother.grid), 0.04)


def test_a_mass_of_ties_still_gives_a_curve():
    x = np.r_[np.zeros(90), np.arange(1.0, 11)]
    smoother = Loess(x, None, 2 / 3)
    assert_close(smoother.smooth(2 * x + 1), 2 * smoother.grid + 1)


def test_the_curve_does_not_shoot_off_in_a_gap():
    x, y = np.array([0, 0.01, 0.02, 10, 10.01, 10.02]), np.array([0.0, 3, 6, 6, 3, 0])
    assert abs(Loess(x, None, 2 / 3).smooth(y) - 3).max() < 5
