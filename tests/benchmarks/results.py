"""What a fitted result costs to draw, beside what it cost to fit."""

import data
import linearmodels as lm
import numpy as np
import plotnine as p9
import pyfixest as pf
import statsmodels.formula.api as smf
from timing import median_seconds, save, seconds

import plotnine_partial as pp

MODEL, COUNTS = data.formula(4), data.formula(4, "count")
#: By name: the rows, and the fit
RESULTS = {
    "statsmodels OLS": (1_000_000, lambda d: smf.ols(MODEL, d).fit()),
    "statsmodels Poisson": (1_000_000, lambda d: smf.poisson(COUNTS, d).fit(disp=0)),
    "MixedLM": (100_000, lambda d: smf.mixedlm(MODEL, d, groups="unit").fit()),
    "GEE": (100_000, lambda d: smf.gee(MODEL, "unit", d).fit()),
    "RLM": (1_000_000, lambda d: smf.rlm(MODEL, d).fit()),
    "QuantReg": (100_000, lambda d: smf.quantreg(MODEL, d).fit()),
    "PHReg": (20_000, lambda d: smf.phreg("w ~ x0 + x1", d, status="won").fit()),
    "feols": (1_000_000, lambda d: pf.feols(f"{MODEL} | unit", d)),
    "feols, IV": (1_000_000, lambda d: pf.feols("y ~ x1 | unit | x0 ~ x2", d)),
    "fepois": (1_000_000, lambda d: pf.fepois(f"{COUNTS} | unit", d)),
    "IV2SLS": (
        1_000_000,
        lambda d: lm.IV2SLS.from_formula("y ~ 1 + x1 + [x0 ~ x2]", d).fit(),
    ),
    "PanelOLS": (
        1_000_000,
        lambda d: lm.PanelOLS.from_formula(
            f"{MODEL} + EntityEffects", d.set_index(["unit", "time"])
        ).fit(),
    ),
}


def measure(n, fit):
    frame = data.regression(n, 4, seed=2)
    frame["unit"], frame["time"] = np.divmod(np.arange(n), 50)
    frame["y"] += np.sin(frame.unit)
    made = []
    fitting = seconds(lambda: made.append(fit(frame)))
    plot = p9.ggplot(frame, p9.aes(x="x0")) + pp.geom_added_variable(model=made[0])
    return fitting, median_seconds(lambda: save(plot), budget=1)


def report(only):
    print("| Result | Rows | Its fit (s) | Our figure (s) |\n|---|--:|--:|--:|")
    for name, (n, fit) in RESULTS.items():
        if only in name:
            fitting, drawing = measure(n, fit)
            print(f"| {name} | {n:,} | {fitting:.2f} | {drawing:.2f} |", flush=True)
