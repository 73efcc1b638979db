"""Compare a plot with the numbers in data/r_cases.json, each beside its R call."""

import json
from pathlib import Path

import numpy as np
from helpers import assert_close, clouds, panels, points

from plotnine_partial import partial_data, partial_summary

CASES = json.loads((Path(__file__).parent / "data/r_cases.json").read_text("utf-8"))
# A curve is sampled on a grid, so it is compared after interpolation.
INTERPOLATED = 4e-3


def check(name, plot, same_as=None):
    """`same_as` is the estimate and error of a result that R has no twin for."""
    case = CASES[name]
    tolerance = case.get("tolerance", 1e-6)
    summary = case.get("summary", [])
    if "r" not in case:
        estimate, std_error = same_as
        summary = [{"estimate": estimate, "std_error": std_error}]
    axes = panels(plot, dpi=30)
    if count := case.get("n_coefficients", len(summary)):
        table = partial_summary(plot)
        assert len(table) == count
        for index, row in enumerate(summary):
            for column, want in row.items():
                assert_close(table[column].iloc[index], want, tolerance)
    if "points_have_the_slope" in case:
        x, y, weight = partial_data(plot)[["x", "y", "weight"]].to_numpy().T
        slope = (weight * x) @ y / ((weight * x) @ x)
        assert_close(slope, summary[0]["estimate"], tolerance)
    if "points" in case:
        _check_points(plot, axes[0], case["points"], tolerance)
    if "table" in case:
        table = partial_data(plot, case["table"]["what"])
        for column, want in case["table"]["columns"].items():
            assert_close(table[column], want, tolerance)
    if "curves" in case:
        _check_curves(partial_data(plot, "fit"), case["curves"])
    if "fit" in case:
        curve, want = partial_data(plot, "fit").sort_values("x"), case["fit"]
        curve["half_width"] = (curve.ymax - curve.ymin) / 2
        for column in ("y", "half_width"):
            got = np.interp(want["x"], curve.x, curve[column])
            assert_close(got, want[column], 5e-3)


def _check_points(plot, ax, want, tolerance):
    table = partial_data(plot)
    chosen = np.searchsorted(table["row"], want["row"])
    for column in want:
        assert_close(table[column].iloc[chosen], want[column], tolerance)
    if clouds(ax):  # a large cloud is an image
        for column in want.keys() & {"x", "y"}:
            assert_close(
                points(ax)[chosen, "xy".index(column)], want[column], tolerance
            )


def _check_curves(table, wanted):
    """A curve for each slice, or a row for each level."""
    slices = table.groupby("slice", observed=True) if "slice" in table else [(0, table)]
    for (_, curve), want in zip(slices, wanted, strict=True):
        for column in want.keys() - {"x"}:
            if want["x"]:
                got = np.interp(want["x"], curve["x"], curve[column])
                assert_close(got, want[column], INTERPOLATED)
            else:
                assert_close(curve[column], want[column], 1e-5)
