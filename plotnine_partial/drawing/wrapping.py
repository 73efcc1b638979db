"""Break and shorten text to a width. All lengths are in points."""

from __future__ import annotations

import re
from functools import lru_cache

from matplotlib.cbook import is_math_text
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

#: Fewer would say nothing
_LEAST_LETTERS = 8


@lru_cache(maxsize=4096)
def _width(line: str, font: FontProperties) -> float:
    plain = line.replace(r"\$", "$")
    return text_to_path.get_text_width_height_descent(plain, font, ismath=False)[0]


def width(text: str, font: FontProperties) -> float:
    return max(_width(line, font) for line in text.split("\n"))


def words(text: str) -> list[str]:
    """
    >>> words("log(body_mass) | others")
    ['log(body_', 'mass) ', '| others']
    """
    return re.findall(r"(?:[|=+\u00d7] )?[^ _\n]*[_ \n]?", text)[:-1]


def lines(text: str, font: FontProperties, room: float, most: int) -> list[str]:
    if is_math_text(text) or width(text, font) <= room:
        return text.split("\n")
    filled = _filled(text, font, room, most)
    # Lines of like length, so that no word is left alone on the last.
    for share in (0.6, 0.7, 0.8, 0.9):
        if len(even := _filled(text, font, share * room, most + 1)) == len(filled):
            return even
    return filled


def _filled(text: str, font: FontProperties, room: float, most: int) -> list[str]:
    filled = [""]
    for word in words(text.replace("\n", " ")):
        is_full = filled[-1] and width((filled[-1] + word).rstrip(), font) > room
        if is_full and len(filled) < most:
            filled.append("")
        filled[-1] += word
    return [line.rstrip() for line in filled]


def wrapped(text: str, font: FontProperties, room: float, most_lines: int) -> str:
    """
    What still does not fit loses its middle, as names differ most at their ends.
    """
    if is_math_text(text):
        return text
    return "\n".join(
        _shortened(each, font, room) for each in lines(text, font, room, most_lines)
    )


def _shortened(line: str, font: FontProperties, room: float) -> str:
    letters = re.findall(r"\\\$|.", line)
    kept = len(letters)
    while kept > _LEAST_LETTERS and (size := width(line, font)) > room:
        kept = max(min(kept - 1, int(kept * room / size) + 1), _LEAST_LETTERS)
        line = "".join([*letters[: (kept + 1) // 2], "…", *letters[-(kept // 2) :]])
    return line
