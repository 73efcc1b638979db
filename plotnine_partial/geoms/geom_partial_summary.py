from __future__ import annotations

from typing import Any

from plotnine.exceptions import PlotnineError

from .. import drawing
from ..data.refusals import check_choice
from ..docstrings import documented
from ..figure.layer_rows import Claims, LayerRows
from ..figure.pieces import Pieces
from ..figure.summary_text import Summary, shared_errors
from ..hooks.bases import LAYER_PARAMS
from ..hooks.ink import Ink
from ..hooks.panels import Panel
from ..hooks.roles import Columns, Marks
from .texts import TEXT_AES, records, text_geom

_CORNERS = ("top right", "top left", "bottom right", "bottom left")


@documented
class geom_partial_summary(text_geom):
    """
    The panel's row of the regression table, in its emptiest corner.

    An interaction gets each slice's slope, and a spline or factor its joint test.
    All panels use one corner, and the same decimals for the same term and response.
    If no corner is free, the vertical axis grows to make room, unless it has limits.

    Parameters
    ----------
    {layer}
    format : str, optional
        The text, with fields in braces, as in ``"b = {estimate} {interval}"``.
        A field can have a format of its own, as in ``{estimate:.3f}``, and an
        unknown one lists them all. A text with an estimate is repeated for each
        slice of an interaction, or each level of a factor.
    term : str, optional
        Another coefficient or term of the model to report, such as a jump.
    level : float, optional
        The interval's confidence level. The default is that of the plot's band.
    corner : {"top right", "top left", "bottom right", "bottom left"}, optional
        Where to put the text, if not in the emptiest corner.
    parse : bool, default False
        Whether ``format`` is mathtext, as in ``"$b$ = {estimate}"``. Write its own
        braces twice. Symbols such as *b*, *p* and *n* are then italic in the
        default text too, while the data's names and levels stay as they are.

    Notes
    -----
    The default size follows the theme's tick labels.

    {aesthetics}
    """

    DEFAULT_AES = TEXT_AES
    MARKS_POINTS = False
    DEFAULT_PARAMS: dict[str, Any] = {
        **LAYER_PARAMS,
        "format": None,
        "term": None,
        "level": None,
        "corner": None,
        "parse": False,
    }

    def check(self) -> None:
        if self.params["corner"] is not None:
            check_choice("corner", self.params["corner"], _CORNERS)
        if not isinstance(self.params["format"], str | None):
            raise PlotnineError("format= takes a string, such as 'b = {estimate}'.")

    def marks(self, rows: LayerRows, claims: Claims, ink: Ink) -> Marks:
        pieces = Pieces(
            rows,
            {"color", *rows.own} & TEXT_AES.keys(),
            by_slice=False,
            by_segment=False,
        )
        term, level = self.params["term"], self.level(rows)
        summaries = [
            Summary(rows, piece.portion, term, level, self.params["parse"])
            for piece in pieces
        ]
        parts = [
            (piece, {"label": [summary.text(self.params["format"], error)]})
            for piece, summary, error in zip(
                pieces, summaries, shared_errors(summaries), strict=True
            )
        ]
        return Marks(pieces.frame(parts))

    def draw_partial(self, data: Columns, panel: Panel) -> None:
        blocks = [(row["label"], self.text_style(row, panel)) for row in records(data)]
        annotations = drawing.annotations.Annotations.of(panel.ax)
        annotations.add_summary(blocks, self.params["corner"], self.params["parse"])
