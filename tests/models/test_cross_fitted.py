import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import (
    assert_close,
    drawn_interval,
    figure,
    panel,
    points,
    saved,
    texts,
    whole,
)
from plotnine import aes, facet_wrap, ggplot
from plotnine.exceptions import PlotnineError

import plotnine_partial as pp

dml = pytest.importorskip("doubleml")
from sklearn.ensemble import RandomForestRegressor  # noqa: E402
from sklearn.linear_model import LinearRegression, LogisticRegression  # noqa: E402
from sklearn.neighbors import KNeighborsRegressor  # noqa: E402


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 3)), columns=["a", "b", "e"])
    d = (rng.logistic(size=300) < frame.a) * 1
    rows = np.arange(300)
    return frame.assign(d=d, y=d + frame.a**2 + frame.e, fold=rows % 3, site=rows // 10)


def learned(data, **params):
    return whole(data, "d", "y", **{"controls": "a + b", **params})


def test_equals_doubleml_on_the_same_folds(data):
    pair = KNeighborsRegressor(), LogisticRegression()
    fit = dml.DoubleMLPLR(dml.DoubleMLData(data, "y", "d", ["a", "b"]), *pair)
    splits = [
        (np.flatnonzero(data.fold != k), np.flatnonzero(data.fold == k))
        for k in range(3)
    ]
    fit.set_sample_splitting(splits).fit()
    predicted = np.column_stack([fit.predictions[n].ravel() for n in ("ml_m", "ml_l")])
    for plot in (
        learned(data, learner=pair, folds="fold"),
        whole(data, "d", "y", model=fit),
    ):
        fig = figure(plot)
        assert_close(drawn_interval(fig.axes[0]), fit.confint().iloc[0])
        assert_close(points(fig.axes[0]), data[["d", "y"]] - predicted)
        assert "y | a + b" in texts(fig)


@pytest.mark.parametrize("options", [{"n_rep": 3}, {"cluster_cols": "site"}])
def test_repetitions_and_clusters_keep_the_points_slope(data, options):
    pytest.importorskip("doubleml", minversion="0.11")  # for cluster_cols=
    given = dml.DoubleMLData(
        data, "y", "d", ["a", "b"], cluster_cols=options.get("cluster_cols")
    )
    line = LinearRegression()
    fit = dml.DoubleMLPLR(
        given, line, line, n_folds=4, n_rep=options.get("n_rep", 1)
    ).fit()
    plot = whole(data, "d", "y", model=fit)
    x, y, w = (pp.partial_data(plot)[name] for name in ("x", "y", "weight"))
    assert_close((w * x) @ y / ((w * x) @ x), fit.coef[0])
    assert_close(pp.partial_summary(plot).std_error, fit.se)


def test_it_is_seeded_fitted_once_and_leaves_the_learner_alone(data):
    sizes = []

    class Counting(RandomForestRegressor):
        def fit(self, x, y):
            sizes.append(len(y))
            return super().fit(x, y)

    forest = Counting(3)
    plot = learned(data, learner=forest)
    first = saved(plot)
    assert saved(plot) == first
    pp.partial_summary(plot + pp.geom_partial_summary())
    assert sizes == [240] * 10
    assert saved(learned(data, learner=forest)) == first
    assert forest.random_state is None
    assert not hasattr(forest, "estimators_")


def test_clusters_stay_whole(data):
    # The nearest neighbour by site would give a row's own site away.
    data["y"] = np.sin(7 * data.site)
    plot = learned(
        data, controls="site", learner=KNeighborsRegressor(1), cluster="site"
    )
    assert (pp.partial_data(plot).y != 0).all()


def test_a_linear_learner_with_effects_weights_and_facets_is_near_least_squares(data):
    data = data.assign(
        y=data.y - data.a**2 + data.site, w=data.fold + 1, half=data.site % 2
    )
    plot = learned(
        data, learner=LinearRegression(), absorb="site", mapping={"weight": "w"}
    )
    want = [
        smf.wls("y ~ d + a + b + C(site)", rows, weights=rows.w).fit().params["d"]
        for _, rows in data.groupby("half")
    ]
    assert_close(pp.partial_summary(plot + facet_wrap("half")).estimate, want, 0.1)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"learner": LinearRegression}, "scikit-learn estimator"),
        ({"learner": LogisticRegression()}, "classifier"),
        ({"learner": LinearRegression(), "controls": None}, "at least one control"),
        ({"learner": LinearRegression(), "controls": "a + d:a"}, "made from `d`"),
        ({"learner": LinearRegression(), "family": "poisson"}, "family="),
        ({"learner": LinearRegression(), "folds": 1}, "at least 2"),
        ({"folds": 3}, "no learner"),
    ],
)
def test_refusals(data, params, message):
    with pytest.raises(PlotnineError, match=message):
        figure(learned(data, **params))


def test_a_result_with_another_score_is_refused(data):
    line = LinearRegression()
    given = dml.DoubleMLData(data, "y", "d", ["a", "b"])
    fit = dml.DoubleMLPLR(given, line, line, line, score="IV-type").fit()
    with pytest.raises(PlotnineError, match="partialling out"):
        panel(ggplot(data, aes(x="d")) + pp.geom_added_variable(model=fit))
