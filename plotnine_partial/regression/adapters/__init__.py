"""Fitted results from other libraries, as models that are never refitted."""

from __future__ import annotations

from typing import Any

from plotnine.exceptions import PlotnineError

from .reported import Reported


def read_result(result: Any) -> Reported:
    libraries = {cls.__module__.partition(".")[0] for cls in type(result).__mro__}
    if "statsmodels" in libraries:
        from .statsmodels import read

        return read(result)
    if "pyfixest" in libraries:
        from .pyfixest import read

        return read(result)
    raise PlotnineError(
        f"model= cannot draw a {type(result).__name__}. Give it a formula, or "
        "a result fitted by statsmodels or by pyfixest's feols."
    )
