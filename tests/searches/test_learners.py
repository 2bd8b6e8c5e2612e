"""The wrappers' linear models against scikit-learn's."""

import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.svm import LinearSVC, LinearSVR

import featsel_core as fs
from benchmarks.tables import table
from featsel_core.data.design import design_matrix
from featsel_core.data.samples import SAMPLES
from featsel_core.models.learners import MODELS, LinearModel, fit_linear, fit_model, linear_solver
from featsel_core.models.linear import losses, newton
from featsel_core.models.linear.logistic import Logistic
from featsel_core.models.scoring import fold_losses, row_losses
from featsel_core.models.subsets.trials import Trials

TALL, WIDE = (700, 12), (40, 90)


def planted(shape, **kinds):
    data = fs.Dataset(table(*shape, **kinds), "y")
    return data, design_matrix(data)[1]


@pytest.mark.parametrize("shape", [TALL, WIDE])
@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_gives_scikit_learns_probabilities(shape, classes):
    data, terms = planted(shape, classes=classes)
    peer = LogisticRegression(tol=1e-10, max_iter=1000).fit(terms, data.y)
    ours = fit_model("logistic", data)
    np.testing.assert_allclose(ours.predict(data.x), peer.predict_proba(terms), atol=3e-4)
    np.testing.assert_allclose(ours.importance, np.linalg.norm(peer.coef_, axis=0), atol=1e-3)


def test_limited_memory_steps_reach_the_same_fit(monkeypatch):
    data, _ = planted(TALL, classes=3)
    exact = fit_model("logistic", data).predict(data.x)
    monkeypatch.setattr(newton, "_LARGEST_HESSIAN", 0)
    np.testing.assert_allclose(fit_model("logistic", data).predict(data.x), exact, atol=1e-3)


def test_classes_that_share_a_hessian_reach_the_same_fit(monkeypatch):
    data, _ = planted(TALL, classes=4)
    exact = fit_model("logistic", data).predict(data.x)
    monkeypatch.setattr(losses, "_MOST_CELLS", 0)
    np.testing.assert_allclose(fit_model("logistic", data).predict(data.x), exact, atol=1e-3)


@pytest.mark.parametrize("classes", [2, 7])
def test_the_compiled_log_loss_and_its_slopes_are_scipys(classes):
    rng, outputs = np.random.default_rng(0), classes if classes > 2 else 1
    scores = rng.standard_normal((outputs, 1500)) * np.geomspace(1e-3, 1e3, 1500)
    marks = np.eye(classes)[:, rng.integers(classes, size=1500)]
    logs = log_softmax(np.vstack([np.zeros((classes - outputs, 1500)), scores]), axis=0)
    value = losses.to_slopes(losses.LOG_LOSS, marks.argmax(axis=0).astype(float), scores)
    assert value == pytest.approx(-np.sum(marks * logs), rel=1e-13)
    np.testing.assert_allclose(scores, (np.exp(logs) - marks)[-outputs:], rtol=0, atol=1e-13)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_warm_start_ends_where_a_cold_one_does(classes):
    data, terms = planted(TALL, classes=classes)
    solver, rng, fit = (
        Logistic(terms, data.y.astype(float), classes),
        np.random.default_rng(0),
        None,
    )
    for _ in range(25):
        columns = np.flatnonzero(rng.random(12) < 0.6)
        fit, cold = solver.fit(columns, fit), solver.fit(columns)
        assert fit.loss == pytest.approx(cold.loss, abs=5e-3)
        np.testing.assert_allclose(fit.weights[1:], cold.weights[1:], atol=1e-3)


@pytest.mark.parametrize("shape", [TALL, WIDE])
@pytest.mark.parametrize(("name", "peer"), [("ols", LinearRegression()), ("ridge", Ridge())])
def test_squares_give_scikit_learns_coefficients(shape, name, peer):
    data, terms = planted(shape)
    ours = fit_model(name, data)
    np.testing.assert_allclose(ours.importance, np.abs(peer.fit(terms, data.y).coef_), atol=1e-7)
    np.testing.assert_allclose(ours.predict(data.x), peer.predict(terms), atol=1e-7)


@pytest.mark.parametrize(("shape", "classes"), [(TALL, 2), (TALL, 3), ((300, 4), 8)])
def test_the_svm_classifier_is_linear_svc(shape, classes):
    data, terms = planted(shape, classes=classes)
    peer = LinearSVC(tol=1e-10, intercept_scaling=100).fit(terms, data.y)
    ours = fit_model("svm", data)
    np.testing.assert_allclose(ours.fit.weights[1:], peer.coef_.T, atol=1e-3)
    margins = peer.decision_function(terms).reshape(len(terms), -1)
    scaling = LogisticRegression(tol=1e-10, max_iter=1000).fit(margins, data.y)
    np.testing.assert_allclose(ours.predict(data.x), scaling.predict_proba(margins), atol=2e-3)


def test_the_svm_regressor_is_linear_svr_on_a_standardised_target():
    data, terms = planted(TALL)
    peer = LinearSVR(epsilon=0.1, loss="squared_epsilon_insensitive", dual=False, tol=1e-10)
    standard = peer.fit(terms, (data.y - data.y.mean()) / data.y.std()).predict(terms)
    expected = data.y.mean() + data.y.std() * standard
    np.testing.assert_allclose(fit_model("svm", data).predict(data.x), expected, atol=1e-3)


@pytest.mark.parametrize("name", [name for name in MODELS if name not in ("ols", "ridge")])
def test_a_class_with_no_rows_gets_next_to_no_probability(name):
    data = SAMPLES["iris"].dataset()
    model = fit_model(name, data.take(np.flatnonzero(data.y != 1)))
    shares = model.predict(data.x)
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-6)
    assert shares[:, 1].mean() < 0.05
    assert model.importance.shape == (4,)


@pytest.mark.parametrize(
    ("name", "sample", "remedy"), [("ridge", "iris", "logistic"), ("logistic", "boston", "ols")]
)
def test_a_model_for_the_other_task_names_the_one_to_use(name, sample, remedy):
    with pytest.raises(fs.DataError, match=f'model="{remedy}"'):
        fit_model(name, SAMPLES[sample].dataset())


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_judging_model_is_near_the_best_penalty_in_hindsight(classes):
    frame = table(150, 40, classes=classes)
    noise = frame.assign(y=np.random.default_rng(0).permutation(frame["y"]))
    for data in (fs.Dataset(frame, "y"), fs.Dataset(noise, "y")):
        model, errors = "logistic" if classes else "ridge", []
        for penalty in np.geomspace(0.1, 1e5, 7):
            folds = map(Trials(data, model, penalty).trial, range(5))
            errors.append(np.mean([fold.error(fold.fit(np.arange(40))) for fold in folds]))
        assert fold_losses(fit_linear, data).mean() < 1.05 * min(errors)


@pytest.mark.filterwarnings("ignore:.*leak")
def test_the_judging_model_copes_with_separation_and_copies():
    frame = table(200, 3)
    data = fs.Dataset(frame.assign(y=frame["x00000"] > 0, copy=frame["x00000"]), "y")
    assert fold_losses(fit_linear, data).mean() < 0.2


@pytest.mark.parametrize("shape", [TALL, WIDE])
@pytest.mark.parametrize("plan", [{}, {"time": "day"}])
@pytest.mark.parametrize(
    ("model", "classes"), [("ridge", 0), ("svm", 0), ("svm", 2), ("logistic", 3)]
)
def test_a_fold_that_shares_the_rows_fits_as_if_it_had_a_copy(shape, plan, model, classes):
    frame = table(*shape, classes=classes, categories=0.2, gaps=0.05)
    data = fs.Dataset(frame.assign(day=np.arange(len(frame))[::-1]), "y", warn=False, **plan)
    (design, terms), (train, test) = design_matrix(data), data.plan.splits[2]
    terms -= terms[train].mean(axis=0)
    solver = linear_solver(model, np.asfortranarray(terms[train]), data.y[train], classes, 1.0)
    alone = LinearModel(design, terms[train], solver, solver.fit(np.arange(terms.shape[1])))
    error = row_losses(data.y[test], solver.predict(alone.fit, terms[test])).mean()

    trial = Trials(data, model).on_rows(2)
    shared = trial.fit(np.arange(len(data.names)))
    assert trial.error(shared) == pytest.approx(error, rel=2e-3)
    np.testing.assert_allclose(trial.importance(shared), alone.importance, atol=1e-3)
