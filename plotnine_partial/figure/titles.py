"""Names and titles, as the reader sees them."""

from __future__ import annotations

from collections.abc import Sequence

from ..data.names import readable
from ..partials.kind import Naming
from .plan import Plan
from .portion import Portion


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


def naming(plan: Plan) -> Naming:
    return lambda code: readable(code, plan.table)


def axis_title(plan: Plan, portion: Portion, axis: str, name: Naming) -> str:
    """
    `name` must give text that is fit for matplotlib.
    """
    kind, others = plan.subjects[portion.subject].kind, plan.faceting.subjects.others
    if plan.has_mixed_x and len(plan.subjects) > 1:
        others = "others"
    title = kind.x_title if axis == "x" else kind.y_title
    return title(portion.partial, name, others)


def shared_titles(plan: Plan, portions: Sequence[Portion]) -> dict[str, str]:
    name = naming(plan)
    return {a: literal(axis_title(plan, portions[-1], a, name)) for a in "xy"}
