from __future__ import annotations

from itertools import groupby
from typing import Any
from warnings import warn

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineWarning

from .. import drawing
from ..data.refusals import check_count
from ..docstrings import documented
from ..figure.label_choice import choose_rows
from ..figure.layer_rows import Claims, LayerRows
from ..hooks.bases import LAYER_PARAMS
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks
from .texts import TEXT_AES, records, text_geom

#: Among this many, a point is too faint to show which one a label names
_FAINT_POINTS = 3_000


@documented
class geom_partial_label(text_geom):
    """
    Name the rows that matter most, with labels that keep clear of each other.

    Labels are placed at the figure's final size, the same way on every run. They
    stay inside the panel, and keep off points, lines and rugs where there is room.
    One that had to move gets a leader. If they cannot all fit, the least important
    are dropped with a warning.

    Parameters
    ----------
    {layer}
    n : int, optional
        How many rows to label in each panel. The default is 4, or with ``where``
        every row that meets it.
    by : str, optional
        What makes a row important: a computed column such as ``"cooks_d"`` or
        ``"student"``, ranked by magnitude, or any expression, largest first. The
        default is ``"dfbetas"``, or ``"cooks_d"`` where the panel has no single
        coefficient.
    where : str, optional
        A condition such as ``"abs(y) > 3"``. In it and in ``by``, ``x`` and ``y``
        are the plotted ones, and any other name is the data's column before it
        is a computed one. ``after_stat()`` picks the computed one.

    Notes
    -----
    The text is the ``label`` aesthetic, or else the row's index. The default size
    follows the theme's tick labels.

    {aesthetics}
    """

    DEFAULT_AES = {**TEXT_AES, "label": None}
    REQUIRED_AES = {"x", "y"}
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "n": None,
        "by": None,
        "where": None,
    }
    CENSORED = True

    def check(self) -> None:
        if self.params["n"] is not None:
            check_count("n", self.params["n"], least=0)

    def claim(self, rows: LayerRows) -> Marks:
        choice = {name: self.params[name] for name in ("n", "by", "where")}
        portions, ranks, labelled = [], [], {}
        for panel, together in groupby(rows.portions, lambda portion: portion.panel):
            if chosen := choose_rows(rows, list(together), **choice):
                portions += [portion for portion, _ in chosen]
                ranks += [rank for _, own in chosen for rank in own]
                labelled[panel] = np.concatenate([portion.row for portion, _ in chosen])
        # An inherited size or opacity is meant for the points.
        names = self.DEFAULT_AES.keys() - ({"size", "alpha"} - set(rows.own))
        frame = rows.points(portions, names=names)
        texts = frame.get("label")
        texts = rows.names(portions) if texts is None else texts
        frame = frame.assign(
            label=pd.Series([_as_text(text) for text in texts], dtype=object),
            rank=ranks,
            needs_dot=not rows.draws_points
            or sum(map(len, rows.portions)) > _FAINT_POINTS,
        )
        return Marks(frame, claims=Claims(labelled=labelled))

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        if data["needs_dot"][0]:
            colours = drawing.styles.rgba(data["color"], np.ones(1))
            drawing.marks.draw_estimates(data, colours, "o", 1.25, panel)
        annotations = drawing.annotations.Annotations.of(panel.ax)
        annotations.on_dropped = _warn_of_dropped
        for row, anchor in zip(
            records(data), panel.xy(data["x"], data["y"]), strict=True
        ):
            annotations.add_label(
                row["label"], anchor, row["rank"], **self.text_style(row, panel)
            )


def _as_text(label: Any) -> str:
    if isinstance(label, tuple):
        return ", ".join(map(_as_text, label))
    if isinstance(label, pd.Timestamp) and label == label.normalize():
        return str(label.date())
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def _warn_of_dropped(dropped: int, total: int) -> None:
    warn(
        f"geom_partial_label : Dropped {dropped} of {total} labels, for which the "
        "panel has no room. Use a smaller size or n, or a larger figure.",
        PlotnineWarning,
        stacklevel=2,
    )
