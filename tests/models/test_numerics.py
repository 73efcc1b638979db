import numpy as np
import pytest
import statsmodels.formula.api as smf
from helpers import (
    added,
    assert_close,
    band,
    figure,
    panel,
    points,
    residuals,
    slope,
    whole,
)
from plotnine import aes, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp

GEOMS = [pp.geom_added_variable, pp.geom_component_residual, pp.geom_model_residual]
EXTRAS = [pp.geom_partial_label(), pp.geom_partial_summary(), pp.geom_partial_bins()]


@pytest.mark.parametrize("geom", GEOMS)
@pytest.mark.parametrize("is_fitted", [False, True])
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.assign(hp=0.1), "`hp` is (constant|not a term)"),
        (lambda d: d.assign(mpg=0.1), "`mpg` is constant"),
        (lambda d: d.assign(hp=d.wt / 3 - d.cyl), "`hp` is determined by `wt`, `cyl`"),
        (lambda d: d.assign(hp=d.wt / 3 + 1.7e9), "`hp` is determined by `wt`"),
        (lambda d: d[1:5], "too few rows"),
        (lambda d: d[1:4], "too few rows"),
        (lambda d: d[:1], "too few rows"),
    ],
)
def test_degenerate_data_is_refused(cars, geom, is_fitted, change, message):
    data, formula = change(cars), "mpg ~ hp + wt + cyl"
    model = smf.ols(formula, data).fit() if is_fitted else formula
    with pytest.raises(PlotnineError, match=message):
        figure(ggplot(data, aes(x="hp")) + geom(model=model))


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (86400, 1.7e9), (1e12, 0)])
def test_x_and_y_at_any_scale(cars, scale, shift):
    data = cars.assign(hp=cars.hp * scale + shift, mpg=cars.mpg * scale + shift)
    assert_close(points(panel(whole(data) + EXTRAS)), residuals(cars) * scale)


@pytest.mark.parametrize("absorb", [None, "cyl + gear"])
def test_a_perfect_fit_has_no_band_and_no_pattern(cars, absorb):
    data = cars.assign(mpg=0.1 * cars.hp - cars.wt / 3)
    plot = whole(data, absorb=absorb, smooth={"se": True, "spread": True})
    ax = panel(plot + EXTRAS)
    _, low, high = band(ax)
    assert_close(slope(ax.lines[0]), 0.1)
    assert (low == high).all()
    assert not pp.partial_data(plot).residual.any()


class TestLeverageOne:
    def test_its_influence_is_undefined_and_the_rest_is_right(self, cars):
        table = pp.partial_data(added(cars, controls="C(carb)"))
        lone = cars.carb > 4
        assert (table.hat[lone] == 1).all()
        assert table.student[lone].isna().all()
        assert_close(
            table.student[~lone],
            smf.ols("mpg ~ hp + C(carb)", cars[~lone])
            .fit()
            .get_influence()
            .resid_studentized_external,
        )

    def test_hc3_holds_for_the_coefficients_that_do_not_rest_on_it(self, cars):
        want = smf.ols("mpg ~ hp + C(carb)", cars[cars.carb <= 4]).fit(cov_type="HC3")
        assert_close(
            pp.partial_summary(added(cars, controls="C(carb)", vcov="HC3")).std_error,
            [want.bse["hp"]],
        )
        with pytest.raises(PlotnineError, match="leverage 1"):
            figure(added(cars, x="carb == 8", vcov="HC3"))


def test_zero_weights_drop_their_rows(cars):
    ax = panel(whole(cars, mapping={"weight": "am"}, na_rm=True))
    assert_close(points(ax), residuals(cars[cars.am == 1]))


@pytest.mark.parametrize(
    ("weight", "message"),
    [("am - 0.5", "negative"), ("0 * am", "zero weight"), ("name", "text")],
)
def test_bad_weights(cars, weight, message):
    with pytest.raises(PlotnineError, match=message):
        figure(added(cars, mapping={"weight": weight}))


def test_the_log_of_zero_is_a_dropped_row(cars):
    table = pp.partial_summary(added(cars, controls="np.log(carb - 1)", na_rm=True))
    assert table.n_dropped[0] == np.sum(cars.carb == 1)
