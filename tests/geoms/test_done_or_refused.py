"""Every parameter and aesthetic of every layer changes the picture or is refused."""

import warnings
from functools import cache

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import pixels
from plotnine import aes, after_stat, ggplot
from plotnine.exceptions import PlotnineError, PlotnineWarning
from sklearn.linear_model import LinearRegression

import plotnine_partial as pp

WHOLE = [pp.geom_added_variable, pp.geom_component_residual, pp.geom_model_residual]
STATS = [pp.stat_added_variable, pp.stat_component_residual, pp.stat_model_residual]
#: Each with the parameters under which all of it shows
PARTS = {
    pp.geom_partial_point: {},
    pp.geom_partial_fit: {},
    pp.geom_partial_smooth: {"se": True},
    pp.geom_partial_bins: {},
    pp.geom_partial_rug: {},
    pp.geom_partial_label: {},
    pp.geom_partial_summary: {"format": "{interval}\nn = {n}"},
}
#: A value for each name, other than its default
OTHER = {
    "alpha": 0.6,
    "color": "red",
    "fill": "green",
    "linetype": "dotted",
    "shape": "^",
    "size": 4,
    "stroke": 2,
    "family": "DejaVu Serif",
    "fontweight": "bold",
    "fontstyle": "italic",
    "lineheight": 3,
    "angle": 45,
    "ha": "center",
    "va": "top",
    "label": "text",
    "level": 0.5,
    "span": 0.3,
    "spread": True,
    "bins": 3,
    "se": False,
    "sides": "t",
    "length": 0.2,
    "n": 1,
    "by": "z",
    "where": "z > 1",
    "corner": "bottom right",
    "format": "{p}",
    "term": "z",
    "position": p9.position_nudge(0.3, 0.5),
}
OF_MODELS = {
    "controls": "u",
    "absorb": "g",
    "model": "y ~ x + u",
    "family": "gamma",
    "offset": "u",
    "weight_type": "frequency",
    "vcov": "HC3",
    "cluster": "firm",
    "instruments": "u",
    "learner": LinearRegression(),
    "folds": 3,
    "dictionary": {"x": "Dose"},
    "collapse": "firm",
    "reference": 1,
    "at": {"z": 1},
    "scale": "response",
    "add_means": True,
    "sample": 10,
    "center": True,
    "method": "augmented",
    "slices": 2,
    "against": "fitted",
    "points": False,
    "line": False,
    "band": False,
    "smooth": {"span": 0.3},
    "level": 0.5,
    "zero_lines": {"color": "red"},
    "position": OTHER["position"],
}
#: These change no pixel of a plot with one panel and no legend.
UNSEEN = {"stat", "geom", "na_rm", "progress", "raster", "fit_by"}
#: These need a crowd or mathtext, and have tests of their own.
UNSEEN |= {"max_distance", "parse"}


@cache
def data():
    rng = np.random.default_rng(0)
    d = pd.DataFrame(rng.normal(size=(60, 3)), columns=["x", "z", "u"]) + 0.5
    d["y"] = 20 + d.x + d.x**2 + d.z + d.u + rng.normal(size=60)
    return d.assign(g=list("ab") * 30, firm=np.arange(60) % 7)


def picture(geom, mapping=None, **params):
    plot = ggplot(data(), aes("x", "y"))
    if geom in PARTS:
        plot += pp.stat_component_residual(controls="z", alpha=0.1)
        plot += geom(mapping, **PARTS[geom] | params)
    else:
        plot += geom(mapping, **{"controls": "z", "smooth": {"se": True}} | params)
    return pixels(plot + p9.theme(legend_position="none"), dpi=40, width=4, height=3)


plain = cache(picture)


def assert_done_or_refused(geom, mapping=None, **params):
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "Using .* for a discrete", PlotnineWarning
            )
            changed = picture(geom, mapping, **params)
    except PlotnineError:
        return
    assert (changed != plain(geom)).any(), "it was ignored"


def each(layers, names_of):
    pairs = [(g, name) for g in layers for name in sorted(set(names_of(g)) - UNSEEN)]
    ids = [f"{g.__name__}-{name}" for g, name in pairs]
    return pytest.mark.parametrize(("geom", "name"), pairs, ids=ids)


@each(PARTS, lambda geom: {*geom.DEFAULT_PARAMS, *geom.DEFAULT_AES})
def test_a_part_given_a_value(geom, name):
    assert_done_or_refused(geom, **{name: OTHER[name]})


@each(PARTS, lambda geom: geom.DEFAULT_AES)
def test_a_part_given_a_mapping(geom, name):
    column = {
        "family": "np.where(g == 'a', 'serif', 'monospace')",
        "fontweight": "np.where(g == 'a', 'bold', 'heavy')",
        "fontstyle": "np.where(g == 'a', 'italic', 'oblique')",
        "lineheight": "2 + (g == 'a')",
        "stroke": "2 + (g == 'a')",
    }.get(name, "g")
    assert_done_or_refused(geom, aes(**{name: column}))


@each(PARTS, lambda geom: ["x", "y"])
def test_a_part_given_a_computed_position(geom, name):
    assert_done_or_refused(geom, aes(**{name: after_stat(f"-{name}")}))


# A residual plot has no band to leave out.
@each(WHOLE, lambda geom: OF_MODELS.keys() - ({"band"} if geom is WHOLE[2] else set()))
def test_a_whole_figure_given_a_parameter(geom, name):
    assert_done_or_refused(geom, **{name: OF_MODELS[name]})


@pytest.mark.parametrize("layer", WHOLE + STATS)
def test_no_parameter_is_left_untried(layer):
    assert set(layer.DEFAULT_PARAMS) <= {*OF_MODELS, *UNSEEN}


@each(
    WHOLE[1:2],
    lambda geom: [
        "center",
        "add_means",
        "points",
        "line",
        "zero_lines",
        "progress",
        "na_rm",
    ],
)
@pytest.mark.parametrize("value", [3, "no"])
def test_a_switch_takes_no_other_value(geom, name, value):
    with pytest.raises(PlotnineError, match=name):
        picture(geom, **{name: value})


@each(
    [pp.geom_partial_smooth, pp.geom_partial_fit, pp.geom_partial_bins],
    lambda geom: ["se"],
)
def test_a_level_is_not_taken_for_a_switch(geom, name):
    with pytest.raises(PlotnineError, match=name):
        picture(geom, **{name: 0.9})
