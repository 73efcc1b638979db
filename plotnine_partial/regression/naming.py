"""Terms and numbers, written as a reader would have them."""

from __future__ import annotations

import re
from collections.abc import Container

import numpy as np

from .design import factor_argument

_POWERS = {"2": "²", "3": "³"}


def readable(name: str, columns: Container[str] = ()) -> str:
    """
    A term or coefficient without its code. A column's name is left alone.

    >>> readable("np.log(wt)"), readable("I(hp ** 2)"), readable("C(cyl)[T.6]:am")
    ('log(wt)', 'hp²', 'cyl = 6 \u00d7 am')
    """
    if name in columns:
        return name
    parts = re.split(r":(?![^\[(]*[\])])", name)
    if len(parts) > 1 and all(parts):
        return " \u00d7 ".join(readable(part, columns) for part in parts)
    if level := re.fullmatch(r"(.+?)\[T\.(.*)\]", name):
        return f"{readable(level[1], columns)} = {level[2]}"
    name = factor_argument(name) or name
    name = re.sub(r"""Q\((["'])(.*?)\1\)|`([^`]*)`""", lambda m: m[2] or m[3], name)
    name = re.sub(r"^I\((.*)\)$", r"\1", name)
    name = re.sub(r"\s*\*\*\s*([23])(?![\d.])", lambda m: _POWERS[m[1]], name)
    return re.sub(r"\b(np|numpy)\.(?=\w+\()", "", name)


def short_numbers(numbers: np.ndarray) -> list[str]:
    """
    Three significant digits, or as many as tell the numbers apart.

    >>> short_numbers(np.array([0.12345, 5930.2]))
    ['0.123', '5930']
    >>> short_numbers(np.array([1.001, 1.002]))
    ['1.001', '1.002']
    """
    for digits in range(3, 18):
        texts = [
            np.format_float_positional(
                number,
                max(digits, len(f"{abs(number):.0f}")),
                fractional=False,
                trim="-",
            ).replace("-", "\u2212")
            for number in numbers
        ]
        if len(set(texts)) == len(texts):
            break
    return texts
