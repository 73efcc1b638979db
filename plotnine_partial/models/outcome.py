"""The left side of a model on one sample."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from ..data.arrays import Floats, Ints, take, weighted
from ..data.refusals import check_choice

_FAMILIES = {
    "gaussian": "Gaussian",
    "binomial": "Binomial",
    "poisson": "Poisson",
    "quasibinomial": "Binomial",
    "quasipoisson": "Poisson",
    "negative_binomial": "Poisson",  # until its shape is estimated
    "gamma": "Gamma",
    "inverse_gaussian": "InverseGaussian",
}


@dataclass(frozen=True)
class Outcome:
    name: str
    y: Floats
    #: The prior weights
    weight: Floats | None = None
    offset: Floats | None = None
    #: A statsmodels family; none for a linear model
    family: Any = None
    #: The residual variance, where the model fixes it
    dispersion: float | None = None
    #: Under frequency weights, the rows that each row stands for
    copies: Floats | None = None

    def subset(self, rows: Ints | None) -> Outcome:
        per_row = ("y", "weight", "offset", "copies")
        return replace(self, **{n: take(getattr(self, n), rows) for n in per_row})

    @property
    def link(self) -> str | None:
        """
        The name of the scale that the model is linear on, if not the response's.
        """
        if self.family is None:
            return None
        stock = (c for c in type(self.family.link).__mro__ if is_stock(c))
        name = next(stock).__name__.lower().replace("inversepower", "inverse")
        return None if name == "identity" else name

    @property
    def ratio(self) -> str | None:
        """
        What the exponential of a difference on the link scale is called.
        """
        if self.link == "logit":
            return "Odds ratio"
        if self.link != "log":
            return None
        if self.is_binomial or self.is_count:
            return "Risk ratio" if self.is_binomial else "Rate ratio"
        return "Ratio of {}"

    def working(self, predictor: Floats) -> tuple[Floats, Floats, Floats]:
        """
        The means, working residuals and IRLS weights at a linear predictor.
        """
        mean = self.family.fitted(predictor)
        slope = self.family.link.deriv(mean)
        weight = 1 / (slope * slope * self.family.variance(mean))
        return mean, (self.y - mean) * slope, weighted(weight, self.weight)

    def allows(self, mean: Floats) -> bool:
        """
        Whether the family can have these means.
        """
        low, high = mean.min(), mean.max()
        if not np.isfinite(low + high) or is_family(self.family, "Gaussian"):
            return bool(np.isfinite(low + high))
        return bool(low >= 0 and high <= 1 if self.is_binomial else low > 0)

    @property
    def is_binomial(self) -> bool:
        return is_family(self.family, "Binomial")

    @property
    def is_count(self) -> bool:
        return is_family(self.family, "Poisson", "NegativeBinomial")

    def check_support(self) -> None:
        y = self.y
        if self.family is None or is_family(self.family, "Gaussian"):
            return
        if self.is_binomial:
            outside, allowed = (y < 0) | (y > 1), "between 0 and 1"
        elif is_family(self.family, "Gamma", "InverseGaussian"):
            outside, allowed = y <= 0, "positive"
        else:
            outside, allowed = y < 0, "zero or more"
        if outside.any():
            raise PlotnineError(
                f"The {type(self.family).__name__} family needs `{self.name}` to be "
                f"{allowed}, but it holds {y[outside][0]:g}. Recode it, or choose "
                "another family."
            )


def is_stock(cls: type) -> bool:
    return cls.__module__.startswith("statsmodels.")


def is_family(family: Any, *names: str) -> bool:
    if family is None:
        return False
    from statsmodels.genmod import families

    return isinstance(family, tuple(getattr(families, name) for name in names))


def family_name(family: Any) -> str | None:
    return (
        re.sub(r"[ .-]", "_", family.lower()).replace("quasi_", "quasi")
        if isinstance(family, str)
        else None
    )


def resolve_family(family: Any) -> tuple[Any, float | None]:
    """
    What `family=` names, and the dispersion if that fixes it.
    """
    if family is None:
        return None, None
    from statsmodels.genmod import families

    if (name := family_name(family)) is not None:
        check_choice("family", name, _FAMILIES)
        family = getattr(families, _FAMILIES[name])
    if isinstance(family, type) and issubclass(family, families.Family):
        family = family()
    if not isinstance(family, families.Family):
        raise PlotnineError(
            f"family={family!r} is not understood. Use a name such as "
            "'binomial', or a family from statsmodels.api.families."
        )
    is_fixed = not (name or "").startswith("quasi") and is_family(
        family, "Binomial", "Poisson", "NegativeBinomial"
    )
    return for_proportions(family), 1.0 if is_fixed else None


def for_proportions(family: Any) -> Any:
    """
    A binomial family keeps the trials of the last model that used it.
    """
    if is_family(family, "Binomial"):
        family = copy(family)
        family.n = 1
    return family
