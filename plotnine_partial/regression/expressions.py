"""Evaluate one column name or Python expression of a model."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from . import values
from .arrays import Bools, Floats, Ints
from .errors import check_design_size, suggestion
from .table import Table

_BACKTICKED = re.compile(r"""("[^"]*"|'[^']*')|`([^`]*)`""")
_CALLED = re.compile(r"(?<![\w.])(\w+)\s*\(")
_LEARNS_FROM_DATA = re.compile(r"\b(bs|cr|cs|cc|poly|center|scale|standardize)\(")
_BASIS_WIDTH = re.compile(r"(?:\b(?:df|degree)\s*=|\b(?:bs|poly)\(\w+,)\s*(\d+)")
_HANDLES_MISSING = re.compile(r"fillna|isna|notna|isnull|notnull|nan_to_num|isfinite")
_FACTOR_CALL = re.compile(r"\b(?:C|factor)\(")


@dataclass(frozen=True)
class Expression:
    """
    A column name or Python code, or else values that were given directly.
    """

    text: str
    is_code: bool = False
    given: Any = field(default=None, compare=False)

    @property
    def learns_from_data(self) -> bool:
        return self.is_code and bool(_LEARNS_FROM_DATA.search(self.text))


@dataclass
class Coded:
    """
    What `C()` returns: a column that is to be a factor.
    """

    data: Any
    contrasts: Any = None
    levels: Any = None


class Scope(Mapping[str, Any]):
    """
    The names that one expression sees, with a record of the columns it read.
    """

    def __init__(
        self, expression: Expression, table: Table, outer: Mapping[str, Any]
    ) -> None:
        self.table, self.outer = table, outer
        self.read: dict[str, pd.Series] = {}
        self.aliases: dict[str, str] = {}
        self.code = _BACKTICKED.sub(self._alias, expression.text).strip()
        self.called = set(_CALLED.findall(self.code))
        self.times_as_days = expression.learns_from_data and ".dt." not in self.code
        # Ids can be too large for a float, and `date` must keep its calendar.
        self.raw = bool(_FACTOR_CALL.search(self.code))

    def _alias(self, match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        alias = f"quoted_name_{len(self.aliases)}_"
        self.aliases[alias] = match[2]
        return alias

    def column(self, name: str) -> pd.Series:
        if name not in self.table:
            raise NameError(name, name=name)
        stored = self.table[name]
        column = self.read[name] = values.plain(stored)
        if self.raw and values.is_number(column):
            return stored
        if self.times_as_days and values.is_time(column):
            return pd.Series(values.as_floats(column), index=column.index)
        return column

    def __getitem__(self, name: str) -> Any:
        if name in self.aliases:
            return self.column(self.aliases[name])
        if name in self.called:
            own = {"C": Coded, "I": lambda x: x, "Q": self.column}
            if name in own:
                return own[name]
            if callable(self.outer.get(name)):
                return self.outer[name]
        elif name in self.table:
            return self.column(name)
        elif name in self.outer:
            return self.outer[name]
        if name == "np":
            return np
        if hasattr(builtins, name):
            raise KeyError(name)
        from formulaic.transforms import TRANSFORMS

        return TRANSFORMS[name]

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


@dataclass
class Evaluated:
    """
    The value of an expression in each row of a table.
    """

    expression: Expression
    #: A plain column, a factor, or one numeric column for each basis function
    data: pd.Series | pd.DataFrame
    #: The data's columns that it was computed from
    sources: tuple[str, ...]
    known: Bools
    contrasts: Any = None
    #: Knots, means and the like, to evaluate it again on new values
    state: dict[str, Any] = field(default_factory=dict)

    @property
    def is_factor(self) -> bool:
        return isinstance(self.data, pd.Series) and values.is_factor(self.data)


def evaluate(
    expression: Expression,
    table: Table,
    outer: Mapping[str, Any],
    state: dict[str, Any] | None = None,
    any_text: bool = False,
) -> Evaluated:
    """
    Evaluate an expression. With `any_text`, the result is left as it is stored.
    """
    state = {} if state is None else state
    if expression.learns_from_data:
        for width in _BASIS_WIDTH.findall(expression.text):
            check_design_size(table.n_rows, int(width), expression.text)
    result, read = _run(expression, table, outer, state)
    complete = np.ones(table.n_rows, bool)
    if expression.is_code and not _HANDLES_MISSING.search(expression.text):
        for column in read.values():
            complete &= values.is_known(column)
    if expression.learns_from_data and complete.any() and not complete.all():
        # One missing value would make the mean, and so every row, missing.
        state.clear()
        rows = np.flatnonzero(complete)
        part = evaluate(expression, subtable(read, rows), outer, state, any_text)
        data = part.data.set_axis(rows).reindex(range(table.n_rows))
        complete[rows] = part.known
        return Evaluated(expression, data, part.sources, complete, None, state)

    coded = result if isinstance(result, Coded) else None
    data = _per_row(coded.data if coded else result, expression, table)
    if isinstance(data, pd.DataFrame):
        complete &= np.isfinite(data.to_numpy()).all(axis=1)
    else:
        if coded:
            data = values.as_factor(data, coded.levels)
        elif not any_text:
            data = _model_column(data, expression.text)
        is_float = isinstance(data.dtype, np.dtype) and data.dtype.kind == "f"
        complete &= values.is_known(data) if is_float else data.notna().to_numpy()
    contrasts = coded.contrasts if coded else None
    return Evaluated(expression, data, tuple(read), complete, contrasts, state)


def numbers(evaluated: Evaluated, role: str) -> Floats:
    """
    The values of something that has to be numeric, such as the response.
    """
    data, name = evaluated.data, evaluated.expression.text
    if isinstance(data, pd.DataFrame):
        raise PlotnineError(f"The {role} `{name}` has several columns. Give it one.")
    if data.dtype.kind == "M":
        raise PlotnineError(
            f"The {role} `{name}` holds dates. Subtract a start date from it."
        )
    if values.is_factor(data):
        example = next(iter(data.cat.categories), "")
        raise PlotnineError(
            f"The {role} `{name}` is text or a factor, with values such as "
            f"`{example}`, but must be numeric. Convert it, or compare it with "
            "one of its values to get a 0/1 variable."
        )
    return values.as_floats(data)


def subtable(columns: Mapping[str, pd.Series], rows: Ints) -> Table:
    return Table(pd.DataFrame({name: columns[name].iloc[rows] for name in columns}))


def _run(
    expression: Expression,
    table: Table,
    outer: Mapping[str, Any],
    state: dict[str, Any],
) -> tuple[Any, dict[str, pd.Series]]:
    text = expression.text
    if expression.given is not None:
        return expression.given, {}
    if not expression.is_code:
        if text in table:
            return table[text], {text: table[text]}
        if np.shape(outer.get(text, 0))[:1] == (table.n_rows,):
            return outer[text], {}
        raise unknown_column(text, table)
    scope = Scope(expression, table, outer)
    try:
        with np.errstate(all="ignore"):
            if not expression.learns_from_data:
                return eval(scope.code, {}, scope), scope.read
            from formulaic.utils.stateful_transforms import stateful_eval

            return stateful_eval(scope.code, scope, None, state, None), scope.read
    except NameError as error:
        is_one_name = re.fullmatch(r"[\w. ]+", text) or not error.name
        raise unknown_column(text if is_one_name else str(error.name), table) from error
    except SyntaxError as error:
        raise unknown_column(text, table) from error
    except Exception as error:
        for name, column in scope.read.items():
            _model_column(column, name)
        hint = " Powers are written with **." if "^" in text else ""
        raise PlotnineError(f"Could not evaluate `{text}`: {error}.{hint}") from error


def unknown_column(name: str, table: Table) -> PlotnineError:
    containing = [other for other in table if name in re.split(r"\W+", other)]
    if containing and re.search("[;,\t|]", containing[0]) and len(table) < 3:
        advice = (
            "The file was read as one column: give read_csv its separator, with sep=."
        )
    elif sum(other.startswith("Unnamed: ") for other in table) > len(table) / 2:
        advice = "The header may not be on the file's first line: use skiprows=."
    elif containing and name != containing[0].strip():
        advice = (
            f"If you mean `{containing[0]}`, give the controls as a list of "
            "names, or put backticks around the name in a formula."
        )
    else:
        advice = suggestion(name, table)
    return PlotnineError(f"The data has no column `{name}`. {advice}")


def _per_row(
    result: Any, expression: Expression, table: Table
) -> pd.Series | pd.DataFrame:
    result = getattr(result, "__wrapped__", result)  # formulaic's FactorValues
    if isinstance(result, dict):
        result = pd.DataFrame({key: np.asarray(result[key]) for key in result})
    if np.ndim(result) == 0 and not callable(result):
        result = np.full(table.n_rows, result)
    if np.ndim(result) not in (1, 2) or len(result) != table.n_rows:
        raise PlotnineError(
            f"`{expression.text}` must give one value for each of the data's "
            f"{table.n_rows:,} rows. Check that it is a column of the data."
        )
    if np.ndim(result) == 2:
        matrix = pd.DataFrame(result).astype(float).reset_index(drop=True)
        if isinstance(result, np.ndarray):
            matrix.columns = pd.RangeIndex(1, matrix.shape[1] + 1)
        return matrix.iloc[:, 0] if matrix.shape[1] == 1 else matrix
    return pd.Series(
        result.array if isinstance(result, pd.Series) else result, copy=False
    )


def _model_column(column: pd.Series, name: str) -> pd.Series:
    column = values.plain(column)
    if values.is_number(column) or values.is_time(column) or values.is_factor(column):
        return column
    return values.text_as_factor(column, name)
