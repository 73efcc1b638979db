"""Which estimator a layer's parameters ask for."""

from __future__ import annotations

from collections.abc import Callable

from plotnine.exceptions import PlotnineError

from ...data.arrays import Ints
from ...data.expressions import Expression
from ...data.formula import Formula, Product
from ...data.table import Table
from ..fit import Fit, Problem
from ..outcome import family_name
from ..spec import ModelSpec
from .cross_fitted import CrossFitting
from .glm import fit_glm
from .instrumental import fit_instrumental
from .linear import fit_linear
from .negative_binomial import fit_negative_binomial

Estimator = Callable[[Problem], Fit]


def chosen_estimator(
    spec: ModelSpec,
    formula: Formula,
    table: Table,
    clusters: list[Ints],
    read_codes: Callable[[Product], Ints],
) -> Estimator:
    if formula.instruments:
        spec.refuse(("family", "learner"), "instruments, which need a linear model")
        return fit_instrumental
    if spec.learner is not None:
        return _cross_fitting(spec, formula, table, clusters, read_codes)
    if spec.family is None:
        return fit_linear
    is_free = family_name(spec.family) == "negative_binomial"
    return fit_negative_binomial if is_free else fit_glm


def _cross_fitting(
    spec: ModelSpec,
    formula: Formula,
    table: Table,
    clusters: list[Ints],
    read_codes: Callable[[Product], Ints],
) -> Estimator:
    x = formula.x
    if x is None or (x,) not in formula.terms or len(formula.terms) < 2:
        raise PlotnineError(
            "learner= predicts x and y from the controls. Map x to one of the model's "
            "terms, and name at least one control."
        )
    if len(formula.terms_made_from(x, table)) > 1:
        raise PlotnineError(
            f"A control is made from `{x.text}`, so the learner would be shown what "
            "it is to predict. Remove that control."
        )
    folds = 5 if spec.folds is None else spec.folds
    if isinstance(folds, str):
        folds = read_codes((Expression.of(folds, table, "folds"),))
    elif len(clusters) > 1:
        raise PlotnineError(
            "No folds keep two sets of clusters whole. Give folds= a column, or "
            "cluster by one."
        )
    whole = clusters[0] if clusters else None
    return CrossFitting(spec.learners, folds, whole, x.text, spec.predictions)
