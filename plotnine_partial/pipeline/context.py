"""What the layers of one build share."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.colors import to_rgba

from ..regression.arrays import Ints
from .axis import Axis
from .scene import Scene
from .view import View


class Context:
    def __init__(
        self, scene: Scene, axis: Axis, theme: Any, lead_geom: Any, level: float
    ) -> None:
        self.scene, self.axis, self.level = scene, axis, level
        self.draws_points = (
            type(lead_geom).__name__ != "geom_blank"
            and lead_geom.params.get("points") is not False
        )
        ticks = theme.getp(("axis_text_x", "size"), 8.8)
        #: A little smaller than the tick labels, but not below what journals print
        self.text_size = max(0.8 * ticks, min(ticks, 6))
        background = theme.getp(("panel_background", "facecolor")) or "none"
        *shade, opacity = to_rgba(background)
        self.is_dark = bool(opacity > 0.5 and np.mean(shade) < 0.55)
        #: By panel, the rows that have a label
        self.labelled: dict[int, list[Ints]] = {}

    def thinned(self, views: list[View], size: int | None) -> list[View]:
        """
        A seeded sample of each panel's rows, with those that have a label.
        """
        if size is None:
            return views
        totals = np.bincount([v.panel for v in views], [len(v) for v in views])
        generator, thinned = np.random.default_rng(0), []
        for view in views:
            share = min(round(size * len(view) / totals[view.panel]), len(view))
            chosen = generator.choice(len(view), share, replace=False)
            if labelled := self.labelled.get(view.panel):
                chosen = np.append(
                    chosen, np.flatnonzero(np.isin(view.row, np.concatenate(labelled)))
                )
            thinned.append(view.subset(np.unique(chosen)))
        return thinned
