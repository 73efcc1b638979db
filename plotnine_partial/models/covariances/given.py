"""A covariance matrix that the user computed, such as Conley's or a bootstrap's."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ...data.design import Design
from ...data.names import canonical
from ...data.refusals import listing
from .foreign import Foreign
from .vcov import Covariance

_INTERCEPTS = ("Intercept", "(Intercept)", "const", "_cons")


class Given(Foreign):
    def __init__(self, matrix: pd.DataFrame) -> None:
        super().__init__("user-supplied")
        labels = matrix.columns
        if not (
            labels.is_unique
            and sorted(map(str, labels)) == sorted(map(str, matrix.index))
        ):
            raise PlotnineError(
                "A vcov= matrix needs the coefficients' names on its rows and columns."
            )
        self._places = {canonical(str(name)): i for i, name in enumerate(labels)}
        self._matrix = numbers = matrix.loc[labels].to_numpy(dtype=float)
        with np.errstate(all="ignore"):
            scaled = np.nan_to_num(
                numbers / np.sqrt(np.outer(*[numbers.diagonal()] * 2))
            )
        is_sound = np.isfinite(numbers).all() and (numbers.diagonal() >= 0).all()
        if not (
            is_sound
            and np.allclose(scaled, scaled.T, atol=1e-6)
            and abs(scaled).max() < 1.001
        ):
            raise PlotnineError(
                "The vcov= matrix is no covariance: it must be finite and symmetric, "
                "with variances on its diagonal. Check how it was computed."
            )

    def of_model(self, design: Design, solution: Any) -> Covariance:
        rows = np.zeros((len(design.names), len(self._matrix)))
        kept = [column for column in design.columns if solution.is_kept(column)]
        places = {c: self._places.get(canonical(design.names[c])) for c in kept}
        if absent := [design.names[c] for c, place in places.items() if place is None]:
            raise PlotnineError(
                f"The vcov= matrix has no row for {listing(absent)}. Label it with the "
                "names in partial_summary()."
            )
        for column, place in places.items():
            rows[column, place] = 1
        intercepts = [
            self._places[name] for name in _INTERCEPTS if name in self._places
        ]
        if not solution.effects and (intercepts or not design.intercept):
            level = solution.means @ rows
            level[intercepts[:1]] = design.intercept
            rows = np.vstack([rows, level])
        return solution.covariance(
            rows @ self._matrix @ rows.T, solution.n - solution.rank
        )
