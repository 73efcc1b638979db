"""Every feature, on a small and a large table."""

import data
import numpy as np
import pandas as pd
import plotnine as p9
import polars as pl
from sklearn.linear_model import Ridge
from timing import median_seconds, save

import plotnine_partial as pp

SIZES = (1_000, 1_000_000)
CONTROLS = "x1 + x2 + x3"
MODEL = data.formula(4)


def plot(d, *layers, geom=pp.geom_added_variable, y="y", aes=None, **params):
    params = params if "model" in params else {"controls": CONTROLS, **params}
    return p9.ggplot(d, p9.aes("x0", y, **(aes or {}))) + geom(**params) + list(layers)


def drawn(*layers, prepare=None, format="png", **kwargs):
    def job(d):
        d = prepare(d) if prepare else d
        return lambda: save(plot(d, *layers, **kwargs), format)

    return job


def tabled(table):
    return lambda d: lambda: table(plot(d))


def widened(d):
    column = np.zeros(len(d), np.float32)
    return pd.concat(
        [d, pd.DataFrame({f"unused{i}": column for i in range(300)})], axis=1
    )


def many_controls(d):
    wide = data.regression(max(len(d) // 10, 1_000), 201)
    return drawn(controls=[f"x{i}" for i in range(1, 201)])(wide)


COMPONENT = {"geom": pp.geom_component_residual}
ADJUSTED = {"geom": pp.geom_adjusted_response}
FEATURES = {
    "empty plotnine figure": lambda d: (
        lambda: save(p9.ggplot(d[:2], p9.aes("x0", "y")) + p9.geom_blank())
    ),
    "stat_added_variable": drawn(geom=pp.stat_added_variable),
    "geom_added_variable": drawn(),
    "geom_component_residual": drawn(**COMPONENT),
    "geom_model_residual": drawn(geom=pp.geom_model_residual, against="fitted"),
    "weights and HC3": drawn(aes={"weight": "w"}, vcov="HC3"),
    "two-way clusters": drawn(cluster=["site", "g"]),
    "absorb, with labels": drawn(pp.geom_partial_label(), absorb="site + g"),
    "logit": drawn(y="won", family="binomial"),
    "logit, absorbed": drawn(y="won", family="binomial", absorb="site"),
    "negative binomial": drawn(y="count", family="negative_binomial"),
    "2SLS, facet_stage": drawn(pp.facet_stage(), controls="x1", instruments="x2 + x3"),
    "learner=Ridge()": drawn(learner=Ridge()),
    "geom_adjusted_response, logit with a spline": drawn(
        model="won ~ bs(x0, df=5) + x1", family="binomial", y="won", **ADJUSTED
    ),
    "geom_adjusted_response, at=": drawn(at={"x1": [-1, 1]}, **ADJUSTED),
    "collapse": drawn(collapse="site"),
    "frequency weights, smoothed": drawn(
        aes={"weight": "count + 1"}, weight_type="frequency", **COMPONENT
    ),
    "spline": drawn(model="y ~ bs(x0, df=5) + x1", **COMPONENT),
    "factor": lambda d: (
        lambda: save(
            p9.ggplot(d, p9.aes("g", "y"))
            + pp.geom_component_residual(controls=CONTROLS)
        )
    ),
    "interaction, sliced": drawn(model="y ~ x0 * x1 + x2", **COMPONENT),
    "method=augmented": drawn(method="augmented", **COMPONENT),
    "method=ceres": drawn(method="ceres", **COMPONENT),
    "geom_partial_smooth, band and spread": drawn(
        pp.geom_partial_smooth(se=True, spread=True)
    ),
    "geom_partial_label": drawn(pp.geom_partial_label()),
    "geom_partial_summary": drawn(pp.geom_partial_summary()),
    "geom_partial_bins": drawn(pp.geom_partial_bins(), points=False),
    "geom_partial_bins, joint": drawn(
        pp.geom_partial_bins(), points=False, smooth=False, **COMPONENT
    ),
    "geom_partial_rug": drawn(pp.geom_partial_rug()),
    "colour by a factor": drawn(aes={"color": "g"}),
    "colour by a number": drawn(aes={"color": "x1"}),
    "size by a number": drawn(p9.scale_size(range=(0.1, 2)), aes={"size": "w"}),
    "sample=5000": drawn(sample=5000),
    "PDF": drawn(format="pdf"),
    "SVG": drawn(format="svg"),
    "facet_wrap, 4 panels": drawn(p9.facet_wrap("g")),
    "facet_term, 4 terms": drawn(pp.facet_term()),
    "facet_controls, 3 sets": drawn(
        pp.facet_controls({"a": "", "b": "x1", "c": "x1 | site"}), controls=None
    ),
    "facet_outcome, 3 responses": drawn(pp.facet_outcome(["y", "w", "count"])),
    "500 fits, in 4 panels": drawn(
        p9.facet_wrap("g"),
        prepare=lambda d: data.regression(max(len(d), 10_000), 4).assign(
            unit=lambda d: np.arange(len(d)) % 125
        ),
        aes={"group": "unit"},
        fit_by="group",
    ),
    "200 controls, a tenth of the rows": many_controls,
    "300 unused columns": drawn(prepare=widened),
    "polars": drawn(prepare=pl.from_pandas),
    "partial_data": tabled(pp.partial_data),
    "partial_summary": tabled(pp.partial_summary),
}


def report(only):
    frames = [data.regression(n, 4, seed=1) for n in SIZES]
    print(
        "| Feature | "
        + " | ".join(f"{n:,} rows (s)" for n in SIZES)
        + " |\n|---|--:|--:|"
    )
    for name, job in FEATURES.items():
        if only in name:
            times = [f"{median_seconds(job(frame), budget=1):.2f}" for frame in frames]
            print(f"| {name} | {' | '.join(times)} |", flush=True)
