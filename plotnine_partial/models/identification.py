"""Refuse what a solution cannot tell, and say why."""

from __future__ import annotations

import numpy as np

from ..data.arrays import weighted_mean
from ..data.design import Design
from ..data.refusals import Unfittable, listing
from .covariances.vcov import Covariance
from .inference import quadratic_form
from .least_squares import RANK_TOLERANCE
from .solution import Solution


def check_rows(solution: Solution) -> None:
    most = solution.n_slopes + (sum(solution.effects.sizes) if solution.effects else 1)
    # The exact rank of the effects is costly, and seldom needed for this.
    if solution.n <= most and solution.n <= solution.rank:
        needed = max(solution.rank, len(solution.coef) + solution.intercept)
        raise Unfittable(
            f"There are too few rows for the model: {solution.n} complete rows "
            f"for {needed} parameters. Use fewer controls or more rows."
        )


def check(
    design: Design, solution: Solution, name: str, columns: list[int], as_sum: bool
) -> None:
    """
    Columns that are shown as a sum may be redundant among themselves, if the sum
    is the same whichever of them is dropped.
    """
    varying = [column for column in columns if solution.spread[column]]
    if not varying:
        raise constant(name)
    if not solution.is_entangled(varying):
        return
    if as_sum:
        null = solution.null_space[varying] / solution.spread[varying, None]
        shifts = design.matrix(varying) @ null
        shifts -= weighted_mean(shifts, solution.weight)
        squares = weighted_mean(shifts**2, solution.weight) * solution.total_weight
        if (squares <= 1e-10).all():
            return
    involved = solution.null_space != 0
    linked = involved[:, involved[varying].any(axis=0)].any(axis=1)
    linked[varying] = False
    causes = [term.label for term in design.terms if linked[list(term.columns)].any()]
    if solution.effects and not causes:
        raise Unfittable(
            f"`{name}` is absorbed by the fixed effects "
            f"{listing(solution.effects.names)}, so it has no coefficient. "
            "Absorb fewer factors, or choose another x."
        )
    causes += solution.effects.names if solution.effects else []
    raise Unfittable(
        f"`{name}` is determined by {listing(causes) or 'the intercept'} (they are "
        "collinear), so it has no coefficient of its own. Drop one of them, or "
        "choose another x."
    )


def check_errors(design: Design, covariance: Covariance, columns: list[int]) -> None:
    for column in columns:
        if np.isnan(covariance.matrix[column, column]):
            raise Unfittable(
                f"The standard error of `{design.names[column]}` is undefined. "
                "Under HC2 and HC3 this happens when it rests on a row of "
                "leverage 1: use vcov='HC1', or merge rare levels."
            )


def check_left_to_explain(
    response: str, solution: Solution, name: str, columns: list[int]
) -> None:
    """
    Rounding error would otherwise be drawn as a perfect line.
    """
    floor = (RANK_TOLERANCE * solution.response_spread) ** 2
    if solution.residual_squares > floor:
        return
    block = solution.bread[np.ix_(columns, columns)]
    if not (columns and quadratic_form(solution.coef[columns], block) > floor):
        raise Unfittable(
            f"`{response}` is determined by the controls or effects, so nothing is "
            f"left for `{name}` to explain. Drop those that `{response}` is "
            "computed from or constant within."
        )


def constant(name: str) -> Unfittable:
    return Unfittable(
        f"`{name}` is constant in these rows, so it has no coefficient. "
        "Choose another x, or other rows."
    )
