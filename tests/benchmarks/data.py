"""Seeded data for the benchmarks."""

import numpy as np
import pandas as pd


def regression(n, terms, seed=0):
    """Correlated predictors x0, x1, ..., with outcomes of several kinds."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, terms)) + 0.5 * rng.normal(size=(n, 1))
    signal = x @ rng.uniform(-1, 1, terms) / np.sqrt(terms)
    frame = pd.DataFrame(x, columns=[f"x{i}" for i in range(terms)])
    return frame.assign(
        y=signal + 0.2 * x[:, 0] ** 2 + rng.normal(size=n),
        won=(rng.logistic(size=n) < signal).astype(int),
        count=rng.poisson(np.exp(0.3 * signal)),
        w=rng.uniform(0.5, 2, n),
        g=pd.Categorical.from_codes(rng.integers(0, 4, n), list("abcd")),
        site=rng.integers(0, 50, n),
    )


def formula(terms, response="y"):
    return f"{response} ~ " + " + ".join(f"x{i}" for i in range(terms))


def workers(n, controls=1, weak=False, seed=0):
    """
    Ten years of n / 10 workers in n / 200 firms. In the weak design 2% of
    workers change firm each year, and only to a neighbouring one.
    """
    rng = np.random.default_rng(seed)
    n_workers, n_firms = n // 10, max(n // 200, 2)
    if weak:
        moves = rng.choice([-1, 0, 1], (n_workers, 10), p=[0.01, 0.98, 0.01])
        start = rng.integers(0, n_firms, (n_workers, 1))
        firm = (start + moves.cumsum(axis=1)).clip(0, n_firms - 1).ravel()
    else:
        firm = rng.integers(0, n_firms, n)
    worker = np.repeat(np.arange(n_workers), 10)
    effect = rng.normal(size=n_workers)[worker] + rng.normal(size=n_firms)[firm]
    columns = {"worker": worker, "firm": firm, "x": 0.5 * effect + rng.normal(size=n)}
    y = 0.3 * columns["x"] + effect + rng.normal(size=n)
    for i in range(controls):
        columns[f"z{i}"] = rng.normal(size=n)
        y += 0.2 * columns[f"z{i}"]
    return pd.DataFrame({**columns, "y": y}, copy=False)


def with_count_and_instrument(frame, seed=0):
    rng = np.random.default_rng(seed)
    return frame.assign(
        count=rng.poisson(np.exp(0.3 * frame.y)),
        instrument=frame.x + rng.normal(size=len(frame)),
    )
