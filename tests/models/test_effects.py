import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import within
from helpers import added, assert_close, assert_shows, panel, whole
from plotnine.exceptions import PlotnineError, PlotnineWarning

from plotnine_partial import geom_partial_label, partial_data, partial_summary


def crossed(n, sizes, seed=0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {f"f{i}": rng.permutation(n) % size for i, size in enumerate(sizes)}
    )
    x = rng.normal(size=n) + data.f0 % 3
    return data.assign(
        x=x, y=x + data.f1 % 5 + rng.normal(size=n), w=rng.uniform(1, 3, n)
    )


@pytest.mark.parametrize(
    "absorb", ["f0", "f0 + f1", "f0 + f1 + f2", "f0 + f1:f2", "f0 + nest + f1"]
)
def test_influence_equals_the_dummy_regression(absorb):
    data = crossed(240, (30, 6, 3)).eval("nest = f0 // 10")
    dummies = absorb.replace("f1:f2", "I(f1*9+f2)").split(" + ")
    formula = "y ~ x + " + " + ".join(
        f"C({name})" for name in dummies if name != "nest"
    )
    model = smf.wls(formula, data, weights=data.w)
    whitened = sm.OLS(model.wendog, model.wexog).fit().get_influence()
    table = partial_data(
        added(data, "x", "y", {"weight": "w"}, controls=None, absorb=absorb)
    )
    assert_close(table.hat, whitened.hat_matrix_diag)
    assert_close(table.cooks_d, whitened.cooks_distance[0])
    assert_close(table.student, whitened.resid_studentized_external)
    assert_close(table.dfbetas, whitened.dfbetas[:, model.exog_names.index("x")])


@pytest.mark.filterwarnings("ignore:The design matrix is rank")
def test_disconnected_effects_use_fewer_degrees_of_freedom():
    halves = [crossed(60, (6, 4), seed) for seed in (0, 1)]
    data = pd.concat(
        [halves[0], halves[1].assign(f0=halves[1].f0 + 6, f1=halves[1].f1 + 4)]
    )
    fit = smf.ols("y ~ x + C(f0) + C(f1)", data).fit()
    assert fit.df_resid == 120 - 1 - (12 + 8 - 2)
    assert_shows(
        panel(whole(data, "x", "y", controls=None, absorb=["f0", "f1"])), fit, "x"
    )


def test_a_control_that_the_effects_absorb_is_dropped(wagepan):
    table = partial_summary(
        added(wagepan, "exper", "lwage", controls="expersq + educ + black | nr")
    )
    assert_close(table.estimate, [0.12225704478614])
    assert table.df[0] == 3813


def test_singletons_are_dropped_until_none_is_left():
    data = crossed(60, (6, 4))
    chain = pd.DataFrame(
        {"f0": [7, 7, 8, 8], "f1": [0, 5, 5, 6], "x": [1.0, 5, 2, 9], "y": 3.0}
    )
    with pytest.warns(PlotnineWarning, match="4 in singleton groups"):
        table = partial_summary(
            added(pd.concat([data, chain]), "x", "y", controls="| f0 + f1")
        )
    assert (table.n[0], table.n_dropped[0]) == (60, 4)


def test_a_solve_that_stops_short_is_an_error(monkeypatch):
    # No small design defeats the solver, so its library is made to give up early.
    one_step = within.LsmrOptions(tol=1e-10, maxiter=1)
    monkeypatch.setattr(within, "LsmrOptions", lambda **_: one_step)
    with pytest.raises(PlotnineError, match="did not converge"):
        partial_summary(
            added(crossed(3000, (300, 200, 100)), "x", "y", controls="| f0 + f1 + f2")
        )


class TestLeverageOutOfReach:
    @pytest.fixture
    def plot_with(self):
        data = crossed(20_000, (2_500, 2_100))
        return lambda **params: added(data, "x", "y", controls="| f0 + f1", **params)

    def test_influence_is_missing(self, plot_with):
        table = partial_data(plot_with())
        assert table[["hat", "cooks_d", "student", "dfbetas"]].isna().all(axis=None)
        assert table.residual.notna().all()

    def test_hc3_is_refused(self, plot_with):
        with pytest.raises(PlotnineError, match="HC3 needs exact leverage"):
            partial_summary(plot_with(vcov="HC3"))

    def test_labels_rank_by_pull(self, plot_with):
        table = partial_data(plot_with())
        want = (table.x * table.residual).abs().nlargest(4).index
        ax = panel(plot_with() + geom_partial_label())
        assert {int(text.get_text()) for text in ax.texts} == set(want)


def test_an_absorbed_x_is_refused_on_a_weakly_connected_design():
    rng = np.random.default_rng(0)
    steps = rng.choice([-1, 0, 1], (4000, 5), p=[0.02, 0.96, 0.02])
    firm = (rng.integers(0, 400, (4000, 1)) + steps.cumsum(axis=1)).ravel()
    data = pd.DataFrame({"worker": np.repeat(range(4000), 5), "firm": firm})
    data = data.assign(x=np.sin(data.worker) + firm / 50, y=rng.normal(size=20_000))
    with pytest.raises(PlotnineError, match="`x` is absorbed"):
        partial_summary(added(data, "x", "y", controls="| worker + firm", na_rm=True))
