"""A layer that follows into partial coordinates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from plotnine import stat_identity

from ..regression.table import Table
from .bases import partial_stat
from .context import Context
from .following import layer_name
from .layer_rows import LayerRows


@dataclass
class Follower:
    layer: Any
    table: Table
    mapping: dict[str, Any]
    #: For each position aesthetic that follows, its axis
    axes: dict[str, str]

    @property
    def passes_rows(self) -> bool:
        """
        Whether its stat leaves the rows as they are, so that after_stat() is ours.
        """
        return isinstance(self.layer.stat, stat_identity | partial_stat)

    def rows(self, context: Context) -> LayerRows:
        name = layer_name(self.layer)
        return LayerRows(
            context, self.table, self.mapping, self.axes, name, self.passes_rows
        )
