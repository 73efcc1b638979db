from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any
from warnings import warn

import pandas as pd
from plotnine.exceptions import PlotnineWarning

from ..docstrings import documented
from ..pipeline.bases import LAYER_PARAMS, Columns
from .curves import draw_estimates
from .texts import TEXT_AES, records, text_geom

if TYPE_CHECKING:
    from ..pipeline.layer_rows import LayerRows
    from ..pipeline.panels import Panel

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
        A condition such as ``"abs(y) > 3"``. It and ``by`` see the computed
        columns, and then the data's.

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
    BUILD_ORDER = 0

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        from ..pipeline.label_choice import choose_rows

        views, ranks = [], []
        for panel, together in groupby(rows.views, lambda view: view.panel):
            for view, rank in choose_rows(
                rows,
                list(together),
                **{k: self.params[k] for k in ("n", "by", "where")},
            ):
                views.append(view)
                ranks.append(rank)
                rows.context.labelled.setdefault(panel, []).append(view.row)
        # An inherited size or opacity is meant for the points.
        names = self.DEFAULT_AES.keys() - ({"size", "alpha"} - self.mapping.keys())
        frame = rows.points(views, names=names)
        texts = (
            frame["label"]
            if "label" in frame
            else rows.table.index[rows.table_rows(views)]
        )
        return frame.assign(
            label=pd.Series([_as_text(text) for text in texts], dtype=object),
            rank=[rank for part in ranks for rank in part],
            needs_dot=not rows.context.draws_points
            or sum(map(len, rows.scene.views)) > _FAINT_POINTS,
        )

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        from ..drawing.annotations import Annotations

        if data["needs_dot"][0]:
            draw_estimates(data, data["color"], "o", 2.2, panel)
        annotations = Annotations.of(panel.ax)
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
