import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model, metrics, model_selection

import featsel_core as fs
from featsel_core import regression as lab
from featsel_core.regression.diagnostics import Quantiles, residual_pattern
from featsel_core.regression.standings import MEAN_ONLY
from tests.regression.tables import dataset, planted


def test_the_leaderboard_has_every_model_and_agrees_with_scikit_learn(diabetes):
    table = lab.leaderboard(diabetes).table
    assert set(table.index) == {MEAN_ONLY, *(kind.title for kind in lab.MODELS.values())}
    assert table["held-out RMSE"].is_monotonic_increasing
    x, y, peer = diabetes.x, diabetes.y, linear_model.LinearRegression()
    held_out = model_selection.cross_val_predict(peer, x, y, cv=diabetes.plan.splits)
    for side, predicted in ("held-out", held_out), ("training", peer.fit(x, y).predict(x)):
        measures = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
        expected = [
            *(measure(y, predicted) for measure in measures),
            stats.pearsonr(y, predicted)[0],
        ]
        names = [f"{side} {measure}" for measure in ("RMSE", "MAE", "R²", "correlation")]
        assert table.loc["Least squares", names].tolist() == pytest.approx(expected)


def test_a_model_that_does_not_apply_says_why_and_noise_has_no_winner():
    data = dataset(planted(60, 50, lambda x: 0))
    board = lab.leaderboard(data, [lab.LocallyWeighted(), lab.Ridge(), lab.LeastSquares()])
    assert "at most 40 terms" in board.table["note"]["Locally weighted"]
    assert board.sentence.startswith("No model")


def test_tuning_never_sees_the_held_out_rows(diabetes):
    test = diabetes.plan.splits[0][1]
    y = diabetes.y.copy()
    y[test] = 1000 * np.sin(test)
    first, second = (lab.judge(lab.Ridge(), data) for data in (diabetes, diabetes.changed(y=y)))
    assert_allclose(first.held_out.predicted[: len(test)], second.held_out.predicted[: len(test)])


def test_a_selection_is_repeated_inside_each_fold():
    data = dataset(planted(60, 1000, lambda x: 0))
    selection = fs.Correlation().run(data).keep(top=10)
    flattered = lab.judge(lab.LeastSquares(), data.only(selection.selected))
    honest = lab.judge(lab.LeastSquares(), data, after=selection)
    assert honest.held_out.scores.r2 < 0 < 0.3 < flattered.held_out.scores.r2


def line(x):
    return 2 * x[:, 0] - x[:, 1]


CASES = {
    "a line through a wave": (
        lab.LeastSquares(),
        lambda s: lab.KnownCurve(rows=200, seed=s).frame(),
        "high bias",
    ),
    "a missed interaction": (
        lab.LeastSquares(),
        lambda s: planted(300, 4, lambda x: line(x) + 2 * x[:, 2] * x[:, 3], seed=s),
        "high bias",
    ),
    "too large a penalty": (
        lab.Ridge(penalty=1e3),
        lambda s: planted(200, 4, line, seed=s),
        "high bias",
    ),
    "too high a degree": (
        lab.LeastSquares(degree=14),
        lambda s: lab.KnownCurve(rows=25, seed=s).frame(),
        "high variance",
    ),
    "too many columns": (
        lab.LeastSquares(),
        lambda s: planted(70, 35, line, seed=s),
        "high variance",
    ),
    "too deep a tree": (
        lab.RegressionTree(depth=15, min_leaf=1),
        lambda s: planted(200, 4, line, seed=s),
        "high variance",
    ),
    "the right line": (lab.LeastSquares(), lambda s: planted(300, 4, line, seed=s), "balanced"),
    "the right line, much noise": (
        lab.LeastSquares(),
        lambda s: planted(400, 4, line, 4.0, s),
        "balanced",
    ),
    "the right curve": (
        lab.Splines(knots=6),
        lambda s: lab.KnownCurve(rows=200, seed=s).frame(),
        "balanced",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_is_right_and_its_remedies_help(case):
    regressor, table, verdict = CASES[case]
    data = dataset(table(1))
    assert lab.learning_curve(regressor, data).verdict == verdict
    remedies = lab.remedies(regressor, regressor.fit(data), verdict, data)
    if verdict == "balanced":
        assert remedies == []
        return
    assert ("Collect more rows" in [r.advice for r in remedies]) == (verdict == "high variance")
    before, *after = lab.try_remedies(regressor, remedies, data).table["held-out RMSE"]
    assert min(after) < 0.9 * before


def test_a_selection_that_leaves_out_too_much_is_high_bias():
    data, regressor = dataset(planted(200, 4, line, 0.5)), lab.LeastSquares()
    after = fs.Correlation().run(data).keep(top=1)
    assert lab.learning_curve(regressor, data, after=after).verdict == "high bias"
    remedies = lab.remedies(
        regressor, regressor.fit(data, after=after), "high bias", data, after=after
    )
    assert "More columns" in lab.try_remedies(regressor, remedies, data, after=after).sentence


@pytest.mark.parametrize(
    ("signal", "pattern", "shape"),
    [
        (lambda x: x[:, 0] + 0.5 * x[:, 1], "scatter evenly", "bell curve well"),
        (lambda x: 2 * x[:, 0] + x[:, 0] ** 2, "follow a pattern", "lopsided"),
        (lambda x: 3 * x[:, 0] + np.exp(x[:, 0] / 2) * x[:, 1], "fan out", "more common"),
    ],
)
def test_patterns_in_the_residuals_are_named(signal, pattern, shape):
    data = dataset(planted(1000, 2, signal, noise=0.2), exclude=["x001"])
    held_out = lab.judge(lab.LeastSquares(), data).held_out
    assert pattern in residual_pattern(held_out)
    assert shape in Quantiles.of(held_out).sentence


def test_the_trade_off_follows_the_theory():
    trade = lab.KnownCurve(shape="bend", rows=200, noise=2.0).trade_off()
    assert trade.best == 2
    assert trade.squared_bias[2:].max() < 0.01 < 1 < trade.squared_bias[1]
    assert_allclose(trade.variance, 4 * np.arange(1, 17) / 200, rtol=0.25)


def test_two_models_of_a_kind_are_told_apart_by_their_settings(diabetes):
    entrants = [lab.Ridge(), lab.Ridge(penalty=1500.0, interactions=False)]
    names = set(lab.leaderboard(diabetes, entrants).table.index)
    assert names == {"Guessing the mean", "Ridge", "Ridge, penalty λ 1,500, interactions off"}
