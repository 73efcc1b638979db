import numpy as np
import pytest
import statsmodels.formula.api as smf
from helpers import panel
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp


def text_of(data, model, x, format=None, term=None, **params):
    plot = ggplot(data, aes(x=x)) + pp.stat_component_residual(model=model, **params)
    ax = panel(plot + pp.geom_partial_summary(format=format, term=term))
    return ax.texts[0].get_text().replace("\u2212", "-")


def test_each_slice_has_its_slope_and_the_interaction_its_test(prestige):
    model = "prestige ~ education * type"
    nested = smf.ols("prestige ~ type + type:education", prestige).fit()
    f = nested.compare_f_test(smf.ols("prestige ~ type + education", prestige).fit())[0]
    lines = text_of(prestige, model, "education").split("\n")
    for line, slope in zip(lines, nested.params[3:], strict=False):
        assert f"b = {slope:.1f}" in line
    assert lines[3].startswith(f"Interaction: F(2, 92) = {f:.2f}")


@pytest.mark.parametrize("terms", ["hp + I(hp**2) + I(hp**3)", "bs(hp, df=4)"])
def test_non_linearity_is_tested_against_the_line(cars, terms):
    curved, line = (smf.ols(f"mpg ~ {t} + wt", cars).fit() for t in (terms, "hp"))
    text = text_of(cars, curved.model.formula, "hp", "{nonlinear_p_value:.8f}")
    assert float(text) == pytest.approx(curved.compare_f_test(line)[1], abs=1e-7)


def test_a_joint_test_is_named(cars):
    assert text_of(cars, "mpg ~ C(cyl) + wt", "cyl").endswith("(joint test of cyl)")


def test_another_term_and_the_ratio_fields(cars):
    fit = smf.poisson("carb ~ wt + am", cars).fit(disp=0)
    low, high = np.exp(fit.conf_int().loc["am"])
    text = text_of(
        cars, fit, "wt", "{term} {exp_estimate:.3f} {exp_interval}{stars}", "am"
    )
    assert 0.01 < fit.pvalues["am"] < 0.05
    assert text == f"am {np.exp(fit.params['am']):.3f} [{low:.2f}, {high:.2f}]*"


def test_the_kind_of_error(cars):
    text = text_of(cars, "mpg ~ wt", "wt", "{vcov}, {n_clusters}", cluster="carb")
    assert text == "clustered, 6"


@pytest.mark.parametrize(
    ("format", "message"),
    [
        ("{slope}", "`exp_interval`.*`n_clusters`.*`nonlinear_p`"),
        ("{n_clusters}", "do not have"),
        ("{estimate}", "joint test"),
    ],
)
def test_refusals(cars, format, message):
    with pytest.raises(PlotnineError, match=message):
        text_of(cars, "mpg ~ bs(hp, df=4)", "hp", format)
