"""The gallery shows the numbers that its captions rest on."""

import runpy
from pathlib import Path

import pytest

from plotnine_partial import partial_summary

GALLERY = Path(__file__).parents[1] / "gallery"


@pytest.mark.parametrize(
    ("name", "digits", "slopes", "n"),
    [
        ("coupons", 3, [-0.093, 0.212], 200),
        ("flights", 4, [-0.0031, -0.0061, -0.0067], 317_578),
        ("wages", 3, [0.122], 4_360),
    ],
)
def test_slopes(name, digits, slopes, n):
    table = partial_summary(runpy.run_path(str(GALLERY / f"{name}.py"))["plot"])
    assert table.estimate.round(digits).tolist()[-len(slopes) :] == slopes
    assert set(table.n) == {n}


def test_the_page_shows_every_script_as_it_is():
    page = runpy.run_path(str(GALLERY / "_page.py"))["page"]()
    assert (GALLERY / "README.md").read_text("utf-8") == page
