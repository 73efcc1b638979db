"""The manual's table of what each estimator draws is true, cell by cell."""

from pathlib import Path

import pytest
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError
from test_contract import LINES, frame, made

import plotnine_partial as pp

#: For each row of the table, the lines of the contract that stand for it
ESTIMATORS = {
    "Least squares, `PanelOLS`": ["absorbed", "linearmodels PanelOLS"],
    "GLM": ["Poisson with effects", "negative binomial", "pyfixest Poisson"],
    "2SLS": ["2SLS", "pyfixest IV", "linearmodels IV2SLS"],
    "`learner=`, `DoubleMLPLR`": ["learner", "DoubleML"],
    "`MixedLM`, `GLS`": ["statsmodels MixedLM", "statsmodels GLS"],
    "`RandomEffects`, `GEE`, `RLM`": [
        "linearmodels RandomEffects",
        "statsmodels GEE",
        "statsmodels RLM",
    ],
    "`QuantReg`": ["statsmodels QuantReg"],
    "Cox": ["statsmodels PHReg", "lifelines CoxPHFitter"],
}
AV, CR = pp.geom_added_variable, pp.geom_component_residual
#: For each column, the geom, its parameters and the layers beside it
PLOTS = {
    "Added variable, labels, summary": (
        AV,
        {},
        [pp.geom_partial_label(aes(label="firm")), pp.geom_partial_summary()],
    ),
    "`facet_term`": (AV, {}, [pp.facet_term(["x", "z"])]),
    "Bins, smoother": (AV, {"smooth": {"se": True}}, [pp.geom_partial_bins(bins=4)]),
    "Component, `reference=`": (pp.geom_adjusted_response, {"reference": 0}, []),
    "Residual": (pp.geom_model_residual, {}, []),
    "Prediction": (pp.geom_adjusted_response, {}, []),
    "Bins' intervals on raw x": (CR, {}, [pp.geom_partial_bins(bins=4)]),
    "CERES": (CR, {"method": "ceres"}, []),
    "Influence": (AV, {}, [pp.geom_partial_label(aes(label="firm"), by="cooks_d")]),
}


def printed():
    text = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    lines = text[text.index("| Estimator |") :].split("\n\n")[0].splitlines()
    head, _, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in lines)
    return {row[0]: dict(zip(head[1:], row[1:], strict=True)) for row in rows}


def test_the_table_has_these_rows_and_columns():
    assert list(printed()) == list(ESTIMATORS)
    assert all(list(row) == list(PLOTS) for row in printed().values())


@pytest.mark.filterwarnings("ignore:.*Removed")
@pytest.mark.parametrize("column", PLOTS)
@pytest.mark.parametrize(
    ("row", "name"), [(row, name) for row in ESTIMATORS for name in ESTIMATORS[row]]
)
def test_each_cell(row, name, column):
    pytest.importorskip(LINES[name].needs)
    geom, params, others = PLOTS[column]
    plot = ggplot(frame(), aes(x="x")) + geom(**made(name)[0], **params) + others
    cell = printed()[row][column]
    if cell != "yes":
        with pytest.raises(
            PlotnineError, match=r"is not defined for|is endogenous|not a term"
        ):
            plot.draw()
    if cell != "no":
        plot += aes(x="x" if cell == "yes" else "z")
        assert plot.draw().axes[0].collections
