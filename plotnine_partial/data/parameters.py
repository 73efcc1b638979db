"""A layer's parameters, whose defaults are those of a dataclass."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from plotnine.exceptions import PlotnineError

from .refusals import check_switch


@dataclass(frozen=True, eq=False)
class Parameters:
    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {field.name: field.default for field in fields(cls)}

    @classmethod
    def of(cls, params: Mapping[str, Any]) -> Self:
        return cls(**{name: _kept(params[name]) for name in cls.defaults()})

    def __post_init__(self) -> None:
        for name, default in self.defaults().items():
            if isinstance(default, bool):
                check_switch(name, getattr(self, name))
        self.check()

    def check(self) -> None:
        """Refuse what is wrong whatever the data."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def refuse(self, names: Iterable[str], beside: str) -> None:
        for name in names:
            if getattr(self, name) is not self.defaults()[name]:
                raise PlotnineError(f"{name}= cannot be used with {beside}. Remove it.")

    def differences(self, other: Parameters) -> list[str]:
        if type(self) is not type(other):
            return ["kind"]
        names = self.defaults()
        return [n for n in names if not _same(getattr(self, n), getattr(other, n))]


def _kept(value: Any) -> Any:
    """
    A list that the user goes on to extend must not change the layer.
    """
    if isinstance(value, dict):
        return {key: _kept(each) for key, each in value.items()}
    return tuple(value) if isinstance(value, list) else value


def _same(a: Any, b: Any) -> bool:
    if a is b or isinstance(a, Mapping | tuple) or hasattr(a, "get_params"):
        return a is b or repr(a) == repr(b)
    return bool(np.array_equal(a, b) if np.ndim(a) or np.ndim(b) else a == b)
