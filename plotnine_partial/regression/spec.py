"""The model parameters of a partial layer, checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np
from plotnine.exceptions import PlotnineError

from .covariance import KINDS
from .errors import MAX_CURVES, check_choice, check_count


@dataclass(frozen=True)
class Spec:
    #: "added_variable", "component_residual" or "model_residual"
    kind: str
    controls: Any = None
    absorb: Any = None
    model: Any = None
    family: Any = None
    offset: Any = None
    vcov: str = "iid"
    cluster: Any = None
    fit_by: str = "panel"
    add_means: bool = False
    center: bool = False
    method: str = "linear"
    slices: Any = None
    against: str = "x"

    @classmethod
    def from_params(cls, kind: str, params: Mapping[str, Any]) -> Spec:
        names = {field.name for field in fields(cls)}
        given = {name: params[name] for name in names & params.keys()}
        # A list that the user goes on to extend must not change this layer.
        given |= {name: tuple(v) for name, v in given.items() if isinstance(v, list)}
        return cls(kind, **given)

    def __deepcopy__(self, memo: dict[int, Any]) -> Spec:
        return self

    def __post_init__(self) -> None:
        if isinstance(self.vcov, Mapping) or self.vcov == "cluster":
            raise PlotnineError("For clustered errors, name the columns in cluster=.")
        check_choice("vcov", self.vcov, KINDS)
        check_choice("fit_by", self.fit_by, ("panel", "plot", "group"))
        check_choice("method", self.method, ("linear", "augmented", "ceres"))
        check_choice("against", self.against, ("x", "fitted"))
        if np.ndim(self.slices) == 0 and self.slices is not None:
            check_count("slices", self.slices, least=2, most=MAX_CURVES)
        elif self.slices is not None and not (
            len(self.slices) and all(isinstance(value, Real) for value in self.slices)
        ):
            raise PlotnineError("slices= takes a count, or a list of numbers.")
        if self.model is not None:
            self._refuse(("controls", "absorb"), "model=, which names all the terms")
        if self.is_fitted:
            reason = "a fitted result, which is drawn as it was fitted"
            self._refuse(("family", "offset", "cluster"), reason)
            if self.vcov != "iid":
                self._refuse(("vcov",), reason)
        if self.cluster is not None and self.vcov not in ("iid", "HC1"):
            self._refuse(("vcov",), "cluster=, which sets the errors itself")

    @property
    def is_fitted(self) -> bool:
        return self.model is not None and not isinstance(self.model, str)

    def _refuse(self, names: tuple[str, ...], beside: str) -> None:
        for name in names:
            if getattr(self, name) is not None:
                raise PlotnineError(f"{name}= cannot be used with {beside}. Remove it.")

    def differences(self, other: Spec) -> list[str]:
        def same(a: Any, b: Any) -> bool:
            if np.ndim(a) or np.ndim(b):
                return bool(np.array_equal(a, b))
            return a is b or a == b

        names = (field.name for field in fields(self))
        return [n for n in names if not same(getattr(self, n), getattr(other, n))]
