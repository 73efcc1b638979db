"""GLMs, fitted by statsmodels and restated as weighted least squares."""

from __future__ import annotations

import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from .arrays import Floats, take, weighted
from .errors import Unfittable, check_choice

_FAMILIES = {
    "gaussian": "Gaussian",
    "binomial": "Binomial",
    "poisson": "Poisson",
    "gamma": "Gamma",
    "inverse_gaussian": "InverseGaussian",
}
_WARM_START_ROWS = 20_000
MAX_ITERATIONS = 100


@dataclass
class Outcome:
    """
    The left side of a model on one sample.
    """

    name: str
    y: Floats
    weight: Floats | None = None
    offset: Floats | None = None
    #: A statsmodels family; none for a linear model
    family: Any = None

    @property
    def link(self) -> str | None:
        """
        The name of the scale that the plot is on, if not the response's own.
        """
        name = type(self.family.link).__name__.lower() if self.family else "identity"
        return None if name == "identity" else name.replace("inversepower", "inverse")

    def working(self, predictor: Floats) -> tuple[Floats, Floats]:
        """
        The working residuals and IRLS weights at a linear predictor.
        """
        mean = self.family.fitted(predictor)
        residual = (self.y - mean) * self.family.link.deriv(mean)
        return residual, weighted(self.family.weights(mean), self.weight)


def resolve_family(family: Any) -> Any:
    if family is None:
        return None
    from statsmodels.genmod import families

    if isinstance(family, str):
        name = re.sub(r"[ .]", "_", family.lower())
        check_choice("family", name, _FAMILIES)
        family = getattr(families, _FAMILIES[name])
    family = family() if isinstance(family, type) else family
    if not isinstance(family, families.Family):
        raise PlotnineError(
            f"family={family!r} is not understood. Use a name such as "
            "'binomial', or a family from statsmodels.api.families."
        )
    return family


def fixed_dispersion(family: Any) -> float | None:
    counts = ("Binomial", "Poisson", "NegativeBinomial")
    return 1.0 if type(family).__name__ in counts else None


def check_support(outcome: Outcome) -> None:
    family, y = type(outcome.family).__name__, outcome.y
    if family == "Binomial":
        outside, allowed = (y < 0) | (y > 1), "between 0 and 1"
    elif family in ("Gamma", "InverseGaussian"):
        outside, allowed = y <= 0, "positive"
    elif family != "Gaussian":
        outside, allowed = y < 0, "zero or more"
    else:
        return
    if outside.any():
        raise PlotnineError(
            f"The {family} family needs `{outcome.name}` to be {allowed}, but "
            f"it holds {y[outside][0]:g}. Recode it, or choose another family."
        )


def linear_predictor(basis: Floats, outcome: Outcome) -> Floats:
    """
    The maximum-likelihood predictor, offset included, in the span of `basis`.
    """
    start = None
    if (step := len(basis) // _WARM_START_ROWS) > 2:
        # IRLS on every row then needs only a few steps.
        start = _maximize(basis, outcome, np.arange(0, len(basis), step), None)
        start = start if start is not None and abs(basis @ start).max() < 15 else None
    coef = _maximize(basis, outcome, None, start)
    if coef is None:
        raise unsound(outcome.name)
    return basis @ coef + (0 if outcome.offset is None else outcome.offset)


def _maximize(basis: Floats, outcome: Outcome, rows: Any, start: Any) -> Floats | None:
    from statsmodels.genmod.generalized_linear_model import GLM

    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # the caller judges the result itself
        try:
            result = GLM(
                take(outcome.y, rows),
                take(basis, rows),
                family=outcome.family,
                offset=take(outcome.offset, rows),
                var_weights=take(outcome.weight, rows),
                hasconst=True,
            ).fit(start, MAX_ITERATIONS, tol_criterion="params", atol=1e-9, rtol=1e-9)
        except (ValueError, np.linalg.LinAlgError):
            return None
    return np.asarray(result.params) if np.isfinite(result.params).all() else None


def unsound(response: str, culprit: str | None = None) -> Unfittable:
    cause = f"`{culprit}` predicts" if culprit else "the terms predict"
    return Unfittable(
        f"The GLM for `{response}` did not converge to finite estimates. This "
        f"is usually separation: {cause} some outcomes perfectly. Drop or "
        "merge that term or those rows, or check the family and link."
    )
