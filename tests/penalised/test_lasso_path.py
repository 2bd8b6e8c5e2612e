import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import linear_model

from featsel_core.data.folds import FoldPlan
from featsel_core.models.sparse import proximal
from featsel_core.models.sparse.groups import Groups
from featsel_core.models.sparse.lasso import Lassos, lasso_path


def problem(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns)) + rng.standard_normal((rows, 1))
    x = np.asfortranarray((x - x.mean(axis=0)) / x.std(axis=0))
    return x, 5 + x[:, :3] @ [2, -1.5, 1] + rng.standard_normal(rows)


@pytest.mark.parametrize("kind", ["shuffled", "time"])
@pytest.mark.parametrize(("rows", "columns"), [(120, 12), (60, 500)])
def test_path_and_fold_errors_match_scikit_learn(rows, columns, kind):
    x, y = problem(rows, columns)
    plan = FoldPlan(kind, np.arange(rows))
    path = lasso_path(x, y, plan, np.array([1.0, 0.5, 0.2]))
    for at, penalty in enumerate(path.penalties):
        peer = linear_model.Lasso(penalty, tol=1e-10, max_iter=100_000)
        assert path.coefficients[at, :, 0] == pytest.approx(peer.fit(x, y).coef_, abs=1e-5)
        assert path.intercepts[at, 0] == pytest.approx(peer.intercept_)
        errors = [
            np.mean((y[test] - peer.fit(x[train], y[train]).predict(x[test])) ** 2)
            for train, test in plan.splits
        ]
        assert path.curve.by_fold[at] == pytest.approx(errors, rel=0.05)
    assert 0 < np.count_nonzero(path.coefficients[-1]) < columns


def test_the_path_starts_at_the_empty_model_in_every_fold():
    x, y = problem(50, 8)
    plan = FoldPlan("shuffled", np.arange(50))
    path = lasso_path(x, y, plan)
    assert not path.coefficients[0].any()
    guesses = [np.mean((y[test] - y[train].mean()) ** 2) for train, test in plan.splits]
    assert path.curve.by_fold[0] == pytest.approx(guesses)


def test_two_classes_match_scikit_learn():
    x, y = problem(300, 10)
    y, plan = (y > 5).astype(float), FoldPlan("shuffled", np.arange(300))
    found = Lassos(x, y, 2, Groups.lone(10), plan).path(np.array([0.02]))

    def peer(rows):
        settings = {"l1_ratio": 1, "solver": "saga", "tol": 1e-7, "max_iter": 5000}
        model = linear_model.LogisticRegression(C=1 / (0.02 * len(rows)), **settings)
        return model.fit(x[rows], y[rows])

    expected = peer(np.arange(300)).coef_[0]
    assert list(found.used) == list(np.flatnonzero(expected))
    assert found.path.coefficients[0, :, 0] == pytest.approx(expected[found.used], abs=1e-3)
    train, test = plan.splits[0]
    likelihoods = peer(train).predict_proba(x[test])[np.arange(len(test)), y[test].astype(int)]
    assert found.path.curve.by_fold[0, 0] == pytest.approx(-np.log(likelihoods).mean(), rel=0.02)


@pytest.mark.parametrize("l1_ratio", [1.0, 0.4])
@pytest.mark.parametrize(("rows", "columns"), [(150, 12), (50, 450)])
@pytest.mark.parametrize(("classes", "coupled"), [(0, 0), (2, 0), (4, 200), (4, 0)])
def test_grouped_fits_meet_the_conditions_of_the_optimum(
    classes, coupled, rows, columns, l1_ratio, monkeypatch
):
    monkeypatch.setattr(proximal, "_MOST_COUPLED", coupled)
    x, y = problem(rows, columns, seed=classes)
    y = y.argsort().argsort() * classes // rows if classes else y / y.std()
    responses = np.eye(classes)[y][:, classes == 2 :] if classes else y[:, None]
    sizes = np.tile([1, 3, 2], columns // 6)
    groups = Groups(np.cumsum([0, *sizes]), sizes)
    plan = FoldPlan("shuffled", np.arange(rows), wanted=2)
    fits = Lassos(x, y, classes, groups, plan, l1_ratio)
    found = fits.path(fits.emptying * np.geomspace(1, 0.05, 10))

    beta, penalty = np.zeros((columns, responses.shape[1])), found.path.penalties[-1]
    beta[found.used] = found.path.coefficients[-1]
    fitted = x @ beta + found.path.intercepts[-1]
    fitted = softmax(fitted, axis=1) if classes > 2 else expit(fitted) if classes else fitted
    pull = x.T @ (responses - fitted) / rows - penalty * (1 - l1_ratio) * beta
    assert found.converged and beta.any()
    assert fitted.mean(axis=0) == pytest.approx(responses.mean(axis=0), abs=1e-4)
    for g, size in enumerate(sizes):
        own, limit = groups.owner == g, penalty * l1_ratio * np.sqrt(size)
        if beta[own].any():
            direction = beta[own] / np.linalg.norm(beta[own])
            assert pull[own] == pytest.approx(limit * direction, abs=1e-3 * limit)
        else:
            assert np.linalg.norm(pull[own]) <= limit * 1.001
