"""Read-only access to the user's data, a column at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import pandas as pd
from plotnine.exceptions import PlotnineError

from .arrays import Ints, take


class Table(Mapping[str, pd.Series]):
    """
    The columns of a pandas, polars or Arrow frame. Unused ones are never touched.
    """

    def __init__(self, data: Any) -> None:
        self.data = data if isinstance(data, pd.DataFrame) else _frame(data)
        self.n_rows = len(self.data)
        self._labels = {str(label): label for label in self.data.columns}
        self._read: dict[str, pd.Series] = {}

    def __getitem__(self, name: str) -> pd.Series:
        if name not in self._read:
            column = self.data[self._labels[name]]
            if isinstance(column, pd.DataFrame):
                raise PlotnineError(
                    f"The data has {column.shape[1]} columns called `{name}`. "
                    "Rename or drop all but one."
                )
            is_pandas = isinstance(column, pd.Series)
            self._read[name] = column if is_pandas else column.to_pandas()
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._labels

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)

    @cached_property
    def index(self) -> pd.Index:
        is_pandas = isinstance(self.data, pd.DataFrame)
        return self.data.index if is_pandas else pd.RangeIndex(self.n_rows)

    def mentioned_in(self, code: Iterable[object]) -> pd.DataFrame:
        """
        A frame of just the columns that these expressions could refer to.
        """
        text = "\n".join(item for item in code if isinstance(item, str))
        columns = {name: self[name].array for name in self if name in text}
        return pd.DataFrame(columns, index=self.index, copy=False)

    def to_pandas(self) -> pd.DataFrame:
        is_pandas = isinstance(self.data, pd.DataFrame)
        return self.data.copy(deep=False) if is_pandas else self.data.to_pandas()

    def part(self, names: Iterable[str], rows: Ints | None) -> Table:
        """
        These columns in these rows.
        """
        columns = {name: take(self[name], rows).array for name in names}
        size = self.n_rows if rows is None else len(rows)
        return Table(pd.DataFrame(columns, index=range(size), copy=False))


def _frame(data: Any) -> Any:
    import narwhals

    frame = narwhals.from_native(data, eager_only=True, pass_through=True)
    if isinstance(frame, narwhals.DataFrame):
        return frame
    if hasattr(data, "to_pandas"):
        return data.to_pandas()
    raise PlotnineError(
        f"The data is a {type(data).__name__}. "
        "Give ggplot() a pandas, polars or Arrow data frame."
    )
