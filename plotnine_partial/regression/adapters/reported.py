"""What a fitted result says of itself, in one form for every library."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..covariance import ErrorModel
from ..glm import Outcome
from ..table import Table

_NAME = re.compile(
    r"""Q\(\s*(?:"([^"]*)"|'([^']*)')\s*\)|`([^`]*)`|"[^"]*"|'[^']*'"""
    r"|(?<![\w.])(\w+)\b(?!\s*(?:\(|=[^=]))"
)


@dataclass
class ReportedTerm:
    label: str
    #: The code of each factor, and whether it was taken as categorical
    factors: dict[str, bool]
    columns: list[str]


@dataclass
class Reported:
    #: The data, in the rows that were fitted
    table: Table
    #: The design, by coefficient name, with any intercept
    exog: pd.DataFrame
    terms: list[ReportedTerm]
    #: Builds the design again from other data
    rebuild: Callable[[pd.DataFrame], pd.DataFrame]
    outcome: Outcome
    coef: Floats
    covariance: Floats
    df: float
    errors: ErrorModel
    effects: dict[str, Ints] = field(default_factory=dict)
    effect_sources: list[str] = field(default_factory=list)


def columns_named(code: str, table: Table) -> list[str]:
    """
    The data's columns that a formula's factor refers to.

    >>> columns_named("np.log(a) + Q('b c')", Table(pd.DataFrame(columns=["a", "b c"])))
    ['a', 'b c']
    """
    if code in table:
        return [code]
    names = ("".join(groups) for groups in _NAME.findall(code))
    return list(dict.fromkeys(name for name in names if name in table))


def formulaic_terms(spec: Any) -> list[ReportedTerm]:
    def is_categorical(code: str) -> bool:
        return (
            code in spec.encoder_state
            and spec.encoder_state[code][0].name == "CATEGORICAL"
        )

    return [
        ReportedTerm(
            str(entry.term),
            {factor.expr: is_categorical(factor.expr) for factor in entry.term.factors},
            [str(name) for name in entry.columns],
        )
        for entry in spec.structure
    ]


def cluster_codes(groups: Any) -> tuple[Ints, ...]:
    frame = pd.DataFrame(np.asarray(groups))
    return tuple(pd.factorize(frame[column])[0] for column in frame)
