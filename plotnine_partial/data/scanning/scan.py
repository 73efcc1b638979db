"""Passes over an engine's rows, each of which boils them down to summaries."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ..table import Table
from .engines.engine import Engine
from .keys import fingerprints

BATCH_ROWS = 2**19
#: Numbers in a batch, which a wide table or design reaches with fewer rows
_BATCH_CELLS = 2**23
_MERGED_AT_ONCE = 4
_SEEN = "rows seen"

#: By any key: an array, which is added up, or something that has `merged`
Summaries = dict[Any, Any]
Merge = Callable[[Any, list[Any]], Any]


def merged(_: Any, parts: list[Any]) -> Any:
    return sum(parts) if isinstance(parts[0], np.ndarray) else parts[0].merged(parts)


class Scan:
    """
    `report` is told the pass, the rows that are done, and all rows if they are known.
    """

    def __init__(
        self,
        engine: Engine,
        columns: list[str],
        report: Callable[[int, int, int | None], None],
    ) -> None:
        self.engine, self.columns, self.report = engine, columns, report
        self.width, self.passes = len(columns), 0
        #: The count of rows, and a checksum of each column
        self._seen: Any = None

    def fold(
        self, summarize: Callable[[Table], Summaries], merge: Merge = merged
    ) -> Summaries:
        self.passes += 1
        size = min(BATCH_ROWS, _BATCH_CELLS // self.width)
        job, done = _Job(summarize, merge, size), 0
        total = None if self._seen is None else int(self._seen[0])

        def results() -> Iterator[Summaries]:
            nonlocal done
            self.report(self.passes, 0, total)
            for result in self.engine.run(job, self.columns, size):
                if isinstance(result, PlotnineError):
                    raise result
                if isinstance(result, int):
                    self.report(self.passes, done := done + result, total)
                else:
                    yield result

        from threadpoolctl import threadpool_limits

        # Idle BLAS threads spin, on the cores that the engine could read with.
        with self.engine.reading(), threadpool_limits(1, "blas"):
            summaries = job.merged(results())
        seen = summaries.pop(_SEEN, None)
        if self._seen is not None and not np.array_equal(seen, self._seen):
            raise changed_source()
        if seen is None:
            raise PlotnineError("The source has no rows. Check its path or its filter.")
        self._seen = seen
        return summaries


def changed_source() -> PlotnineError:
    return PlotnineError(
        "The source gave other rows when it was read again, so the figure would mix "
        "two data sets. Write it to Parquet first if it is random or is being changed."
    )


@dataclass(frozen=True)
class _Job:
    """
    What runs beside the data. It gives each batch's count of rows, and then the
    summaries or the error that stopped it.
    """

    summarize: Callable[[Table], Summaries]
    merge: Merge
    batch_rows: int

    def __call__(self, batches: Iterable[Any]) -> Iterator[Any]:
        parts: list[Summaries] = []
        try:
            for table in map(_as_table, _even(batches, self.batch_rows)):
                sums = (fingerprints(table[name]).sum() for name in table)
                seen = np.array([table.n_rows, *sums], np.uint64)
                parts.append({**self.summarize(table), _SEEN: seen})
                if len(parts) > _MERGED_AT_ONCE:
                    parts = [self.merged(parts)]
                yield table.n_rows
            yield self.merged(parts)
        except PlotnineError as error:
            yield PlotnineError(error.message)

    def merged(self, parts: Iterable[Mapping[Any, Any]]) -> Summaries:
        by_key = defaultdict(list)
        for part in parts:
            for key, summary in part.items():
                by_key[key].append(summary)
        return {
            key: (merged if key == _SEEN else self.merge)(key, each)
            if each[1:]
            else each[0]
            for key, each in by_key.items()
        }


def _even(batches: Iterable[Any], size: int) -> Iterator[Any]:
    """
    Arrow tables of about this many rows.
    """
    import pyarrow

    held: list[Any] = []
    count = 0
    for batch in batches:
        for start in range(0, len(batch), size):
            held.append(batch.slice(start, size))
            if (count := count + len(held[-1])) >= 0.75 * size:
                yield pyarrow.Table.from_batches(held)
                held, count = [], 0
    if held:
        yield pyarrow.Table.from_batches(held)


def _nullable(integers: Any) -> Any:
    return pd.UInt64Dtype() if str(integers) == "uint64" else pd.Int64Dtype()


def _as_table(batch: Any) -> Table:
    from pyarrow import types

    columns = {}
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        if types.is_decimal(column.type):
            column = column.cast("float64")
        # As floats, large ids would run together.
        has_gaps = types.is_integer(column.type) and column.null_count
        mapper = _nullable if has_gaps else None
        columns[name] = column.to_pandas(date_as_object=False, types_mapper=mapper)
    return Table(pd.DataFrame(columns, copy=False))
