"""Fit every model to every panel of a scan, in the same passes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ...data.coding import FormulaDesign
from ...data.refusals import Unfittable, attempt
from ...data.scanning.scan import Scan
from ...models.scanning.batch_model import setting_of
from ...models.scanning.fit import ScanFit, Whole
from ...models.scanning.regression import Regression, add_errors
from ..cells import Cells, Unit
from ..fits import Fits
from ..plan import Faceting
from ..request import Request
from ..subjects import Subject
from .reader import Batch, Key, Reader


class ScanFitter:
    """
    Stands in for fitting in memory. Its fits have the pilot's rows, and the whole
    scan's coefficients and errors.
    """

    reader: Reader

    def __init__(self, scan: Scan, request: Request, faceting: Faceting) -> None:
        self.scan, self.request, self.faceting = scan, request, faceting

    def __call__(
        self,
        subjects: Mapping[str, Subject],
        cells: Cells,
        units: Sequence[Unit],
    ) -> Fits:
        reader = self.reader = Reader(
            self.request, self.faceting, subjects, cells, units
        )
        designs = {
            k: d for k, d in reader.designs.items() if isinstance(d, FormulaDesign)
        }
        self.scan.width += max((len(d.names) for d in designs.values()), default=0)
        summaries = self.scan.fold(reader.summarize)
        settings = [
            setting_of(model, [reader.models[n] for n in peers])
            for model, peers in zip(reader.models, reader.peers, strict=True)
        ]
        solved = {
            key: attempt(Regression, summaries.pop(key), settings[key[0]])
            for key in designs
        }
        regressions = add_errors(self.scan, reader.regression_rows, solved)
        pilot = Batch(reader, self.request.table)
        fits: dict[Any, Any] = {}
        for key, design in reader.designs.items():
            made: Any = regressions.get(key, design)
            if isinstance(made, Regression):
                made = attempt(_fit, pilot, key, made, summaries["totals", key])
            fits[reader.models[key[0]], key[1]] = made
        removed: Counter[str] = Counter()
        for number, model in enumerate(reader.models):
            incomplete, weightless = summaries["lost", number].tolist()
            counts = {model.INCOMPLETE: incomplete, model.unusable: weightless}
            counts[model.SINGLETONS] = sum(
                each.n_singletons
                for (n, unit), each in regressions.items()
                if n == number and len(unit) == 1 and isinstance(each, Regression)
            )
            removed |= Counter(counts)
        return Fits(fits, removed)


def _fit(pilot: Batch, key: Key, regression: Regression, totals: Any) -> ScanFit:
    size, offsets = totals
    mean_offset = offsets / regression.solution.total_weight
    fit = pilot.fit(key, Whole(regression, mean_offset, int(size) - regression.n_rows))
    if fit is None:
        raise Unfittable(
            "Nearly all rows are in singleton groups. Leave those out in the source."
        )
    fit.problem.check_varies()
    return fit
