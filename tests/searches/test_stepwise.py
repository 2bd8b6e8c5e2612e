"""Stepwise selection against published paths and against refitting every candidate."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression

import featsel_core as fs
from benchmarks.planted import PROBLEMS
from benchmarks.tables import table
from featsel_core.data.design import design_matrix
from featsel_core.data.samples import SAMPLES
from featsel_core.wrappers.walk import DROP
from tests.tables import reference

FIRST_STEP = {
    "crim": 7298.384, "zn": 7446.966, "indus": 6579.919, "chas": 8500.715, "nox": 7019.304,
    "rm": 4505.497, "age": 7372.615, "dis": 8051.340, "rad": 7330.823, "tax": 6693.436,
    "ptratio": 6376.768, "black": 7607.520, "lstat": 3917.973,
}  # fmt: skip
FORWARD = {
    "lstat": 3917.973, "rm": 3190.346, "ptratio": 2843.205, "dis": 2762.986, "nox": 2601.061,
    "black": 2544.397, "zn": 2512.116, "crim": 2491.115, "rad": 2473.748, "tax": 2416.770,
    "chas": 2418.641, "indus": 2425.900, "age": 2439.615,
}  # fmt: skip


@pytest.fixture(scope="module")
def boston():
    return SAMPLES["boston"].dataset()


def moves(result):
    return [result.details.names[step.moved] for step in result.details.steps]


def test_bostons_first_step_by_fold(boston):
    first = fs.Stepwise().run(boston).details.candidates(0, summed=True)
    by_fold = [6483.559, 7896.243, 6335.429, 7257.351, 8519.340]
    np.testing.assert_allclose(first.loc["crim"].iloc[:5], by_fold, atol=5e-4)
    assert first["mean"].round(3).to_dict() == FIRST_STEP


def test_boston_forward(boston):
    result = fs.Stepwise(rule="best").run(boston)
    taken = [result.details.candidates(step, summed=True)["mean"].head(1) for step in range(13)]
    assert list(pd.concat(taken).round(3).items()) == list(FORWARD.items())
    assert result.selected == list(FORWARD)[:10]
    assert all(result.keep(top=k).selected == list(FORWARD)[:k] for k in range(14))
    assert fs.Stepwise().run(boston).selected == list(FORWARD)[:5]


def test_boston_backward(boston):
    dropped = "age indus chas zn crim tax rad black nox dis ptratio rm lstat"
    assert " ".join(moves(fs.Stepwise(direction="backward").run(boston))) == dropped


@pytest.mark.parametrize("criterion", ["aic", "bic"])
@pytest.mark.parametrize(("direction", "own"), [("forward", "CRBI"), ("backward", "CRuns")])
def test_hitters_at_size_seven(criterion, direction, own):
    data = fs.Dataset(reference("hitters.csv"), "Salary")
    result = fs.Stepwise(direction=direction, criterion=criterion).run(data)
    shared = {"AtBat", "Hits", "Walks", "CWalks", "Division", "PutOuts"}
    assert set(result.keep(top=7).selected) == {*shared, own}
    assert [len(result.keep(top=k).selected) for k in range(20)] == list(range(20))


def test_going_both_ways_undoes_forwards_mistake_on_credit():
    data = fs.Dataset(reference("credit.csv"), "Balance", exclude=["ID"])
    forward, both = (
        set(fs.Stepwise(direction=way, criterion="bic").run(data).keep(top=4).selected)
        for way in ("forward", "both")
    )
    assert forward == {"Income", "Limit", "Rating", "Student"}
    assert both == {"Income", "Limit", "Cards", "Student"}


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("plan", [{}, {"time": "when"}])
def test_every_candidates_error_is_that_of_a_refit_on_a_singular_table(direction, plan):
    frame = table(150, 6, categories=0.34, gaps=0.05)
    frame = frame.assign(
        copy=frame["x00000"], a=frame["x00003"].fillna(0), b=frame["x00004"].fillna(0)
    )
    frame = frame.assign(total=frame["a"] + frame["b"], **dict.fromkeys(plan.values(), range(150)))
    data = fs.Dataset(frame, "y", include=["copy", "a", "b", "total"], **plan)
    design, terms = design_matrix(data)

    def error(features, train, test):
        x = terms[:, np.isin(design.owner, features)]
        x, y = x - x[train].mean(axis=0), data.y - data.y[train].mean()
        return np.mean((y[test] - x[test] @ np.linalg.lstsq(x[train], y[train], 1e-9)[0]) ** 2)

    for step in fs.Stepwise(direction=direction).run(data).details.steps:
        for candidate, errors in zip(step.candidates, step.errors, strict=True):
            features = np.setxor1d(step.before, [candidate])
            expected = [error(features, *split) for split in data.plan.splits]
            np.testing.assert_allclose(errors, expected, rtol=2e-3)


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_steps_are_scikit_learns(direction, classes):
    data = fs.Dataset(table(300, 7, classes=classes), "y")
    peer = SequentialFeatureSelector(
        LogisticRegression(tol=1e-8),
        n_features_to_select=5,
        direction=direction,
        scoring="neg_log_loss",
        cv=data.plan.splits,
    ).fit(design_matrix(data)[1], data.y)
    kept = fs.Stepwise(direction=direction, size=5).run(data).selected
    assert sorted(kept) == list(np.array(data.names)[peer.get_support()])


@pytest.mark.parametrize("classes", [2, 3])
def test_bic_for_classes_is_that_of_the_unpenalised_fit(classes):
    data = fs.Dataset(table(400, 6, classes=classes), "y")
    path = fs.Stepwise(criterion="bic").run(data).details
    x = data.x[:, path.subset(3)]
    shares = LogisticRegression(C=1e9, tol=1e-9).fit(x, data.y).predict_proba(x)
    expected = -2 * np.log(shares[np.arange(400), data.y]).sum() + 4 * (classes - 1) * np.log(400)
    assert path.curve.mean[3] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("problem", ["linear", "logistic", "wide"])
def test_extended_bic_finds_the_planted_columns_and_stops(problem):
    frame, task, truth = PROBLEMS[problem](0)
    result = fs.Stepwise(direction="both", criterion="ebic").run(fs.Dataset(frame, "y", task=task))
    assert set(result.selected) == truth
    assert result.details.sizes[-1] <= len(truth) + 4
    assert sorted(result.table["rank"]) == list(range(1, frame.shape[1]))


def test_a_stand_in_is_dropped_once_the_real_columns_are_in():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((2000, 4)), columns=list("abcd"))
    signal = frame["a"] + frame["b"] + frame["c"]
    frame["near"] = signal + rng.standard_normal(2000)
    frame["y"] = signal + rng.logistic(size=2000) > 0
    result = fs.Stepwise(direction="both", criterion="bic").run(fs.Dataset(frame, "y"))
    assert moves(result)[0] == "near"
    assert any(step.change == DROP for step in result.details.steps)
    assert set(result.selected) == {"a", "b", "c"}


@pytest.mark.parametrize("criterion", ["aic", "bic", "ebic"])
@pytest.mark.parametrize("task", ["separable", "exact"])
@pytest.mark.filterwarnings("ignore:.*leak")
def test_a_perfect_fit_ends_the_choice(criterion, task):
    frame = table(300, 8)
    target = frame["x00002"] > 0 if task == "separable" else 3 * frame["x00002"]
    frame["x00002"] += 0.3 * (target if task == "separable" else 0)
    data = fs.Dataset(frame.assign(y=target), "y", include=["x00002"])
    assert fs.Stepwise(criterion=criterion).run(data).selected == ["x00002"]


@pytest.mark.parametrize("criterion", ["bic", "ebic"])
@pytest.mark.parametrize("kind", ["groups", "time"])
def test_criteria_allow_for_related_rows(criterion, kind):
    rng = np.random.default_rng(0)
    if kind == "groups":
        unit = np.arange(1200) // 30
        slow = rng.standard_normal((40, 9))[unit]
    else:
        unit, slow = np.arange(1200), rng.standard_normal((1200, 9)).cumsum(axis=0) / 15
    frame = pd.DataFrame(slow[:, 1:]).add_prefix("slow").assign(real=rng.standard_normal(1200))
    frame["y"] = slow[:, 0] + frame["real"] + 0.3 * rng.standard_normal(1200)
    method = fs.Stepwise(criterion=criterion)
    shuffled = fs.Dataset(frame.sample(frac=1, random_state=0), "y")
    assert len(method.run(shuffled).selected) > 2
    result = method.run(fs.Dataset(frame.assign(unit=unit), "y", **{kind: "unit"}))
    assert result.selected == ["real"]
    assert "dependent_rows" in [notice.kind for notice in result.notices]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"criterion": "aic"}, "ebic"),
        ({"criterion": "bic"}, "ebic"),
        ({"direction": "backward"}, "RFE"),
        ({"criterion": "ebic", "model": "forest"}, "cv"),
    ],
)
def test_a_search_with_no_meaning_names_the_alternative(options, remedy):
    with pytest.raises(fs.DataError, match=remedy):
        fs.Stepwise(**options).run(fs.Dataset(table(30, 60), "y"))


@pytest.mark.parametrize("criterion", ["cv", "ebic"])
def test_a_wide_search_does_not_run_on_into_the_noise(criterion):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((80, 5000))).add_prefix("x")
    frame["y"] = frame.iloc[:, :8] @ 1.5 ** np.arange(8) + 0.5 * rng.standard_normal(80)
    kept = fs.Stepwise(criterion=criterion).run(fs.Dataset(frame, "y")).selected
    assert set(kept) == set(frame.columns[:8])
