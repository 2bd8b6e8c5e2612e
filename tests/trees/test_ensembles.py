"""Forests, boosting and their permutation importance, against the libraries and brute force."""

import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.special import log_softmax, softmax
from scipy.stats import poisson
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import featsel_core as fs
from benchmarks.tables import table
from featsel_core import work
from featsel_core.data import blocks
from featsel_core.models.scoring import row_losses
from featsel_core.models.trees import booster_trees, boosting, groves, permutation
from featsel_core.models.trees.boosting import fit_boosting
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.draws import bootstrap
from featsel_core.models.trees.forest import fit_forest, judge_forest
from featsel_core.models.trees.groves import Settings
from featsel_core.models.trees.growing import Limits, grow
from featsel_core.models.trees.nodes import FEATURE, LEAF
from featsel_core.models.trees.shuffles import Shuffles


def halves(classes, **shape):
    data = fs.Dataset(table(1600, 8, classes, **shape), "y")
    return data.take(np.arange(800)), data.take(np.arange(800, 1600))


def outputs(trees, codes):
    total = np.zeros((codes.shape[1], trees.value.shape[1]))
    trees.add_values(codes, np.arange(len(total)), total)
    return total


@pytest.mark.parametrize("classes", [0, 3])
def test_a_forest_predicts_as_well_as_scikit_learns(classes):
    train, test = halves(classes)
    kind = RandomForestClassifier if classes else RandomForestRegressor
    peer = kind(100, max_features=3, min_samples_leaf=2, random_state=0).fit(train.x, train.y)
    theirs = peer.predict_proba(test.x) if classes else peer.predict(test.x)
    ours = fit_forest(train, min_leaf=3).predict(test.x)
    assert row_losses(test.y, ours).mean() == pytest.approx(
        row_losses(test.y, theirs).mean(), rel=0.04
    )


def test_out_of_bag_error_is_that_on_new_rows():
    train, test = halves(0)
    forest = fit_forest(train)
    on_new = row_losses(test.y, forest.predict(test.x)).mean()
    unseen = judge_forest(train, forest.coded, forest.settings, predict=True).predictions
    assert row_losses(train.y, unseen).mean() == pytest.approx(on_new, rel=0.2)


def test_a_forest_is_the_same_in_groves_of_any_size(monkeypatch):
    train, test = halves(3, categories=0.5, gaps=0.1)
    together = fit_forest(train, trees=7)
    monkeypatch.setattr(groves, "MOST_TREES", 2)
    apart = fit_forest(train, trees=7)
    assert (len(together.groves), len(apart.groves)) == (1, 4)
    np.testing.assert_array_equal(apart.predict(test.x), together.predict(test.x))
    np.testing.assert_array_equal(apart.importance, together.importance)


def test_bootstrap_samples_are_even_and_unrelated():
    draws = bootstrap(np.arange(500), np.random.default_rng(0).integers(2**63, size=400))
    assert (draws.sum(axis=1) == 500).all()
    assert np.bincount(draws.ravel())[:4] / draws.size == pytest.approx(
        poisson.pmf(range(4), 1), abs=0.005
    )
    assert np.abs(draws.mean(axis=0) - 1).max() < 0.22
    assert np.abs(np.triu(np.corrcoef(draws), 1)).max() < 0.25


def test_copies_of_a_row_are_out_of_bag_together():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(150, 7)), columns=[*"abcdef", "y"])
    data = fs.Dataset(pd.concat([frame] * 3), "y")
    for unseen in fit_forest(data, trees=5).groves[0].unseen:
        assert set(unseen.reshape(3, 150).sum(axis=0)) == {0, 3}
    assert fs.RandomForest().run(data).selected == []


def test_under_a_time_plan_trees_are_judged_on_later_rows_alone(monkeypatch):
    frame = table(300, 4).assign(day=np.arange(300))
    data = fs.Dataset(frame, "y", time="day")
    judged = []
    monkeypatch.setattr(Shuffles, "add_each", lambda _, *grove: judged.append(grove))
    judge_forest(data, Coded.of(data), Settings(trees=5))
    [(trees, unseen, _)] = judged
    for root, rows, (past, later) in zip(trees.roots, unseen, data.plan.splits, strict=True):
        assert (trees.cover[root], np.flatnonzero(rows).tolist()) == (len(past), later.tolist())


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_boosting_on_codes_is_xgboost_on_the_values(classes):
    data = fs.Dataset(table(250, 5, classes, gaps=0.1), "y")
    settings = {"max_depth": 2, "learning_rate": 0.3, "base_score": 0.4}
    kind = xgboost.XGBClassifier if classes else xgboost.XGBRegressor
    peer = kind(n_estimators=8, n_jobs=1, **settings).fit(data.x, data.y)
    ours = fit_boosting(data, rounds=8, **settings)
    expected = peer.predict_proba(data.x) if classes else peer.predict(data.x)
    assert ours.predict(data.x) == pytest.approx(expected, abs=1e-4)

    result = fs.XGBoost(rounds=8, rank_by="shap", **settings).run(data).table
    booster = peer.get_booster()
    for measure in ("weight", "gain", "cover", "total_gain"):
        scores = booster.get_score(importance_type=measure)
        assert result[measure].tolist() == pytest.approx(
            [scores.get(f"f{j}", 0) for j in range(5)], rel=1e-3
        )
    shap = np.abs(booster.predict(xgboost.DMatrix(data.x), pred_contribs=True)[..., :-1])
    assert result["shap"].to_numpy() == pytest.approx(shap.reshape(-1, 5).mean(axis=0), rel=1e-3)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_boosted_trees_convert_to_plain_ones(classes, monkeypatch):
    monkeypatch.setattr(booster_trees, "TREES_AT_ONCE", 4)
    train, test = halves(classes, categories=0.5, gaps=0.2)
    x = test.x.copy()
    x[::5] = np.nan
    model = fit_boosting(train, rounds=6)
    margins = np.tile(
        model.base if classes else model.coded.centre + model.base * model.coded.scale, (800, 1)
    )
    for index in range(6 * model.trees_a_round):
        margins[:, index % model.trees_a_round - model.trees_a_round] += model.tree(index).predict(
            x
        )
    expected = softmax(margins, axis=1) if classes else margins[:, 0]
    assert model.predict(x) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("classes", "one_tree"), [(0, False), (0, True), (3, True), (3, False)])
def test_walking_again_from_the_fork_equals_predicting_every_row_again(classes, one_tree):
    data = fs.Dataset(table(2300, 6, classes, categories=0.4, gaps=0.1), "y")
    coded, unseen = Coded.of(data), np.random.default_rng(0).permutation(2300)[:2100]
    trees = (
        fit_forest(data, trees=1).groves[0].trees
        if one_tree
        else fit_boosting(data, rounds=5).nodes
    )

    def mean_loss(codes):
        total, rows = outputs(trees, codes), np.arange(len(unseen))
        if not classes:
            return np.mean((data.y[unseen] - coded.in_own_units(total)) ** 2)
        return -np.mean((total if one_tree else log_softmax(total, axis=1))[rows, data.y[unseen]])

    shuffles = permutation.shuffles_for(data, coded, repeats=2, margins=not one_tree)
    shuffles.add(trees, unseen)
    codes, expected = np.ascontiguousarray(coded.codes[:, unseen]), np.zeros(6)
    for (j, _), shift in np.ndenumerate(shuffles.shifts):
        moved = codes.copy()
        moved[j] = np.roll(codes[j], -1 - int(shift * (len(unseen) - 1)))
        expected[j] += (mean_loss(moved) - mean_loss(codes)) / 2
    assert expected.max() > 0.01
    assert permutation.importance_of([shuffles]).mean == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("fit", [fit_forest, fit_boosting])
def test_importance_puts_the_signal_first(fit):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(800, 3)), columns=["a", "b", "c"])
    frame["coin"], frame["levels"] = (
        rng.integers(2, size=800),
        rng.choice(list("abcdefghijklmnopqrst"), 800),
    )
    data = fs.Dataset(frame.assign(y=frame["coin"] + rng.normal(size=800)), "y")
    model = fit(data.take(np.arange(500)))
    assert data.names[model.importance.argmax()] == "coin"
    assert (
        data.names[permutation.loss_rises(model, data.take(np.arange(500, 800))).argmax()] == "coin"
    )


@pytest.mark.parametrize("classes", [0, 2])
def test_scanning_a_wide_table_grows_the_trees_that_histograms_do(classes, monkeypatch):
    data = fs.Dataset(table(120, 500, classes, gaps=0.1), "y", warn=False)
    train, unseen = data.take(np.arange(80)), data.x[80:]
    assert boosting.is_scanned(train, 255)
    model = fit_boosting(train, rounds=3, max_depth=2)
    walked = outputs(model.nodes, model.coded.bins.codes(unseen))
    walked = softmax(walked, axis=1) if classes else model.coded.in_own_units(walked)
    np.testing.assert_allclose(walked, model.predict(unseen), atol=1e-5)
    monkeypatch.setattr(boosting, "is_scanned", lambda *_: False)
    binned = fit_boosting(train, rounds=3, max_depth=2)
    np.testing.assert_allclose(model.predict(train.x), binned.predict(train.x), atol=1e-5)


def test_a_column_has_the_same_codes_in_any_block_of_columns(monkeypatch):
    data = fs.Dataset(table(300, 7, categories=0.3, gaps=0.1), "y")
    whole = Coded.of(data)
    monkeypatch.setattr(blocks, "_CELLS_AT_ONCE", 600)
    np.testing.assert_array_equal(Coded.of(data).codes, whole.codes)
    np.testing.assert_array_equal(Coded.of(data).bins.edges, whole.bins.edges)


def test_a_long_growth_reports_as_it_goes():
    data, reports = fs.Dataset(table(20_000, 100), "y"), []
    coded = Coded.of(data)
    with work.running(reports.append):
        tree = grow(coded, np.arange(20_000), Limits(min_leaf=50))
    assert len(reports) > 2
    assert tree.cover[tree.tests[:, FEATURE] == LEAF].sum() == 20_000


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_merging_rows_that_share_their_codes_grows_the_same_trees(classes, monkeypatch):
    frame = table(2000, 2, classes, categories=0.5, gaps=0.1)
    data = fs.Dataset(frame.round({"x00001": 0}), "y", warn=False)
    merged = fit_boosting(data, rounds=5, max_depth=2)
    assert len(boosting._merged(merged.coded.codes, merged.coded.y, merged.coded)[1]) < 200
    monkeypatch.setattr(boosting, "_merged", lambda codes, y, _: (codes, y, None))
    monkeypatch.setattr(boosting, "FEW_CELLS", 0)
    plain = fit_boosting(data, rounds=5, max_depth=2)
    np.testing.assert_allclose(merged.predict(data.x), plain.predict(data.x), atol=1e-5)
    np.testing.assert_allclose(merged.nodes.cover, plain.nodes.cover, rtol=1e-4)
