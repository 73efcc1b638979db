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

PILES = [1, 30, 1_000, 30_000]


def piles(mapping=None, **params):
    data = pd.DataFrame({"x": np.repeat(range(4), PILES)}).assign(y=lambda d: d.x % 2)
    data = data.assign(g=np.where(data.index % 2, "a", "b"), s=data.index % 2)
    layer = pp.stat_added_variable(add_means=True, **params)
    return ggplot(data, aes("x", "y", **(mapping or {}))) + layer + p9.theme_classic()


def shades(plot):
    x, y = panel(plot).transData.transform([(i, i % 2) for i in range(4)]).astype(int).T
    return pixels(plot)[y, x]


@pytest.mark.parametrize(
    "plot",
    [
        piles(size=3),
        piles({"color": "g"}, size=3),
        piles({"size": "s"}) + p9.scale_size(range=(3, 4)),
    ],
)
def test_each_deeper_pile_is_darker_and_a_lone_point_shows(plot):
    grey = shades(plot).mean(axis=1)
    assert grey[0] < 235
    assert (np.diff(grey) < -15).all()


def test_colours_that_share_a_pixel_are_averaged():
    plot = piles({"color": "g"}, size=3) + p9.scale_color_manual(["red", "blue"])
    red, _, blue = shades(plot)[-1]
    assert red == pytest.approx(blue, abs=2)


def test_an_opacity_of_the_users_is_not_shaded():
    assert np.ptp(shades(piles(size=3, alpha=0.5))[1:]) == 0


def test_a_vector_file_has_the_same_tones():
    encoded = re.search(r"base64,([^\"]+)", saved(piles(size=3), "svg").decode())[1]
    opacity = np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))))[..., 3]
    assert (
        np.diff([part.max() for part in np.array_split(opacity.astype(int), 4, axis=1)])
        > 30
    ).all()
