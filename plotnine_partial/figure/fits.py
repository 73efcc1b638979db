"""Fit each model to each set of rows, and count the rows that are left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..data.arrays import Ints
from ..data.refusals import Unfittable, attempt
from ..models import progress
from ..models.fit import Fit
from ..models.model import Model
from .cells import Cells, Unit
from .subjects import Subject


@dataclass(frozen=True)
class Fits:
    by_model: Mapping[tuple[Model, Unit], Fit | Unfittable]
    removed: Mapping[str, int]


def fit_in_memory(
    subjects: Mapping[str, Subject],
    cells: Cells,
    units: list[Unit],
) -> Fits:
    models = {subject.model: subject for subject in subjects.values()}
    left_out: dict[Model, dict[str, list[Ints]]] = {model: {} for model in models}
    fits: dict[tuple[Model, Unit], Fit | Unfittable] = {}
    for number, unit in enumerate(units):
        if number:
            progress.note(f"{number:,} of {len(units):,} fits done")
        candidates = None if cells.is_whole(unit) else cells.rows_of(unit)
        for model, subject in models.items():
            fits[model, unit] = attempt(_fit, subject, candidates, left_out[model])
    return Fits(fits, _removed(left_out))


def _fit(subject: Subject, candidates: Ints | None, lost: dict[str, list[Ints]]) -> Fit:
    rows = subject.model.sample.among(candidates)
    models, settled = subject.peers or (subject.model,), 0
    while len(rows) and settled < len(models):
        settled = 0
        for model in models:
            if len(rows) and (found := model.uninformative(rows)):
                reason, which = found
                lost.setdefault(reason, []).append(rows[which])
                rows = rows[~which]
            else:
                settled += 1
    return subject.model.fit(rows, candidates)


def _removed(left_out: Mapping[Model, Mapping[str, list[Ints]]]) -> dict[str, int]:
    """
    Where models differ in their rows, the most that any of them loses.
    """
    most: Counter[str] = Counter()
    for model, lost in left_out.items():
        sample = model.sample
        counts = {
            model.INCOMPLETE: int((~sample.complete).sum()),
            model.unusable: int((sample.complete & ~sample.usable).sum()),
        }
        counts |= {why: len(np.unique(np.concatenate(r))) for why, r in lost.items()}
        most |= Counter(counts)
    return most
