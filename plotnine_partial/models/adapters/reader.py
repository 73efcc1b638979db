"""Find the adapter for a result."""

from __future__ import annotations

import pkgutil
from collections import ChainMap
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from plotnine.exceptions import PlotnineError

from ...data.refusals import listing
from ...data.table import Table
from .reported import Reported


def read_result(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported:
    """
    An adapter is a file in `libraries/` whose name starts with that of the
    result's library, and whose `read` does not return `None` for it. No other
    library's adapter is imported.
    """
    # plotnine 0.16 has an I() too, which is not the one that formulas mean.
    outer = ChainMap({"I": lambda x: x}, cast(Any, outer))
    folder = Path(__file__).with_name("libraries")
    adapters = [module.name for module in pkgutil.iter_modules([str(folder)])]
    libraries = {cls.__module__.partition(".")[0] for cls in type(result).__mro__}
    # A library's own file comes last, as it refuses what no other one takes.
    for name in sorted(adapters, reverse=True):
        if name.partition("_")[0] in libraries:
            adapter = import_module(f"{__package__}.libraries.{name}")
            if (reported := adapter.read(result, table, outer)) is not None:
                return reported
    known = sorted({name.partition("_")[0] for name in adapters})
    raise PlotnineError(
        f"model= cannot draw a {type(result).__name__}. Give it a formula, or "
        f"a result fitted by one of {listing(known)}."
    )
