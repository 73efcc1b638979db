"""The same figures from us and from each peer, in one run."""

import contextlib
import io
import shutil
import subprocess
import tempfile
from pathlib import Path

import data
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import plotnine as p9
import statsmodels.api as sm
import statsmodels.formula.api as smf
from plotnine.data import mtcars
from timing import median_seconds, save

import plotnine_partial as pp


def in_r(job, frame):
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        csv = Path(folder) / "data.csv"
        frame.to_csv(csv, index=False)
        script = Path(__file__).with_name("peers.R")
        run = subprocess.run(
            ["Rscript", script, job, csv], capture_output=True, text=True
        )
    if run.returncode:
        print(f"R could not run {job}: {run.stderr.strip()}")
        return None
    return float(run.stdout.split()[-1])


def grid(geom, frame, terms):
    return save(p9.ggplot(frame) + geom(model=data.formula(terms)) + pp.facet_term())


def statsmodels_grid(draw, frame, terms):
    fit = smf.ols(data.formula(terms), frame).fit()
    figure = plt.figure(figsize=(8, 6), dpi=150)
    draw(fit, exog_idx=[f"x{i}" for i in range(terms)], fig=figure)
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def empty_panels(count, scales):
    corners = pd.DataFrame(
        {
            "panel": np.repeat(range(count), 2),
            "x": [-3, 3] * count,
            "y": [-4, 4] * count,
        }
    )
    blank = p9.ggplot(corners, p9.aes("x", "y")) + p9.geom_blank()
    return median_seconds(lambda: save(blank + p9.facet_wrap("panel", scales=scales)))


def added_variable_grid():
    frame = data.regression(100_000, 12)
    ours = median_seconds(lambda: grid(pp.geom_added_variable, frame, 12))
    theirs = median_seconds(
        lambda: statsmodels_grid(sm.graphics.plot_partregress_grid, frame, 12)
    )
    return ours, {"statsmodels": theirs, "car": in_r("av_plots", frame)}


def two_way(frame, y="y", **params):
    layer = pp.geom_added_variable(
        controls="z0", absorb="worker + firm", cluster="firm", **params
    )
    return save(p9.ggplot(frame, p9.aes("x", y)) + layer)


def poisson():
    frame = data.with_count_and_instrument(data.workers(1_000_000))
    ours = median_seconds(lambda: two_way(frame, "count", family="poisson"))
    return ours, {"fixest, fitting alone": in_r("poisson", frame)}


def instrumental():
    frame = data.with_count_and_instrument(data.workers(1_000_000))
    ours = median_seconds(lambda: two_way(frame, instruments="instrument"))
    return ours, {"fixest, fitting alone": in_r("instrumental", frame)}


def outcome_grid():
    frame = data.regression(100_000, 12)
    responses = {f"y{i}": frame.y + i * frame.w for i in range(12)}
    plot = p9.ggplot(frame.assign(**responses), p9.aes(x="x0"))
    plot += pp.geom_added_variable(controls=[f"x{i}" for i in range(1, 12)])
    ours = median_seconds(lambda: save(plot + pp.facet_outcome(list(responses))))
    terms = median_seconds(lambda: grid(pp.geom_added_variable, frame, 12))
    return ours, {"our grid of 12 terms": terms}


def fixed_effects():
    frame = data.workers(1_000_000)
    ours = median_seconds(lambda: two_way(frame))
    return ours, {"fixest with ggplot2": in_r("fixed_effects", frame)}


def weakly_connected():
    frame = data.workers(1_000_000, weak=True)
    ours = median_seconds(lambda: two_way(frame))
    return ours, {"fixest, residualizing alone": in_r("residualize", frame)}


def component_grid():
    frame = data.regression(20_000, 6)
    ours = median_seconds(lambda: grid(pp.geom_component_residual, frame, 6))
    theirs = median_seconds(
        lambda: statsmodels_grid(sm.graphics.plot_ccpr_grid, frame, 6)
    )
    return ours, {
        "car": in_r("cr_plots", frame),
        "statsmodels, with no smoother or band": theirs,
        "6 empty panels, free scales": empty_panels(6, "free"),
    }


def with_adjust_text():
    fit = smf.ols("mpg ~ hp + wt + cyl", mtcars).fit()
    x, y = (smf.ols(f"{v} ~ wt + cyl", mtcars).fit().resid for v in ("hp", "mpg"))
    low, high = fit.conf_int().loc["hp"]
    ends = np.array([x.min(), 0, x.max()])
    band = pd.DataFrame(
        {"x": ends, "y": fit.params["hp"] * ends, "a": low * ends, "b": high * ends}
    )
    plot = (
        p9.ggplot(mtcars.assign(x=x, y=y), p9.aes("x", "y"))
        + p9.geom_point()
        + p9.geom_ribbon(p9.aes(ymin="a", ymax="b"), band, alpha=0.2)
        + p9.geom_line(data=band)
        + p9.geom_rug()
        + p9.geom_text(
            p9.aes(label="name"),
            size=8,
            adjust_text={"arrowprops": {"arrowstyle": "-"}},
        )
    )
    with contextlib.redirect_stdout(io.StringIO()):
        save(plot)


def labels():
    def timed(layers):
        return median_seconds(
            lambda: save(
                p9.ggplot(mtcars, p9.aes("hp", "mpg", label="name")) + layers()
            )
        )

    def figure():
        return [pp.geom_added_variable(controls="wt + cyl"), p9.geom_rug()]

    return timed(lambda: [*figure(), pp.geom_partial_label(n=32)]), {
        "ggplot2 with ggrepel": in_r("repel", mtcars),
        "plotnine with adjustText": median_seconds(with_adjust_text),
        "ours with geom_text, not repelled": timed(
            lambda: [*figure(), p9.geom_text(size=8)]
        ),
        "ours with no labels": timed(figure),
        "an empty plotnine figure": timed(p9.geom_blank),
    }


def small_grid():
    frame = data.regression(1_000, 12)
    ours = median_seconds(lambda: grid(pp.geom_added_variable, frame, 12))
    return ours, {
        "12 empty panels, free scales": empty_panels(12, "free"),
        "12 empty panels, shared scales": empty_panels(12, "fixed"),
    }


FIGURES = {
    "Added-variable grid, 12 terms, 100,000 rows": added_variable_grid,
    "Two-way fixed effects, clustered, 1,000,000 rows": fixed_effects,
    "The same, weakly connected": weakly_connected,
    "Poisson, two-way effects, clustered, 1,000,000 rows": poisson,
    "2SLS, two-way effects, clustered, 1,000,000 rows": instrumental,
    "facet_outcome, 12 responses, 100,000 rows": outcome_grid,
    "Component-plus-residual grid, 6 terms, 20,000 rows": component_grid,
    "mtcars with band, rug and 32 labels": labels,
    "Added-variable grid, 12 terms, 1,000 rows": small_grid,
}


def report(only):
    print(
        "| Figure | Ours (s) | Peer | Peer (s) | Peer / ours |\n|---|--:|---|--:|--:|"
    )
    for name, run in FIGURES.items():
        if only in name:
            ours, peers = run()
            for peer, theirs in peers.items():
                timed = (
                    "not run | "
                    if theirs is None
                    else f"{theirs:.2f} | {theirs / ours:.2f}"
                )
                print(f"| {name} | {ours:.2f} | {peer} | {timed} |", flush=True)
