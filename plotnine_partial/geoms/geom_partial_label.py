from __future__ import annotations

from itertools import groupby
from numbers import Real
from typing import Any
from warnings import warn

import numpy as np
import pandas as pd
from plotnine.exceptions import PlotnineError, PlotnineWarning

from .. import drawing
from ..data.refusals import check_count
from ..docstrings import documented
from ..figure.label_choice import as_text, check_names, choose_rows, names_in
from ..figure.layer_rows import Claims, LayerRows
from ..figure.scanning.digest import Digest
from ..figure.scanning.labelled import Labelled
from ..hooks.bases import LAYER_PARAMS
from ..hooks.panels import Panel
from ..hooks.roles import ROW_NUMBER, Columns, Marks
from .texts import TEXT_AES, records, text_geom

#: Among this many, a point is too faint to show which one a label names
_FAINT_POINTS = 3_000


@documented
class geom_partial_label(text_geom):
    """
    Name the rows that matter most, with labels that keep clear of each other.

    Labels are placed at the figure's final size, the same way in every format. They
    stay inside the panel, and keep off points, lines and rugs where there is room.
    One gets a leader if it had to move, or if another point is as near as its own.
    Text that fits inside its marker goes there, and with ``points=False`` a short
    code takes its point's place. If they cannot all fit, the least important are
    dropped with a warning.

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
    where : str or list, optional
        A list of the labels to show, or a condition such as ``"abs(y) > 3"``. In
        a condition and in ``by``, ``x`` and ``y`` are the plotted ones, and any
        other name is the data's column before it is a computed one.
        ``after_stat()`` picks the computed one.
    max_distance : float, default 40
        How far a label may be from its point, in points (1/72 inch).

    Notes
    -----
    The text is the ``label`` aesthetic, or else the row's index. The default size
    follows the theme's tick labels, and shrinks toward 6 points before any label
    is dropped.

    {aesthetics}
    """

    DEFAULT_AES = {**TEXT_AES, "label": None}
    REQUIRED_AES = {"x", "y"}
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "n": None,
        "by": None,
        "where": None,
        "max_distance": 40,
    }
    CENSORED = True

    def check(self) -> None:
        if self.params["n"] is not None:
            check_count("n", self.params["n"], least=0)
        distance = self.params["max_distance"]
        is_number = isinstance(distance, Real) and not isinstance(distance, bool)
        if not (is_number and distance > 0):
            raise PlotnineError(
                f"max_distance={distance!r} is not understood. Use a positive "
                "number of points, such as 40."
            )

    @property
    def _choice(self) -> dict[str, Any]:
        return {name: self.params[name] for name in ("n", "by", "where")}

    def digest(self, rows: LayerRows) -> Digest:
        return Labelled(rows, self._choice)

    def claim(self, rows: LayerRows) -> Marks:
        choice = self._choice
        if (wanted := names_in(choice["where"])) is not None:
            check_names(rows, wanted)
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
            label=pd.Series([as_text(text) for text in texts], dtype=object),
            rank=ranks,
            has_own_size="size" in frame,
            needs_dot=not rows.draws_points
            or rows.display.is_scanned
            or sum(map(len, rows.portions)) > _FAINT_POINTS,
        )
        frame[ROW_NUMBER] = [row for portion in portions for row in portion.row]
        return Marks(frame, claims=Claims(labelled=labelled))

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        annotations = drawing.annotations.Annotations.of(panel.ax)
        annotations.on_dropped = _warn_of_dropped
        for row, anchor in zip(
            records(data), panel.xy(data["x"], data["y"]), strict=True
        ):
            annotations.add_label(
                row["label"],
                anchor,
                row["rank"],
                self.params["max_distance"],
                row["needs_dot"],
                may_shrink=not ("size" in self.aes_params or row["has_own_size"]),
                **self.text_style(row, panel),
            )


def _warn_of_dropped(dropped: int, total: int) -> None:
    warn(
        f"geom_partial_label : Dropped {dropped} of {total} labels, for which the "
        "panel has no room. Use a smaller size or n, or a larger figure or "
        "max_distance.",
        PlotnineWarning,
        stacklevel=2,
    )
