"""A Spark DataFrame. Its executors run the job, and send back only its summaries."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator
from typing import Any

from .engine import Engine, Job, T


class Spark(Engine):
    def names(self) -> list[str]:
        return list(self.source.columns)

    def run(self, job: Job[T], columns: list[str], batch_rows: int) -> Iterator[T]:
        def on_partition(batches: Iterable[Any]) -> Iterator[Any]:
            import pyarrow

            for summary in job(batch.rename_columns(columns) for batch in batches):
                yield pyarrow.record_batch({"summary": [pickle.dumps(summary)]})

        # By position, as Spark would parse a name with a dot or a backtick.
        numbered = self.source.toDF(*(f"c{n}" for n in range(len(self.columns))))
        chosen = numbered.select(*(f"c{self.columns.index(name)}" for name in columns))
        for (summary,) in chosen.mapInArrow(on_partition, "summary binary").collect():
            yield pickle.loads(summary)

    def errors(self) -> tuple[type[Exception], ...]:
        from py4j.protocol import Py4JJavaError
        from pyspark.errors import AnalysisException

        return AnalysisException, Py4JJavaError
