"""What is raised for bad input, and the limits past which input is refused."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from plotnine.exceptions import PlotnineError

MAX_COLUMNS = 2_000
MAX_DESIGN_CELLS = 500_000_000
MAX_PANELS = 1_000
MAX_FITS = 10_000
MAX_LABELS = 500
MAX_BINS = 200
MAX_CURVES = 100
#: The numbers that a scan may hold for its cells
MAX_SCAN_CELLS = 50_000_000

T = TypeVar("T")


class Unfittable(PlotnineError):
    """
    These rows cannot give this plot, though another panel's rows might.
    """


def attempt(make: Callable[..., T], *args: object) -> T | Unfittable:
    try:
        return make(*args)
    except Unfittable as error:
        return error


def needs_sample(what: str) -> PlotnineError:
    return PlotnineError(
        f"{what} needs every row at hand, and a scan keeps none. Give the partial "
        "layer sample=, such as 5000, to use that many rows of each panel."
    )


def check_cell_count(
    count: int,
    width: int,
    what: str = "combinations of the absorbed factors and clusters",
    remedy: str = "Absorb or cluster by fewer factors, or read the data into memory.",
) -> None:
    # Its keys and totals cost each cell about as much as four more columns.
    if count > (most := MAX_SCAN_CELLS // (width + 4)):
        raise PlotnineError(
            f"The scan has at least {count:,} {what}, past the limit of {most:,} for "
            f"{width} columns. {remedy}"
        )


def check_design_size(n_rows: int, n_columns: int, widest: str) -> None:
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_DESIGN_CELLS:
        raise PlotnineError(
            f"The model needs {n_columns:,} columns of {n_rows:,} rows, past "
            f"the limit of {MAX_COLUMNS:,} columns and {MAX_DESIGN_CELLS:,} "
            f"cells. Its widest term is `{widest}`. Give factors with many "
            "levels to absorb=, which needs no columns."
        )


def check_panel_count(count: int) -> None:
    if count > MAX_PANELS:
        raise PlotnineError(
            f"The plot needs {count:,} panels, past the limit of {MAX_PANELS:,}. "
            "Facet by fewer values, or pick terms with facet_term(terms=)."
        )


def check_fit_count(count: int) -> None:
    if count > MAX_FITS:
        raise PlotnineError(
            f"The plot has {count:,} groups to fit, past the limit of {MAX_FITS:,}. "
            "Use fewer groups, or fit_by='panel'."
        )


def check_choice(name: str, value: Any, choices: Iterable[str]) -> None:
    choices = list(choices)
    if not isinstance(value, str) or value not in choices:
        raise PlotnineError(
            f"{name}={value!r} is not understood. Use one of {listing(choices, 12)}."
        )


def check_switch(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise PlotnineError(f"{name}={value!r} is not understood. Use True or False.")


def check_count(name: str, value: Any, least: int = 1, most: int | None = None) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise PlotnineError(
            f"{name}={value!r} is not understood. "
            f"Use a whole number of at least {least}."
        )

    if most is not None and int(value) > most:
        raise PlotnineError(f"{name}={value} is past the limit of {most}. Use fewer.")


def check_fraction(name: str, value: Any, allow_one: bool = False) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and (0 < float(value) < 1 or (allow_one and value == 1))):
        raise PlotnineError(
            f"{name}={value!r} is not understood. Use a number between 0 and 1."
        )


def listing(names: Iterable[object], most: int = 8) -> str:
    """
    >>> listing("abc", most=2)
    '`a`, `b` and 1 more'
    """
    quoted = [f"`{name}`" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(name: str, known: Iterable[str]) -> str:
    """
    >>> suggestion("Cyl", ["mpg", "cyl"])
    'Did you mean `cyl`?'
    """

    def plain(text: str) -> str:
        return unicodedata.normalize("NFKD", text).casefold().strip()

    spellings = {plain(other): other for other in known}
    for close in difflib.get_close_matches(plain(name), spellings, n=1):
        return f"Did you mean `{spellings[close]}`?"
    return f"Choose from {listing(spellings.values())}." if spellings else ""
