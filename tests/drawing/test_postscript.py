"""EPS, which has no opacity, against the PNG of the same plot."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import saved
from PIL import Image, ImageFilter
from plotnine import aes, ggplot

import plotnine_partial as pp

needs_gs = pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")


def plot_of(n, mapping=None, model="y ~ x + z", **params):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["x", "y", "z"])
    data = data.assign(y=data.y + data.x * data.z / 3, g=rng.choice(list("ab"), n))
    return (
        ggplot(data, aes("x", **(mapping or {})))
        + pp.geom_component_residual(model=model, **params)
        + p9.theme(figure_size=(4, 3), dpi=200)
    )


def background(**style):
    return p9.theme(panel_background=p9.element_rect(**style))


PLOTS = {
    "few": lambda: (
        plot_of(40) + pp.geom_partial_rug() + pp.geom_partial_bins(alpha=0.5)
    ),
    "text": lambda: plot_of(40) + pp.geom_partial_summary(alpha=0.5),
    "crowded": lambda: plot_of(5_000),
    "many": lambda: plot_of(20_000) + pp.geom_partial_rug(),
    "keys": lambda: plot_of(60, {"color": "g"}) + pp.geom_partial_point(alpha=0.3),
    "three bands": lambda: plot_of(30, model="y ~ x * z"),
    "eight bands": lambda: plot_of(30, model="y ~ x * z", slices=8),
    "flipped": lambda: plot_of(30, model="y ~ x * z") + p9.coord_flip(),
    "dark": lambda: plot_of(300) + background(fill="#202040"),
    "raster": lambda: plot_of(300, raster=True),
    "stock area": lambda: (
        plot_of(50)
        + p9.annotate("rect", xmin=0, xmax=1, ymin=-2, ymax=2, fill="red", alpha=0.3)
    ),
    "two clouds": lambda: (
        plot_of(20_000) + pp.geom_partial_point(color="red", size=0.1)
    ),
}


def blurred(file):
    image = Image.open(io.BytesIO(file)).convert("RGB")
    return np.asarray(image.filter(ImageFilter.GaussianBlur(5)), float)


def rendered(eps):
    options = "-q -dEPSCrop -r200 -dGraphicsAlphaBits=4 -dTextAlphaBits=4"
    command = ["gs", *options.split(), "-sDEVICE=png16m", "-o", "-", "-"]
    return subprocess.run(command, input=eps, capture_output=True, check=True).stdout


@needs_gs
@pytest.mark.parametrize("name", PLOTS)
def test_eps_looks_like_the_png(name, caplog):
    plot = PLOTS[name]()
    error = abs(blurred(rendered(saved(plot, "eps"))) - blurred(saved(plot)))
    assert "transparency" not in caplog.text
    assert error.mean() < 4
    assert np.quantile(error, 0.99) < 30


def test_a_small_plot_stays_vector():
    assert b"colorimage" not in saved(PLOTS["three bands"](), "eps")


@pytest.mark.parametrize("name", ["few", "text", "keys", "many"])
def test_saving_as_eps_leaves_the_figure_as_it_was(name):
    figure, files = PLOTS[name]().draw(), [io.BytesIO() for _ in range(3)]
    figure.savefig(io.BytesIO())  # the layout settles in the first drawing
    for file, format in zip(files, ["png", "eps", "png"], strict=True):
        figure.savefig(file, format=format)
    before, after = (blurred(file.getvalue()) for file in files[::2])
    assert abs(before - after).max() < 8  # each layout moves things a little
