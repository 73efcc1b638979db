"""What a layer keeps of a scan's rows: few enough to draw, with the same picture."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...data.arrays import Ints, extremes
from ...data.scanning.keys import Groups
from ...data.scanning.scan import Scan, Summaries, merged
from ...data.table import Table
from ..aesthetics import grouping_columns
from ..layer_rows import LayerRows
from ..portion import Portion
from .locator import Locator, on_table


class Digest(ABC):
    def __init__(self, rows: LayerRows) -> None:
        #: On the pilot
        self.rows = rows

    @abstractmethod
    def of(self, batch: LayerRows) -> Summaries: ...

    def merged(self, parts: list[Any], locate: Locator) -> Any:
        return merged(None, parts)

    @abstractmethod
    def drawn(self, summaries: Summaries, digested: Digested) -> LayerRows: ...


def looks_of(rows: LayerRows, aesthetics: Collection[str]) -> list[str]:
    """
    Those of these that the layer maps to levels in the data.
    """
    columns = {ae: c for ae, c in rows.columns.items() if ae in aesthetics}
    return [ae for ae, column in columns.items() if grouping_columns({ae: column})]


def kinds_of(
    rows: LayerRows, portion: Portion, looks: Iterable[str], *others: Any
) -> Groups:
    """
    Rows of one kind share their looks and their slice.
    """
    columns = [portion.from_data(rows.columns[ae], ae) for ae in looks]
    more = (pd.Series(c) for c in (portion.slice_codes, *others) if c is not None)
    return Groups([*columns, *more], len(portion))


def segments_of(portion: Portion) -> Ints | None:
    edges = portion.partial.edges
    return np.searchsorted(edges, portion.x) if len(edges) else None


def levels_of(portion: Portion) -> Ints | None:
    return portion.x.astype(int) if portion.is_on_factor else None


class Kept(Digest):
    """
    Some of the rows themselves.
    """

    @abstractmethod
    def choose(self, rows: LayerRows) -> Iterable[Ints]:
        """Positions in the table. Choosing again among the chosen loses none."""

    def of(self, batch: LayerRows) -> Summaries:
        chosen = np.unique(np.concatenate([np.empty(0, int), *self.choose(batch)]))
        return {"rows": batch.table.data.iloc[chosen]} if len(chosen) else {}

    def merged(self, parts: list[Any], locate: Locator) -> Any:
        table = Table(pd.concat(parts, ignore_index=True))
        return self.of(on_table(self.rows, table, locate(table)))["rows"]

    def after_pilot(self, summaries: Summaries) -> Table:
        frames = [self.rows.table.data, *summaries.values()]
        return Table(pd.concat(frames, ignore_index=True))


class Ends(Kept):
    def choose(self, rows: LayerRows) -> Iterable[Ints]:
        looks = looks_of(rows, rows.columns)
        for portion in rows.portions:
            kinds = kinds_of(
                rows, portion, looks, segments_of(portion), levels_of(portion)
            )
            for tied in extremes(portion.x, kinds.codes if len(kinds) > 1 else None):
                firsts = np.unique(kinds.codes[tied], return_index=True)[1]
                yield portion.row[tied[firsts]]

    def drawn(self, summaries: Summaries, digested: Digested) -> LayerRows:
        table = self.after_pilot(summaries)
        return on_table(self.rows, table, digested.locate(table))


class _Digests(NamedTuple):
    each: list[Digest]
    locate: Locator

    def of(self, table: Table) -> Summaries:
        portions = self.locate(table)
        return {
            (number, key): summary
            for number, digest in enumerate(self.each)
            for key, summary in digest.of(
                on_table(digest.rows, table, portions)
            ).items()
        }

    def merged(self, key: Any, parts: list[Any]) -> Any:
        return self.each[key[0]].merged(parts, self.locate)


class Digested:
    """
    One pass serves all the layers.
    """

    def __init__(
        self,
        scan: Scan,
        locate: Locator,
        layers: Mapping[Any, LayerRows],
        digests: Mapping[Any, Digest],
    ) -> None:
        self.scan, self.locate, self._layers = scan, locate, layers
        codes = {
            code
            for rows in layers.values()
            for ae, code in rows.starting.items()
            if ae != "label" and ae in looks_of(rows, [ae])
        }
        starting = {f"look {number}": code for number, code in enumerate(codes)}
        ends = Ends(replace(next(iter(layers.values())), starting=starting))
        together = _Digests([ends, *digests.values()], locate)
        summaries: list[Summaries] = [{} for _ in together.each]
        for (number, key), each in scan.fold(together.of, together.merged).items():
            summaries[number][key] = each
        #: The pilot, and for every kind of point the rows at both ends of its x
        self._outline = ends.drawn(summaries[0], self)
        self._digests = dict(
            zip(digests, zip(digests.values(), summaries[1:], strict=True), strict=True)
        )

    def outline(self, rows: LayerRows) -> LayerRows:
        return on_table(rows, self._outline.table, self._outline.portions)

    def rows(self, layer: Any) -> LayerRows:
        if layer not in self._digests:
            return self.outline(self._layers[layer])
        digest, summaries = self._digests[layer]
        return digest.drawn(summaries, self)
