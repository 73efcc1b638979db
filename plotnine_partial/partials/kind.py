"""What every kind of plot must say."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import pandas as pd

from ..data.names import Naming
from ..data.parameters import Parameters
from ..data.variables import Variables
from ..models.fit import Fit
from ..models.model import Model
from .lookup import variable_named
from .partial import Partial
from .response import ResponseScale
from .slices import Slices


@dataclass(frozen=True)
class Focus:
    """
    What a panel puts on its x axis, settled on the whole sample.
    """

    term: str
    slices: Slices | None = None
    #: In each of the data's rows, where x is no variable of the model
    outside: pd.Series | None = None
    #: The position along x that heights are measured from
    reference: float | None = None
    scale: ResponseScale | None = None


@dataclass(frozen=True, eq=False)
class PlotKind(Parameters, ABC):
    """
    Its fields are parameters of the layer.
    """

    add_means: bool = False
    collapse: str | None = None

    NAME: ClassVar[str]
    #: Whether its summary is about the term, and not only the sample
    SHOWS_TERM: ClassVar[bool] = True
    #: The titles for panels whose strips name their term or response
    ANY_TITLE: ClassVar[dict[str, str]] = {}

    @property
    def fixed_term(self) -> str | None:
        """What x is called, if it is the same whatever is mapped."""
        return None

    def as_raw(self) -> Self:
        """The kind for a panel that controls for nothing."""
        return replace(self, add_means=True)

    def terms(self, variables: Variables, names: Sequence[str] | None) -> list[str]:
        """The terms that these names pick, or else all."""
        if names is None:
            return variables.names
        return [variable_named(variables, name) for name in names]

    def foci(self, model: Model, terms: Sequence[str]) -> list[Focus]:
        return [Focus(term) for term in terms]

    def outside(
        self, variables: Variables, x: str, read: Callable[[], pd.Series]
    ) -> Focus | None:
        """The focus for an x that the model leaves out, if the kind can show one."""
        return None

    @abstractmethod
    def partial(self, fit: Fit, focus: Focus) -> Partial: ...

    def x_title(self, partial: Partial, name: Naming, others: str | None) -> str:
        """`others` stands for the controls, where panels differ in them."""
        return name(partial.term)

    @abstractmethod
    def y_title(self, partial: Partial, name: Naming, others: str | None) -> str: ...

    def y_title_of_fit(self, partial: Partial, name: Naming, others: str | None) -> str:
        """Where no residuals are drawn."""
        return self.y_title(partial, name, others)


def of_response(title: str, response: str) -> str:
    """
    >>> of_response("Residual", "mpg"), of_response("Residual", "Mass (g)")
    ('Residual (mpg)', 'Residual, Mass (g)')
    """
    return f"{title}, {response}" if " (" in response else f"{title} ({response})"


def response_name(fit: Fit, name: Naming) -> str:
    response, link = name(fit.outcome.name), fit.outcome.link
    return f"{link}({response})" if link else response
