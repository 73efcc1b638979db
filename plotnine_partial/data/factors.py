"""Tell a factor from numbers or dates that were misread as one."""

from __future__ import annotations

from numbers import Number

import pandas as pd
from plotnine.exceptions import PlotnineError

from . import values
from .refusals import listing

_NUMBER = r"[\s(]*[-+\u2212<>]?\s*[$€£¥]?\s*[.,]?\d[\d.,'\u2019\s\u00a0\u202f]*"
_NUMBER += r"(?:[eE][-+]?\d+)?\s*[%$€£¥)]?\s*"
_DATE = r"\s*\d{1,4}[-/.](?:\d{1,2}|[A-Za-z]{3})[-/.]\d{1,4}(?:[ T].*)?\s*"
#: `3+`, `<5`, `5-10`, `3 or more`, `under 5`
_BAND = (
    r"\s*(?:(?:[<>≤≥]=?|[^\W\d]+ )\D*\d.*|.*\d\s*(?:\+|[-\u2013]\s*\d.*| [^\W\d]+ .+))"
)
_MOST_BANDS = 25
_INSPECTED_LEVELS = 2_000


def checked_factor(column: pd.Series, name: str) -> pd.Series:
    """
    Text or categories as a factor, unless they look like something misread.
    """
    quoted = name if name.isidentifier() else f"`{name}`"
    as_is = f"or write C({quoted}) in a formula if it is a factor"
    factor = values.as_factor(column)
    every = factor.cat.categories
    levels = every[:: max(len(every) // _INSPECTED_LEVELS, 1)]
    if values.is_factor(column):
        labels = [level for level in levels if not isinstance(level, Number)]
        if every.dtype == object and 0 < len(labels) < len(levels) / 2:
            raise PlotnineError(
                f"`{name}` holds numbers, of which a few have labels such as "
                f"`{labels[0]}`. Read a Stata or SPSS file with "
                f"convert_categoricals=False, {as_is}."
            )
        return factor
    text = pd.Series([str(level) for level in levels], dtype=object)
    if len(text) == 0:
        return factor
    if (dates := text.str.fullmatch(_DATE)).mean() > 0.5:
        raise PlotnineError(
            f"`{name}` holds dates stored as text, such as `{text[dates].iloc[0]}`. "
            f"Convert it with pandas.to_datetime(), {as_is}."
        )
    repeats = 2 * len(every) <= len(column)
    if text.str.fullmatch(_NUMBER).mean() > 0.5 and not _are_labels(text, repeats):
        unreadable = text[pd.to_numeric(text, errors="coerce").isna()]
        example = (unreadable if len(unreadable) else text).iloc[0]
        raise PlotnineError(
            f"`{name}` holds numbers stored as text, such as `{example}`. Read "
            "the file with decimal=, thousands= or na_values=, or convert it "
            f"with pandas.to_numeric(), {as_is}."
        )
    plainly = text.str.normalize("NFKC").str.casefold().str.strip().str.rstrip(".")
    if (repeated := plainly[plainly.duplicated() & (plainly != "")]).size:
        twins = listing(text[plainly == repeated.iloc[0]], 2)
        raise PlotnineError(
            f"`{name}` has levels that differ only in spaces, case or encoding, "
            f"such as {twins}. Spell them alike, {as_is}."
        )
    blank = levels[(text.str.strip() == "").to_numpy()]
    return factor.cat.remove_categories(blank) if len(blank) else factor


def _are_labels(text: pd.Series, repeats: bool) -> bool:
    """
    Whether these are a few bands, or codes such as ZIP codes.
    """
    text = text[text.str.strip() != ""]
    if repeats and len(text) <= _MOST_BANDS and text.str.fullmatch(_BAND).any():
        return True
    if not text.str.fullmatch(r"\d+(?:-\d{4})?").all():
        return False
    is_padded = text.str.match(r"0\d").any()
    return bool(is_padded or (repeats and text.str.fullmatch(r"\d{5}(-.*)?").all()))
