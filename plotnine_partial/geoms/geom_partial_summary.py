from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from ..docstrings import documented
from ..pipeline.bases import LAYER_PARAMS, Columns
from .texts import TEXT_AES, records, text_geom

if TYPE_CHECKING:
    from ..pipeline.layer_rows import LayerRows
    from ..pipeline.panels import Panel


@documented
class geom_partial_summary(text_geom):
    """
    The panel's row of the regression table, in its emptiest corner.

    For a term of several columns it gives the joint test. If no corner is free, the
    vertical axis grows to make room, unless it has limits.

    Parameters
    ----------
    {layer}
    format : str, optional
        The text, with fields in braces, as in ``"b = {estimate} {interval}"``.
        The fields are ``term``, ``estimate``, ``std_error``, ``conf_low``,
        ``conf_high``, ``interval``, ``statistic``, ``df``, ``test``, ``p_value``,
        ``p``, ``partial_r2`` and ``n``. ``{p}`` reads ``p = 0.031`` or
        ``p < 0.001``, and ``{test}`` reads ``F(2, 93) = 5.87``. A field can have
        a format of its own, as in ``{estimate:.3f}``.
    level : float, optional
        The interval's confidence level. The default is that of the plot's band.
    corner : {"top right", "top left", "bottom right", "bottom left"}, optional
        Where to put the text, if not in the emptiest corner.

    Notes
    -----
    The default size follows the theme's tick labels.

    {aesthetics}
    """

    DEFAULT_AES = TEXT_AES
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "format": None,
        "level": None,
        "corner": None,
    }

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        from ..drawing.corners import CORNERS
        from ..pipeline.pieces import Pieces
        from ..regression.errors import check_choice
        from ..regression.naming import readable
        from ..regression.summary_text import summary_text

        if self.params["corner"] is not None:
            check_choice("corner", self.params["corner"], CORNERS)
        parts, groups = [], list(rows.scene.cells.groups)
        pieces = Pieces(rows, ["color"], by_slice=False)
        for piece in pieces:
            view = piece.view
            text = summary_text(
                view.partial,
                self.params["format"],
                self.level(rows.context),
                shows_term=rows.scene.spec.kind != "model_residual",
                is_brief=bool(groups),
                is_pooled=view.index is not None and len(rows.scene.views) > 1,
            )
            if groups:
                names = (
                    f"{readable(name, rows.table)} = {view.keys[name]}"
                    for name in groups
                )
                text = f"{', '.join(names)}: {text}"
            parts.append((piece, {"label": [text]}))
        return pieces.frame(parts)

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        from ..drawing.annotations import Annotations

        blocks = [(row["label"], self.text_style(row, panel)) for row in records(data)]
        Annotations.of(panel.ax).add_summary(blocks, self.params["corner"])
