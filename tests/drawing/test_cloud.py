"""Our pixels against stock geom_point's."""

import base64
import io
import re

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import panel, pixels, saved
from PIL import Image
from plotnine import aes, ggplot

import plotnine_partial as pp
from plotnine_partial.drawing.cloud import VECTOR_MARKERS


def cloud_of(n):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.standard_t(4, (n, 3)), columns=["x", "y", "z"])
    return data.assign(
        g=rng.choice(list("abc"), n), sorted=np.arange(n) * 3 // n, u=rng.random(n)
    )


def plot_of(data, mapping=None):
    # With no controls and the means added, the points are the raw data.
    plot = ggplot(data, aes("x", "y", **(mapping or {}))) + pp.stat_added_variable(
        add_means=True, geom="blank"
    )
    return (
        plot
        + p9.theme_void()
        + p9.theme(
            legend_position="none",
            figure_size=(4, 3),
            dpi=150,
            plot_background=p9.element_rect(fill="white"),
        )
    )


@pytest.mark.parametrize(
    ("mapping", "style"),
    [
        ({}, {"color": "black", "size": 1.5, "alpha": 1}),
        ({}, {"color": "navy", "size": 0.5, "alpha": 0.1}),
        ({}, {"color": "black", "fill": "orange", "size": 2, "alpha": 0.7}),
        ({"color": "g"}, {"size": 1.5, "alpha": 1}),
        ({"color": "factor(sorted)"}, {"size": 1, "alpha": 0.2}),
        ({"color": "u"}, {"size": 1, "alpha": 0.6}),
        ({"size": "u", "alpha": "z"}, {"color": "black"}),
        ({"shape": "g"}, {"color": "black", "size": 2, "alpha": 0.4}),
        ({}, {"color": "red", "shape": "x", "size": 2, "alpha": 0.5}),
    ],
)
def test_the_picture_is_that_of_geom_point(mapping, style):
    base = plot_of(cloud_of(VECTOR_MARKERS + 1), mapping)
    ours, stock = (
        pixels(base + pp.geom_partial_point(**style)),
        pixels(base + p9.geom_point(**style)),
    )
    inked = (stock < 250).any(axis=2) | (ours < 250).any(axis=2)
    # In levels of 255, over the pixels that have any ink
    assert abs(ours - stock)[inked].mean() < 10
    assert (255 - ours).sum() == pytest.approx((255 - stock).sum(), rel=0.04)


def test_opacity_accumulates_point_by_point():
    counts = [1, 2, 5, 20]
    data = pd.DataFrame({"x": np.repeat([0, 1, 2, 3, 4], [*counts, 20_000])}).assign(
        y=lambda d: d.x % 2
    )
    plot = plot_of(data) + pp.geom_partial_point(
        color="black", alpha=0.1, size=5, stroke=0
    )
    image = pixels(plot)[..., 0]
    x, y = panel(plot).transData.transform([(i, i % 2) for i in range(4)]).astype(int).T
    np.testing.assert_allclose(image[y, x], 255 * 0.9 ** np.array(counts), atol=1.5)


@pytest.mark.parametrize("mapping", [{}, {"color": "g"}])
def test_every_outlier_shows(mapping):
    data = cloud_of(400_000)
    plot = plot_of(data, mapping) + pp.geom_partial_point()
    image = pixels(plot).min(axis=2)
    x, y = panel(plot).transData.transform(data[["x", "y"]]).astype(int).T
    assert image[y, x].max() < 240


def test_the_fast_rug_is_the_stock_rug():
    base, style = (
        plot_of(cloud_of(VECTOR_MARKERS + 1)),
        {"color": "black", "size": 0.5, "alpha": 0.2, "sides": "trbl"},
    )
    ours, stock = (
        pixels(base + pp.geom_partial_rug(**style)),
        pixels(base + p9.geom_rug(**style)),
    )
    assert abs(ours - stock)[(stock < 250).any(axis=2)].mean() < 16


def test_a_zoomed_panel_shows_its_part_of_the_cloud():
    base, style = (
        plot_of(cloud_of(VECTOR_MARKERS + 1)) + p9.coord_cartesian((0, 1), (0, 1)),
        {"color": "black", "size": 3, "alpha": 0.3},
    )
    assert (
        abs(
            pixels(base + pp.geom_partial_point(**style))
            - pixels(base + p9.geom_point(**style))
        ).mean()
        < 3
    )


class TestExport:
    @pytest.mark.parametrize(
        ("format", "mapping"),
        [("pdf", {}), ("svg", {}), ("pdf", {"color": "g"}), ("pdf", {"color": "u"})],
    )
    def test_300_000_points_take_under_a_megabyte(self, format, mapping):
        rng = np.random.default_rng(0)
        data = cloud_of(300_000).assign(
            x=rng.normal(size=300_000), y=rng.normal(size=300_000)
        )
        plot = ggplot(data, aes("x", "y", **mapping)) + pp.geom_added_variable(
            controls="z"
        )
        assert len(saved(plot, format)) < 1_000_000

    def test_the_cloud_is_a_print_resolution_image_and_the_rest_is_vector(self):
        plot = ggplot(cloud_of(20_000), aes("x", "y")) + pp.geom_added_variable(
            controls="z"
        )
        svg = saved(plot, "svg", dpi=72).decode()
        (image,) = re.findall(r"<image.*?/>", svg, re.DOTALL)
        points_per_pixel = float(re.search(r"matrix\(([\d.]+)", image)[1])
        assert 72 / points_per_pixel == pytest.approx(300)
        assert "stroke: #0072b2" in svg
        assert "x | z" in svg

    def test_the_embedded_image_keeps_a_rare_colour_and_a_faint_point(self):
        data = cloud_of(50_000).assign(
            x=lambda d: d.x.clip(-5, 5).mask(d.index == 0, 30)
        )
        data["shade"] = np.where(
            data.index == 0, "#ff000008", np.where(data.g == "a", "navy", "teal")
        )
        plot = (
            plot_of(data, {"color": "shade"})
            + pp.geom_partial_point(size=3, stroke=0)
            + p9.scale_color_identity()
        )
        encoded = re.search(r"base64,([^\"]+)", saved(plot, "svg").decode())[1]
        image = np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))), int)
        far_right = image[:, -30:].reshape(-1, 4)
        assert abs(far_right[far_right[:, 3].argmax()] - [255, 0, 0, 8]).max() <= 2

    def test_a_small_cloud_stays_vector(self):
        assert b"<image" not in saved(
            ggplot(cloud_of(500), aes("x", "y")) + pp.geom_added_variable(), "svg"
        )
