"""Data too large for memory."""

from __future__ import annotations

import os
from typing import Any

from plotnine.exceptions import PlotnineError

from .data.scanning.engines.duckdb import DuckDb, Parquet
from .data.scanning.engines.engine import Engine
from .data.scanning.engines.polars import Polars
from .data.scanning.engines.spark import Spark

_ENGINES = {"DuckDBPyRelation": DuckDb, "LazyFrame": Polars}


def partial_scan(source: Any) -> Engine:
    """
    Data for ``ggplot()`` that stays in its engine, and is read a batch at a time.

    It serves linear models. Every row counts in the fit, the cloud, the bins and
    the smoother. Stock layers need the partial layer's ``sample=``.

    Parameters
    ----------
    source : str, Path, DuckDB relation, polars LazyFrame or Spark DataFrame
        A path is that of a Parquet file, or a glob such as ``"tax/*.parquet"``. The
        source is read several times and never written to, so it must give the same
        rows each time.
    """
    if isinstance(source, str | os.PathLike):
        return Parquet(os.path.expanduser(source))
    if hasattr(type(source), "mapInArrow"):
        return Spark(source)
    if engine := _ENGINES.get(type(source).__name__):
        return engine(source)
    raise PlotnineError(
        "partial_scan() takes a Parquet path, a DuckDB relation, a polars LazyFrame or "
        f"a Spark DataFrame, not a {type(source).__name__}. Give data that is in "
        "memory to ggplot() as it is."
    )
