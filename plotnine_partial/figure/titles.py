"""Names and titles, as the reader sees them."""

from __future__ import annotations

from ..data.names import Naming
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
    return Naming(plan.table, plan.request.dictionary)


def slice_keys(plan: Plan) -> dict[str, str]:
    """
    What scales see of each slice: its value alone, if one variable makes them all.
    """
    name, every = naming(plan), plan.interactions
    is_one = (
        len({tuple(m.name for m in s.shown) for s in every}) == 1 == len(every[0].shown)
    )
    return {
        label: literal(key)
        for slices in every
        for label, key in zip(
            slices.labels(),
            slices.keys(slices.shown, name) if is_one else slices.labels(name),
            strict=True,
        )
    }


def axis_title(
    plan: Plan, portion: Portion, axis: str, name: Naming, has_rows: bool
) -> str:
    kind, others = plan.subjects[portion.subject].kind, plan.faceting.subjects.others
    if plan.has_mixed_x and len(plan.subjects) > 1:
        others = "others"
    y_title = kind.y_title if has_rows else kind.y_title_of_fit
    return (kind.x_title if axis == "x" else y_title)(portion.partial, name, others)
