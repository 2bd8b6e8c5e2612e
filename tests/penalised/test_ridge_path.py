import numpy as np
import pytest
from sklearn.linear_model import Ridge

from featsel_core.data.folds import FoldPlan
from featsel_core.models.linear.ridge import RidgeFolds, RidgeSolver


@pytest.mark.parametrize("kind", ["shuffled", "time"])
@pytest.mark.parametrize(("rows", "columns", "outputs"), [(80, 6, 1), (30, 90, 1), (40, 35, 3)])
def test_path_and_fold_errors_match_scikit_learn(rows, columns, outputs, kind):
    rng = np.random.default_rng(0)
    x = rng.normal(3, 1, (rows, columns))
    x[:, 1] = x[:, 0]
    y = x[:, :outputs] + rng.standard_normal((rows, outputs))
    plan = FoldPlan(kind, np.arange(rows))
    path = RidgeFolds.of(x, y, plan).path(np.array([100, 1, 0.01]))
    for at, penalty in enumerate(path.penalties):
        peer = Ridge(penalty).fit(x, y)
        assert path.coefficients[at].T.ravel() == pytest.approx(peer.coef_.ravel(), abs=1e-8)
        assert path.intercepts[at] == pytest.approx(peer.intercept_, abs=1e-7)
        for fold, (train, test) in enumerate(plan.splits):
            guessed = Ridge(penalty).fit(x[train], y[train]).predict(x[test])
            error = np.sum((y[test].ravel() - guessed.ravel()) ** 2) / len(test)
            assert path.curve.by_fold[at, fold] == pytest.approx(error)


@pytest.mark.parametrize("columns", [5, 50])
def test_no_penalty_gives_the_shortest_least_squares_fit(columns):
    rng = np.random.default_rng(1)
    x, y = rng.standard_normal((20, columns)), rng.standard_normal(20)
    x[:, 1] = x[:, 0]
    x -= x.mean(axis=0)
    fitted = RidgeSolver.of_rows(x, y).coefficients(np.zeros(1))
    assert fitted.ravel() == pytest.approx(np.linalg.lstsq(x, y, rcond=1e-9)[0])


@pytest.mark.parametrize("columns", [2, 40])
def test_constant_terms_get_nothing(columns):
    plan = FoldPlan("shuffled", np.arange(12))
    ridge = RidgeFolds.of(np.zeros((12, columns)), np.arange(12.0), plan)
    path = ridge.path(ridge.penalties())
    assert not path.coefficients.any()
    assert path.intercepts == pytest.approx(5.5)
