"""Made-up rows, each of which stands for many of a scan's."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any

from ...data.arrays import Floats, Ints, take
from ...data.refusals import Unfittable
from ...models.bin_means import BinMeans
from ...models.covariances.vcov import Vcov
from ..portion import Portion


@dataclass(frozen=True, eq=False, kw_only=True)
class StandIns(Portion):
    #: Any other computed columns, and the bin of each row if it is settled
    columns: dict[str, Any]

    def computed(self, name: str) -> Any:
        if name in self.columns:
            return take(self.columns[name], self.index)
        return super().computed(name)

    def pull(self) -> Any:
        return self.computed("pull")

    @property
    def counts(self) -> Any:
        return self.computed("count")

    @property
    def bins(self) -> Any:
        return take(self.columns.get("bin"), self.index)


def stand_ins(
    portion: Portion,
    rows: Ints,
    slice_codes: Ints | None,
    x: Floats,
    y: Floats,
    weight: Floats,
    copies: Floats,
    vcov: Vcov | None = None,
    bin_means: BinMeans | Unfittable | None = None,
    **columns: Any,
) -> StandIns:
    """
    Each takes its looks from one of `rows` of the table.
    """
    fit = portion.partial.fit.standing_in(rows, weight, copies, vcov, bin_means)  # type: ignore[attr-defined]
    partial = replace(
        portion.partial, fit=fit, x=x, y=y, slice_codes=slice_codes, controls=None
    )
    shared = {each.name: getattr(portion, each.name) for each in fields(Portion)}
    shared |= {"partial": partial, "index": None, "offset": None, "own_rows": rows}
    return StandIns(**shared, columns=columns).jittered()  # type: ignore[return-value]
