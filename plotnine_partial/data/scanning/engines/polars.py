"""A polars LazyFrame, through its streaming engine."""

from __future__ import annotations

from collections.abc import Iterator

from .engine import Engine, Job, T


class Polars(Engine):
    def names(self) -> list[str]:
        return list(self.source.collect_schema().names())

    def run(self, job: Job[T], columns: list[str], batch_rows: int) -> Iterator[T]:
        import polars

        # By position, as a name such as `^a$` or `*` would be a pattern.
        chosen = self.source.select(polars.nth(list(map(self.columns.index, columns))))
        # A Categorical's levels come in the order that they were met.
        chosen = chosen.cast({polars.Categorical: polars.String})
        frames = chosen.collect_batches(chunk_size=batch_rows, maintain_order=False)
        yield from job(b for frame in frames for b in frame.to_arrow().to_batches())

    def errors(self) -> tuple[type[Exception], ...]:
        import polars

        return polars.exceptions.PolarsError, OSError
