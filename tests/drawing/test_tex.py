"""What TeX prints of our titles, names and numbers."""

import io
import shutil
import subprocess
import unicodedata

import matplotlib
import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from helpers import saved, texts
from plotnine import aes, ggplot

import plotnine_partial as pp

LEVELS = ["R&D #1", "<5% | >9", r"$1 to $2 \x{}"]
ENGINES = {
    "xelatex": {"pgf.texsystem": "xelatex"},
    "pdflatex": {"pgf.texsystem": "pdflatex"},
    "usetex": {"pgf.texsystem": "pdflatex", "text.usetex": True},
}
pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["xelatex", "pdflatex", "dvipng", "pdftotext"])),
    reason="needs TeX and Poppler",
)


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(60, 3)), columns=["x", "y", "z"])
    return data.assign(y=data.y - 9 * data.x, g=LEVELS * 20, name="A&B #2 ~^_")


def printed(plot, engine, backend="pgf"):
    with matplotlib.rc_context(ENGINES[engine]):
        pdf = saved(plot, "pdf", backend=backend)
    command = ["pdftotext", "-raw", "-", "-"]
    done = subprocess.run(command, input=pdf, capture_output=True, check=True)
    return squeezed(done.stdout.decode(errors="replace"))


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize("engine", ENGINES)
def test_titles_labels_and_summaries(data, engine):
    plot = (
        ggplot(data, aes("x", "y", label="name"))
        + pp.geom_added_variable(controls="z")
        + pp.geom_partial_label(n=1)
        + pp.geom_partial_summary(format="χ² ∞ {p}")
        + p9.labs(title=r"$\alpha$ \textbf{bold}")
    )
    text = printed(plot, engine)
    for part in ["x|z", "A&B#2", "χ", "∞", "\N{GREEK SMALL LETTER ALPHA}bold"]:
        assert part in text


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("place", ["ticks", "keys", "strips"])
def test_level_names(data, engine, place):
    if place == "strips":
        plot = ggplot(data, aes("x", "y")) + pp.geom_added_variable()
        plot += pp.facet_controls(dict.fromkeys(LEVELS, "z"))
    else:
        plot = ggplot(data, aes("g" if place == "ticks" else "x"))
        plot += pp.geom_component_residual(model="y ~ x * g")
    text = printed(plot, engine)
    for part in ["R&D#1", "<5%|>9", r"\x{}"]:
        assert part in text


def test_usetex_without_pgf(data):
    plot = ggplot(data, aes("g")) + pp.geom_component_residual(model="y ~ x + g")
    with matplotlib.rc_context({"text.usetex": True}):
        assert saved(plot + pp.geom_partial_summary())


def test_a_scales_labels_keep_their_markup(data):
    plot = ggplot(data, aes("g")) + pp.geom_component_residual(model="y ~ x + g")
    plot += p9.scale_x_discrete(labels=[r"\textbf{one}", r"$\beta$", r"5\%"])
    assert "oneβ5%" in printed(plot, "pdflatex")


def test_the_next_format_gets_plain_text(data):
    figure = (ggplot(data, aes("x", "y")) + pp.geom_added_variable(controls="z")).draw()
    for format in ("pgf", "png"):
        figure.savefig(io.BytesIO(), format=format, bbox_inches="tight")
    assert "y | z" in texts(figure)
