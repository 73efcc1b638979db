"""DuckDB relations, and Parquet files through an embedded DuckDB."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from plotnine.exceptions import PlotnineError

from .engine import Engine, Job, T


class DuckDb(Engine):
    def relation(self) -> Any:
        return self.source

    def names(self) -> list[str]:
        return list(self.relation().columns)

    def run(self, job: Job[T], columns: list[str], batch_rows: int) -> Iterator[T]:
        relation = self.relation()
        # By position, so that no name becomes SQL.
        places = ", ".join(f"#{self.columns.index(name) + 1}" for name in columns)
        with relation.project(places).to_arrow_reader(batch_rows) as batches:
            yield from job(batch.rename_columns(columns) for batch in batches)

    def errors(self) -> tuple[type[Exception], ...]:
        try:
            import duckdb
            import pyarrow
        except ImportError as error:
            raise PlotnineError(
                f"This source needs {error.name}: pip install 'plotnine_partial[scan]'."
            ) from error
        return duckdb.Error, pyarrow.ArrowException, OSError


class Parquet(DuckDb):
    def relation(self) -> Any:
        import duckdb

        settings: Any = {"preserve_insertion_order": False, "temp_directory": ""}
        connection = duckdb.connect(config=settings)
        # In a notebook without ipywidgets it has no bar, and refuses the setting.
        with suppress(duckdb.InvalidInputException):
            connection.execute("pragma disable_progress_bar")
        return connection.read_parquet(self.source)
