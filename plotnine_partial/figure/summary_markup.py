"""Keep the data's own text out of a summary's mathtext."""

from __future__ import annotations

import re

from plotnine.exceptions import PlotnineError

_IN_MATH = str.maketrans(
    {
        **{sign: rf"\{sign}" for sign in "$#%_{} "},
        "\\": r"\backslash{}",
        "^": r"\wedge{}",
        "~": r"\sim{}",
    }
)


def as_text(text: str, before: str = "") -> str:
    r"""
    So that it prints as typed, after the start of a line of mathtext.

    >>> print(as_text("$5"), as_text("log_pay", before="$b_{"))
    \$5 \mathrm{log\_pay}
    """
    if is_in_math(before):
        return rf"\mathrm{{{text.translate(_IN_MATH)}}}"
    return text.replace("$", r"\$")


def is_in_math(before: str) -> bool:
    return len(re.findall(r"(?<!\\)\$", before.rpartition("\n")[2])) % 2 == 1


def italic(text: str) -> str:
    """
    >>> italic("b = {estimate}, partial R² = 0.2, F(1, 3) = 4")
    '$b$ = {estimate}, partial $R$² = 0.2, $F$(1, 3) = 4'
    """
    return re.sub(r"(?<![\w{])([bpnztFR])(?=²? [=<]|\()", r"$\1$", text)


def check_mathtext(text: str) -> None:
    from matplotlib.cbook import is_math_text
    from matplotlib.mathtext import MathTextParser

    for line in filter(is_math_text, text.split("\n")):
        try:
            MathTextParser("path").parse(line)
        except ValueError as error:
            raise PlotnineError(
                f"format= gives {line!r}, which is not valid mathtext. Write a "
                f"literal brace twice, or use parse=False.\n{error}"
            ) from None
