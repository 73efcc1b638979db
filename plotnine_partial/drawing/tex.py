"""Plain text in a form that any TeX engine prints as typed."""

from __future__ import annotations

import re
import unicodedata

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron "
    "pi rho varsigma sigma tau upsilon phi chi psi omega"
)
_GREEK = dict(enumerate(_LETTERS.split(), ord("\N{GREEK SMALL LETTER ALPHA}")))
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_MATH = {
    **{chr(code): rf"\{name}" for code, name in _GREEK.items()},
    **{
        chr(code).upper(): rf"\{name.title()}"
        for code, name in _GREEK.items()
        if name.title() in _CAPITALS.split()
    },
    "\N{GREEK SMALL LETTER OMICRON}": "o",
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": r"\times",
    "∞": r"\infty",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "≈": r"\approx",
    "±": r"\pm",
    "√": r"\surd",
}
_COMMANDS = str.maketrans(
    {
        **{sign: rf"\{sign}" for sign in "&#%_{}"},
        **{sign: rf"\ensuremath{{{math}}}" for sign, math in _MATH.items()},
        "\\": r"\textbackslash{}",
        "$": r"\textdollar{}",  # matplotlib would take the backslash off \$
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",  # the other fonts of pdfTeX have only curly ones
        "\N{THIN SPACE}": r"\,",
        "\N{NARROW NO-BREAK SPACE}": r"\,",
    }
)
_SCRIPTS = {"textsuperscript": "[⁺⁻⁰¹²³⁴-⁹]+", "textsubscript": "[₀-₉₊₋]+"}


def escape_around_math(text: str) -> str:
    r"""
    >>> print(escape_around_math(r"$b_1$ & \$5"))
    $b_1$ \& \textdollar{}5
    """
    parts = re.split(r"((?<!\\)\$.*?(?<!\\)\$)", text)
    parts[::2] = [escape(part.replace(r"\$", "$")) for part in parts[::2]]
    return "".join(parts)


def escape(text: str) -> str:
    r"""
    >>> print(escape("R&D | χ²"))
    R\&D \textbar{} \ensuremath{\chi}\textsuperscript{2}
    """
    text = re.sub("-(?=-)", "-{}", text.translate(_COMMANDS))  # or -- is one dash
    for command, pattern in _SCRIPTS.items():
        for run in sorted(set(re.findall(pattern, text)), key=len, reverse=True):
            plain = unicodedata.normalize("NFKC", run).translate(_COMMANDS)
            text = text.replace(run, rf"\{command}{{{plain}}}")
    return text
