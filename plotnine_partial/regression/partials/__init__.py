"""Each kind of plot, as a function of a fit."""

from .added_variable import added_variable
from .component_residual import component_residual
from .model_residual import model_residual
from .partial import Partial

__all__ = ["Partial", "added_variable", "component_residual", "model_residual"]
