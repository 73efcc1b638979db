"""Scales, themes and line types, as our layers draw them."""

import base64
import io
import re

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import clouds, panel, saved
from PIL import Image
from plotnine import aes, ggplot

import plotnine_partial as pp


def plot_of(n, mapping=None, **params):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["x", "y", "z"])
    data = data.assign(u=rng.uniform(0.1, 0.9, n), g=rng.choice(list("ab"), n))
    layer = pp.stat_added_variable(controls="z", **params)
    return ggplot(data, aes("x", "y", **(mapping or {}))) + layer


class scale_color_halves(p9.scale_color_gradient):
    def __post_init__(self, *args):
        super().__post_init__(*args)
        self.palette = lambda x: np.where(x < 0.3001, "#ff0000", "#0000ff")


@pytest.mark.parametrize(
    ("aesthetic", "scale"),
    [
        ("size", p9.scale_size_identity()),
        ("alpha", p9.scale_alpha_identity()),
        ("size", p9.scale_size_radius(limits=(0.1, 0.5), oob=lambda x: x)),
        ("color", scale_color_halves(guide=None)),
        ("color", p9.scale_color_cmap("tab20")),
        ("color", p9.scale_color_gradient(limits=(0.3, 0.6))),
    ],
)
def test_scales_map_many_rows_as_for_geom_point(aesthetic, scale):
    fixed = {k: v for k, v in {"size": 1, "alpha": 1}.items() if k != aesthetic}
    ours, stock = (
        clouds(
            panel(
                plot_of(9_000, {aesthetic: "u"}, geom=geom, stroke=0, **fixed) + scale
            )
        )[0]
        for geom in ("partial_point", "point")
    )
    assert np.allclose(ours.get_sizes() ** 0.5, stock.get_sizes() ** 0.5, atol=0.01)
    columns = slice(None) if aesthetic == "color" else slice(3, 4)
    assert abs(ours.get_facecolor() - stock.get_facecolor())[:, columns].max() < 0.02


@pytest.mark.parametrize("n", [100, 20_000])
def test_raster_keeps_print_resolution(n):
    svg = saved(plot_of(n, raster=True), "svg").decode()
    (tag,) = re.findall(r"<image.*?/>", svg, re.DOTALL)
    image = Image.open(
        io.BytesIO(base64.b64decode(re.search('base64,([^"]*)', tag)[1]))
    )
    points_per_pixel = float(re.search(r"matrix\((\S+)", tag)[1])
    assert 72 / points_per_pixel > 299.9
    assert image.width > 1_000


@pytest.mark.parametrize(
    ("fill", "behind", "is_dark"),
    [
        (p9.element_rect(fill="black", alpha=0.1), "white", False),
        (p9.element_rect(fill="#00000020"), "white", False),
        (p9.element_rect(fill="#444444", alpha=0.55), "white", False),
        (p9.element_rect(fill="black", alpha=0.9), "white", True),
        (p9.element_rect(fill="white", alpha=0.1), "black", True),
        (p9.element_rect(fill="none"), "black", True),
        (p9.element_blank(), "black", True),
    ],
)
def test_points_contrast_with_the_background_as_seen(fill, behind, is_dark):
    theme = p9.theme(
        panel_background=fill, plot_background=p9.element_rect(fill=behind)
    )
    (cloud,) = clouds(panel(plot_of(30) + theme))
    assert (cloud.get_facecolor()[0, :3].mean() > 0.5) == is_dark


@pytest.mark.parametrize("slices", [4, 5, 100])
def test_each_slice_has_its_own_line_type(slices):
    layer = pp.geom_component_residual(model="y ~ x * z", slices=slices)
    plot = ggplot(plot_of(2_000).data, aes("x", color="g")) + layer
    patterns = re.findall(r"stroke-dasharray: ([^;]*)", saved(plot, "svg").decode())
    shapes = {
        tuple(np.round(lengths / lengths[1], 2))
        for lengths in (np.array(p.split(","), float) for p in patterns)
    }
    assert len(shapes) == slices - 1  # one is solid


@pytest.mark.parametrize("size", ["small", [9, 10, 11], ("small", 10, "large")])
def test_text_follows_tick_sizes_of_any_form(size):
    plot = plot_of(30) + pp.geom_partial_summary(format="n")
    plot += p9.scale_x_continuous(breaks=[-1, 0, 1])
    ax = panel(plot + p9.theme(axis_text_x=p9.element_text(size=size)))
    ticks = np.median([tick.get_fontsize() for tick in ax.get_xticklabels()])
    assert ax.texts[0].get_fontsize() == pytest.approx(0.8 * ticks)
