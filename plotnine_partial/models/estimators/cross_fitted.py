"""The partially linear model of double machine learning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError

from ...data.arrays import Floats, Ints, renumber, take
from ...data.held_design import HeldDesign
from ...data.refusals import Unfittable
from ...data.table import Table
from .. import progress
from ..covariances.vcov import Covariance
from ..fit import Fit, Problem

_REASON = "a cross-fitted model, whose learner gives the controls no coefficients."


@dataclass(eq=False)
class CrossFit(Fit):
    """
    Its design is the treatment alone, and its solution that of the residuals.
    """

    controls: Sequence[str] = ()

    LACKS = {
        **dict.fromkeys(
            (
                "partial residuals",
                "residuals",
                "refit",
                "influence",
                "shift",
                "other terms",
            ),
            f"{_REASON} Use geom_added_variable() for its one term.",
        )
    }

    @property
    def net_of(self) -> list[str]:
        return list(self.controls)


@dataclass(frozen=True)
class CrossFitting:
    #: For y, and for x
    learners: tuple[Any, Any]
    #: A count, or a code for each of the data's rows
    folds: int | Ints
    #: The codes of what a fold must keep whole, if any
    clusters: Ints | None
    treatment: str
    #: Predictions by what they were made from, kept for as long as the layer
    cache: dict[str, Floats]

    def __call__(self, problem: Problem) -> Fit:
        design, outcome = problem.design, problem.outcome
        problem.check_varies()
        own = next(term for term in design.terms if term.label == self.treatment)
        others = [column for column in design.columns if column not in own.columns]
        system = problem.system(outcome.y)
        if problem.effects:
            system = problem.net(system, outcome.weight).matrix
        controls, folds = (
            np.ascontiguousarray(system[:, others]),
            self._folds(problem.rows),
        )
        residuals = np.asfortranarray(system[:, [*own.columns, -1]])
        names = [*(design.names[column] for column in own.columns), outcome.name]
        for number, (name, target) in enumerate(zip(names, residuals.T, strict=True)):
            learner = self.learners[number < len(own.columns)]
            target -= self._predicted(
                learner, controls, target, folds, outcome.weight, name
            )
        frame = pd.DataFrame(design.matrix(own.columns), columns=names[:-1])
        labels = [term.label for term in design.terms if term is not own]
        labels += problem.effects.names if problem.effects else []
        alone = replace(
            problem, design=HeldDesign(frame, None, Table(frame), {}), effects=None
        )
        solution = alone.solve(residuals, outcome.weight)
        errors = problem.vcov.estimate(solution)
        errors = (
            errors if problem.vcov.n_clusters else Covariance(errors.matrix, np.inf)
        )
        return CrossFit(alone, solution, outcome.y, errors, labels)

    def _folds(self, rows: Ints) -> Ints:
        if isinstance(self.folds, np.ndarray):
            folds = renumber(self.folds[rows])
        else:
            units = (
                np.arange(len(rows))
                if self.clusters is None
                else renumber(self.clusters[rows])
            )
            order = np.random.default_rng(0).permutation(int(units.max()) + 1)
            folds = renumber((order % self.folds)[units])
        if not folds.any():
            raise Unfittable("Cross-fitting needs two folds or more. Check folds=.")
        return folds

    def _predicted(
        self,
        learner: Any,
        controls: Floats,
        target: Floats,
        folds: Ints,
        weight: Floats | None,
        name: str,
    ) -> Floats:
        import joblib
        from sklearn.base import clone, is_classifier
        from sklearn.utils.validation import has_fit_parameter

        learner = clone(learner)
        seeds = (
            n
            for n, v in learner.get_params().items()
            if v is None and n.endswith("random_state")
        )
        learner.set_params(**dict.fromkeys(seeds, 0))
        key = joblib.hash((repr(learner), controls, target, folds, weight))
        if key in self.cache:
            return self.cache[key]
        if is_classifier(learner) and not np.isin(target, (0, 1)).all():
            raise PlotnineError(
                f"learner= gives `{name}` a classifier, but it is not 0 and 1 (net of "
                "any effects). Use a regressor, or a pair: one for y and one for x."
            )
        predicted, count = np.empty(len(target)), int(folds.max()) + 1
        for fold in range(count):
            progress.note(f"learning {name}, fold {fold + 1} of {count}")
            train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            takes_weight = weight is not None and has_fit_parameter(
                learner, "sample_weight"
            )
            extra = {"sample_weight": take(weight, train)} if takes_weight else {}
            try:
                model = clone(learner).fit(controls[train], target[train], **extra)
            except ValueError as error:
                raise Unfittable(
                    f"The learner could not fit `{name}`: {error}"
                ) from error
            if is_classifier(model):
                predicted[test] = model.predict_proba(controls[test]) @ model.classes_
            else:
                predicted[test] = np.ravel(model.predict(controls[test]))
        self.cache[key] = predicted
        return predicted
