from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..docstrings import documented
from ..pipeline.bases import LAYER_PARAMS
from . import curves

if TYPE_CHECKING:
    import pandas as pd

    from ..pipeline.layer_rows import LayerRows
    from ..pipeline.panels import Panel

_DENSE_ROWS = 3_000


@documented
class geom_partial_fit(curves.curve_geom):
    """
    The model's own line, curve or level estimates, with their confidence band.

    Nothing is refitted to the points: the slope is the coefficient, and the band
    has the model's covariance and degrees of freedom. On a residual plot this is
    the zero line.

    Parameters
    ----------
    {layer}
    se : bool, default True
        Draw the band.
    level : float, default 0.95
        Its confidence level.

    Notes
    -----
    ``alpha`` and ``fill`` style the band, which otherwise takes the line's colour.
    A mapped aesthetic applies only where it is constant along each curve.

    {aesthetics}
    """

    DEFAULT_AES = {
        "alpha": 0.2,
        "color": "#0072B2",
        "fill": None,
        "linetype": "solid",
        "size": 0.75,
    }
    COLOR_ON_DARK = "#8FD3FF"
    DEFAULT_PARAMS: dict[str, Any] = {**LAYER_PARAMS, "se": True, "level": 0.95}

    def partial_frame(self, rows: LayerRows) -> pd.DataFrame:
        from ..pipeline.fit_curve import fit_curve
        from ..pipeline.pieces import Pieces

        level = self.level(rows.context)
        is_residual = rows.scene.spec.kind == "model_residual"
        parts = []
        pieces = Pieces(rows, curves.LINE_AESTHETICS)
        for piece in pieces:
            view = piece.view
            curve = fit_curve(view, piece.slice_code, rows.axis, level)
            curve["x"] = curve["x"] + view.lanes.get(piece.slice_code, 0)
            if not self.params["se"] or is_residual:
                del curve["ymin"], curve["ymax"]
            form = "rule" if is_residual else "levels" if view.is_on_factor else "line"
            # Points of the line's own colour hide it as much as a dense cloud does.
            is_hidden = len(view) > _DENSE_ROWS or "color" in pieces.shared
            if len(curve["x"]):
                parts.append(
                    (
                        piece,
                        {
                            **curve,
                            "form": form,
                            "cased": is_hidden
                            and rows.context.draws_points
                            and not rows.context.is_dark,
                        },
                    )
                )
        return pieces.frame(parts)

    def draw_curve(
        self, curve: dict[str, Any], look: dict[str, Any], panel: Panel
    ) -> None:
        style = curves.line_style(look, panel)
        has_line = look["linetype"] != "none"
        if look["form"] == "levels":
            if "ymin" in curve:
                curves.draw_intervals(curve, look["color"], style["linewidth"], panel)
            if has_line:
                curves.draw_estimates(
                    curve, look["color"], "o", 1.5 + 2.5 * style["linewidth"], panel
                )
            return
        if "ymin" in curve:
            curves.draw_band(curve["x"], curve["ymin"], curve["ymax"], look, panel)
        if has_line and look["form"] == "rule":
            x, y = panel.xy(curve["x"][-1:], curve["y"][-1:])[0]
            panel.ax.axvline(x, **style) if panel.is_flipped else panel.ax.axhline(
                y, **style
            )
        elif has_line:
            curves.draw_line(curve["x"], curve["y"], look, panel, look["cased"])
