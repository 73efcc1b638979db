"""What an engine must do: name its columns, and run a job over its batches."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, Self, TypeVar

from plotnine.exceptions import PlotnineError

T = TypeVar("T")
#: From Arrow batches to summaries of them
Job = Callable[[Iterable[Any]], Iterator[T]]


class Engine(ABC):
    def __init__(self, source: Any) -> None:
        self.source = source
        with self.reading():
            self.columns = self.names()

    @abstractmethod
    def names(self) -> list[str]: ...

    @abstractmethod
    def run(self, job: Job[T], columns: list[str], batch_rows: int) -> Iterator[T]:
        """All that the job gives, on each part of the rows, in any order."""

    @abstractmethod
    def errors(self) -> tuple[type[Exception], ...]:
        """What it raises for a source that it cannot read."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        errors = self.errors()
        try:
            yield
        except errors as error:
            cause = str(error).strip().partition("\n")[0]
            raise PlotnineError(
                f"partial_scan() could not read its source: {cause}. Check its path "
                "or its query."
            ) from error

    def to_pandas(self) -> NoReturn:
        """
        ggplot() takes any data that has this method.
        """
        raise PlotnineError(
            "A partial_scan() has no rows at hand. It needs a partial layer, such as "
            "geom_added_variable(). Give a layer that does not follow that one, or "
            "whose data is a function, a data frame of its own."
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self
