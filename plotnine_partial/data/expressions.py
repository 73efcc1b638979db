"""Evaluate one column name or Python expression of a model."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from . import values
from .arrays import Bools, Floats
from .factors import checked_factor
from .gaps import WATCH, Comparisons, with_watched_operands
from .names import called_names, columns_named, syntax_tree
from .refusals import suggestion
from .table import Table
from .transforms import ADVICE, Coded, as_columns, transforms

State = dict[str, Any]


@dataclass(frozen=True)
class Expression:
    """
    A column name or Python code, or else values that were given directly.
    """

    text: str
    is_code: bool = False
    given: Any = field(default=None, compare=False)

    @classmethod
    def of(cls, value: Any, table: Table, role: str) -> Expression:
        """
        What an aesthetic or a parameter holds.
        """
        if not isinstance(value, str):
            return cls(str(getattr(value, "name", None) or role), given=value)
        return cls(value, not (value in table or value.isidentifier()))

    def sources(self, table: Table) -> tuple[str, ...]:
        return () if self.given is not None else tuple(columns_named(self.text, table))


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
    state: State = field(default_factory=dict)

    @cached_property
    def floats(self) -> Floats:
        assert isinstance(self.data, pd.Series)
        return values.as_floats(self.data)

    @cached_property
    def is_factor(self) -> bool:
        return isinstance(self.data, pd.Series) and values.is_factor(self.data)


@dataclass
class _Scope(Mapping[str, Any]):
    """
    The names that one expression sees. A column never hides a function.
    """

    table: Table
    outer: Mapping[str, Any]
    functions: set[str]
    comparisons: Comparisons

    def column(self, name: str) -> Any:
        if name not in self.table:
            if name in self.functions:  # one that is passed as well as called
                return (
                    self.outer.get(name) or getattr(builtins, name, None) or self[name]
                )
            raise NameError(name, name=name)
        return self.comparisons.watch(values.for_arithmetic(self.table[name]))

    def __getitem__(self, name: str) -> Any:
        own = {"C": Coded, "I": lambda x: x, "Q": self.column}
        if name == WATCH:
            return self.comparisons.watch
        if name in self.functions:
            if name in own or callable(self.outer.get(name)):
                return own.get(name) or self.outer[name]
        elif name in self.table:
            return self.column(name)
        elif name in self.outer:
            return self.outer[name]
        if hasattr(builtins, name):
            raise KeyError(name)
        return transforms()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def evaluate(
    expression: Expression,
    table: Table,
    outer: Mapping[str, Any],
    state: State | None = None,
    any_text: bool = False,
) -> Evaluated:
    """
    Evaluate an expression. With `any_text`, the result is left as it is stored.
    """
    state = {} if state is None else state
    comparisons = Comparisons() if expression.is_code else None
    result = _run(expression, table, outer, state, comparisons)
    coded = result if isinstance(result, Coded) else None
    data = _per_row(result, expression, table)
    known = np.ones(table.n_rows, bool)
    if comparisons and comparisons.gaps:
        known = ~_rests_on_gaps(data, comparisons.gaps, expression, table, outer, state)
    if isinstance(data, pd.DataFrame):
        known &= np.isfinite(data.to_numpy()).all(axis=1)
    else:
        if coded:
            data = values.as_factor(data, coded.levels)
        elif not any_text:
            data = _model_column(data, expression.text)
        if expression.is_code and values.is_factor(data):
            data = values.with_whole_levels(data)
        known &= values.is_known(data)
    contrasts = coded.contrasts if coded else None
    return Evaluated(
        expression, data, expression.sources(table), known, contrasts, state
    )


def _rests_on_gaps(
    data: pd.Series | pd.DataFrame,
    gaps: list[Bools],
    expression: Expression,
    table: Table,
    outer: Mapping[str, Any],
    state: State,
) -> Bools:
    changed, each = np.zeros(table.n_rows, bool), range(len(gaps))
    for reversed_ones in {tuple(each), *((index,) for index in each)}:
        again = _run(expression, table, outer, state, Comparisons(reversed_ones))
        other = _per_row(again, expression, table)
        differs = data.astype(object).to_numpy() != other.astype(object).to_numpy()
        changed |= differs.reshape(table.n_rows, -1).any(axis=1)
    changed &= pd.DataFrame(data).notna().all(axis=1).to_numpy()
    met = np.any([gap for gap in gaps if len(gap) == table.n_rows], axis=0)
    # Through a mean, one unknown answer would touch every row.
    return changed & met if changed.sum() > np.sum(met) > 0 else changed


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


def _run(
    expression: Expression,
    table: Table,
    outer: Mapping[str, Any],
    state: State,
    comparisons: Comparisons | None,
) -> Any:
    text = expression.text
    if expression.given is not None:
        return expression.given
    if comparisons is None:
        if text in table:
            return table[text]
        if np.shape(outer.get(text, 0))[:1] == (table.n_rows,):
            return outer[text]
        raise unknown_column(text, table)
    from formulaic.utils.stateful_transforms import stateful_eval

    try:
        tree = syntax_tree(text)
        scope = _Scope(table, outer, called_names(tree), comparisons)
        code = ast.unparse(with_watched_operands(tree))
        with np.errstate(all="ignore"):
            return stateful_eval(code, scope, None, state, None)
    except NameError as error:
        if error.name in scope.functions:
            advice = ADVICE.get(error.name, "Define or import it before ggplot().")
            raise PlotnineError(
                f"`{text}` calls {error.name}(), which is not known. {advice}"
            ) from error
        is_one_name = re.fullmatch(r"[\w. ]+", text) or not error.name
        raise unknown_column(text if is_one_name else str(error.name), table) from error
    except SyntaxError as error:
        raise unknown_column(text, table) from error
    except PlotnineError:
        raise
    except Exception as error:
        for name in expression.sources(table):
            _model_column(table[name], name)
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
    result = result.data if isinstance(result, Coded) else result
    if np.isscalar(result):
        result = np.full(table.n_rows, result)
    is_columns = isinstance(result, dict) or np.ndim(result) in (1, 2)
    if not is_columns or len(data := as_columns(result)) != table.n_rows:
        raise PlotnineError(
            f"`{expression.text}` must give one value for each of the data's "
            f"{table.n_rows:,} rows. Check that it is a column of the data."
        )
    return data


def _model_column(column: pd.Series, name: str) -> pd.Series:
    column = values.plain(column)
    if values.is_number(column) or values.is_time(column):
        return column
    return checked_factor(column, name)
