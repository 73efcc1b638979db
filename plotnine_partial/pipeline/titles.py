"""Axis titles that say what is plotted."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .scene import Scene

#: The characters that fit along the y axis of a single-column figure
LONGEST_TITLE = 32


class DefaultTitle(str):
    """
    A title that we set, so one that labs() has not.
    """

    __slots__ = ()


def literal(text: object) -> str:
    r"""
    Text that matplotlib shows as typed, and never as mathtext.

    >>> print(literal("$5 to $9"))
    \$5 to \$9
    """
    return str(text).replace("$", r"\$")


def x_title(scene: Scene, name: str, term: str) -> str:
    """
    The title of an axis that shows `term`, which is to be called `name`.
    """
    if scene.spec.against == "fitted":
        return f"Fitted {_response(scene)}"
    return _net_of(scene, name, term) if scene.spec.kind == "added_variable" else name


def y_title(scene: Scene) -> str:
    response = _response(scene)
    if scene.spec.kind == "added_variable":
        return _net_of(scene, response, scene.terms[0])
    if scene.spec.kind == "component_residual":
        lead = {
            "linear": "Component",
            "augmented": "Augmented component",
            "ceres": "CERES component",
        }
        return f"{lead[scene.spec.method]} + residual ({response})"
    is_working = scene.views[0].partial.fit.outcome.link
    residual = "Working residual" if is_working else "Residual"
    return f"{residual}{' + mean' if scene.spec.add_means else ''} ({response})"


def _response(scene: Scene) -> str:
    outcome = scene.views[0].partial.fit.outcome
    name = scene.readable(outcome.name)
    return f"{outcome.link}({name})" if outcome.link else name


def _net_of(scene: Scene, name: str, term: str) -> str:
    if len(scene.source.models) > 1:
        return f"{name} | controls"
    fit, design = scene.views[0].partial.fit, scene.source.design
    column = design.names.index(term)
    others = [t for t in design.terms if t.columns != (column,)]
    labels = [t.label for t in others]
    labels += fit.solution.effects.names if fit.solution.effects else []
    if not labels:
        is_shifted = scene.spec.add_means or scene.source.raw_panels
        return f"{name} (centred)" if design.intercept and not is_shifted else name
    controls = " + ".join(map(scene.readable, labels))
    shares_term = any(column in t.columns for t in others)
    longest = max(len(scene.readable(term)), len(_response(scene))) + 3 + len(controls)
    if longest > LONGEST_TITLE or shares_term or len(scene.terms) > 1:
        return f"{name} | others"
    return f"{name} | {controls}"
