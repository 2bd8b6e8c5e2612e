import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import featsel_core as fs
from featsel_core.compare.held_out import HeldOut
from featsel_core.compare.metrics import METRICS, choose_metric
from featsel_core.compare.scorer import Scorer, focus_position
from featsel_core.compare.stability import stability


def scorer(y, metric, guessed=None, fold=None, cluster=None):
    fold = np.zeros(len(y), int) if fold is None else fold
    cluster = np.arange(len(y)) if cluster is None else cluster
    return Scorer(HeldOut(y, guessed, fold, cluster), METRICS[metric], focus=1)


def with_target(y):
    return fs.Dataset(pd.DataFrame({"x": np.sin(np.arange(len(y))), "y": y}), "y")


@pytest.mark.parametrize("seed", range(3))
def test_class_metrics_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet([3, 2, 1], 25)[rng.integers(25, size=300)]  # with ties
    y = (chances.cumsum(axis=1) < rng.random((300, 1))).sum(axis=1)
    shares, named = np.tile([0.5, 0.3, 0.2], (300, 1)), chances.argmax(axis=1)
    expected = {
        "accuracy": metrics.accuracy_score(y, named),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, (chances / shares).argmax(axis=1)),
        "auc": metrics.roc_auc_score(y == 1, chances[:, 1]),
        "average_precision": metrics.average_precision_score(y == 1, chances[:, 1]),
        "f1": metrics.f1_score(y == 1, named == 1),
        "log_loss": metrics.log_loss(y, chances),
    }
    found = {name: scorer(y, name, shares).score(chances) for name in expected}
    assert found == pytest.approx(expected)


def test_number_metrics_match_scikit_learn_far_from_zero():
    y, miss = np.random.default_rng(0).standard_normal((2, 200))
    y, predicted = y + 1e8, y + 1e8 + miss / 2
    expected = {
        "r2": metrics.r2_score(y, predicted),
        "rmse": metrics.root_mean_squared_error(y, predicted),
        "mae": metrics.mean_absolute_error(y, predicted),
    }
    assert {name: scorer(y, name).score(predicted) for name in expected} == pytest.approx(expected)


def test_guessing_has_an_auc_of_one_half_though_folds_guess_differently():
    data = pd.DataFrame(
        {"x": np.sin(np.arange(103)), "t": range(103), "y": np.arange(103) % 4 == 0}
    )
    held = HeldOut.of(fs.Dataset(data, "y", time="t"))
    assert np.ptp(held.guessed[:, 1]) > 0
    assert Scorer(held, METRICS["auc"], 1).score(held.guessed) == 0.5


def test_the_margin_of_a_mean_is_the_textbook_interval():
    from scipy import stats

    y = np.random.default_rng(0).exponential(size=80)
    expected = stats.t.ppf(0.975, 79) * stats.sem(y)
    assert scorer(y, "mae").margin(np.zeros(80)) == pytest.approx(expected)


def test_copies_of_rows_do_not_narrow_the_margin():
    y = np.random.default_rng(0).exponential(size=40)
    copied = scorer(np.repeat(y, 10), "mae", cluster=np.arange(400) // 10)
    assert copied.margin(np.zeros(400)) == pytest.approx(scorer(y, "mae").margin(np.zeros(40)))


def test_a_perfect_score_on_few_rows_is_not_certain():
    y = np.arange(20) % 2
    assert scorer(y, "accuracy").margin(np.eye(2)[y]) == pytest.approx(0.15)


@pytest.mark.parametrize(
    ("y", "metric"),
    [
        (np.cos(np.arange(60)), "r2"),
        (np.arange(60) % 3, "accuracy"),
        (np.arange(60) % 6 == 0, "auc"),
        (np.minimum(np.arange(60) % 10, 2), "balanced_accuracy"),
    ],
)
def test_the_default_metric_suits_the_task_and_the_balance(y, metric):
    assert choose_metric(with_target(y)) == metric


def test_the_class_of_interest_is_the_rare_one_or_else_the_later():
    assert focus_position(with_target(np.where(np.arange(60) % 6, "ok", "fraud"))) == 0
    assert focus_position(with_target(np.where(np.arange(61) % 2, "No", "Yes"))) == 1


def test_stability_follows_nogueira():
    same = np.tile([True, True, False, False], (3, 1))
    assert stability(same) == 1
    # Variances 0, 1/3, 1/3 and 0 against (1/2)(1/2).
    assert stability(np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0]], bool)) == pytest.approx(
        1 / 3
    )
    by_chance = np.random.default_rng(0).random((5, 20_000)) < 0.3
    assert stability(by_chance) == pytest.approx(0, abs=0.01)
    assert np.isnan(stability(np.ones((3, 4), bool)))


@pytest.mark.parametrize(
    ("metric", "value", "margin", "text"),
    [
        ("r2", -0.002, 0.02, "0.00"),
        ("r2", 0.9961, 0.002, "0.996"),
        ("accuracy", 0.815, 0.004, "81.5%"),
        ("rmse", 28512.3, 4100.0, "28,512"),
        ("mae", 0.001234, 0.0002, "0.00123"),
    ],
)
def test_a_score_is_written_to_the_precision_of_its_margin(metric, value, margin, text):
    assert METRICS[metric].written(value, margin) == text
