"""Numbers, written as a journal would print them."""

from __future__ import annotations

import math

MINUS = "\u2212"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def to_precision_of(number: float, std_error: float) -> str:
    """
    To the decimal place of a standard error's second digit.

    >>> to_precision_of(0.018038, 0.011876), to_precision_of(12345.6, 812.0)
    ('0.018', '12,346')
    >>> to_precision_of(3.21e-9, 4.4e-10)
    '3.21\u00d710⁻⁹'
    """
    if not (math.isfinite(number) and math.isfinite(std_error) and std_error):
        return fixed(number, 2)
    decimals = 1 - math.floor(math.log10(float(f"{abs(std_error):.1e}")))
    power = math.floor(math.log10(max(abs(number), abs(std_error))))
    if -5 < power < 7:
        return fixed(number, min(max(decimals, 0), 6 + max(-power, 0)))
    digits = min(max(decimals + power, 1), 5)
    exponent = str(power).translate(_SUPERSCRIPTS)
    return f"{fixed(number / 10.0**power, digits)}\u00d710{exponent}"


def fixed(number: float, decimals: int) -> str:
    if math.isnan(number):
        return "NA"
    return f"{number:z,.{decimals}f}".replace("-", MINUS).replace("inf", "∞")
