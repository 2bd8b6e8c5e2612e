import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import featsel_core as fs
from featsel_core.embedded.threshold_curve import MOST_THRESHOLDS, threshold_curve

EMBEDDED = [kind() for kind in fs.METHODS.values() if kind.family == "embedded"]


def table(rows, columns, effects=(), seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns))
    y = x[:, : len(effects)] @ np.array(effects) + rng.standard_normal(rows)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


@pytest.mark.parametrize(
    ("method", "classes"),
    [*((method, True) for method in EMBEDDED), (fs.Lasso(), False), (fs.DecisionTree(), False)],
    ids=repr,
)
def test_the_best_threshold_keeps_the_planted_columns(method, classes):
    frame = table(300, 5, [3, -2])
    data = fs.Dataset(frame.assign(y=frame["y"] > 0) if classes else frame, "y")
    result = method.run(data)
    found = threshold_curve(result, data)
    assert {"x0", "x1"} <= set(result.keep(threshold=found.best_threshold).selected)
    kept = [len(result.keep(threshold=value).selected) for value in found.curve.settings]
    assert kept == list(found.sizes)
    assert kept[:3] == [0, 1, 2]
    assert found.curve.mean[2] < 0.7 * found.curve.mean[0]


def test_a_fold_is_scored_on_its_own_choice_of_columns():
    data = fs.Dataset(table(80, 8, [1, 0.5, 0.3]), "y")
    result = fs.Ridge().run(data)
    found = threshold_curve(result, data, model="ols")
    train, test = data.plan.splits[1]
    own = fs.Ridge().run(data.take(train)).table["score"]
    own *= result.table["score"].sum() / own.sum()
    for at, threshold in enumerate(found.curve.settings[2:], start=2):
        x = data.only(own.index[own > threshold]).x
        guessed = LinearRegression().fit(x[train], data.y[train]).predict(x[test])
        assert found.curve.by_fold[at, 1] == pytest.approx(np.mean((data.y[test] - guessed) ** 2))


def test_noise_cannot_be_selected_into_signal():
    data = fs.Dataset(table(80, 1000), "y")
    found = threshold_curve(fs.Ridge().run(data), data)
    assert len(found.sizes) == MOST_THRESHOLDS
    assert found.sizes[-1] == 1000
    assert found.curve.mean.min() > 0.9 * found.curve.mean[0]


def test_with_nothing_above_zero_there_is_only_the_empty_model():
    data = fs.Dataset(table(80, 5), "y")
    found = threshold_curve(fs.Lasso().run(data), data)
    assert (list(found.sizes), found.best_threshold) == ([0], 0)
