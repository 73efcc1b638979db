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

    For a term of several columns it gives the joint test.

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
    level : float, default 0.95
        The interval's confidence level.

    Notes
    -----
    The default size follows the theme's tick labels.

    {aesthetics}
    """

    DEFAULT_AES = TEXT_AES
    DEFAULT_PARAMS: dict[str, Any] = {**LAYER_PARAMS, "format": None, "level": 0.95}

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        from ..pipeline.pieces import Pieces
        from ..regression.errors import check_fraction
        from ..regression.naming import readable
        from ..regression.summary_text import summary_text

        check_fraction("level", self.params["level"])
        parts, groups = [], list(rows.scene.cells.groups)
        pieces = Pieces(rows, ["color"], by_slice=False)
        for piece in pieces:
            view = piece.view
            text = summary_text(
                view.partial,
                self.params["format"],
                self.params["level"],
                shows_term=rows.scene.spec.kind != "model_residual",
                is_brief=bool(groups),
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
        Annotations.of(panel.ax).add_summary(blocks)
