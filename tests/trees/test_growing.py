"""The bins, the grower and the plain tree, against NumPy, scikit-learn and brute force."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import featsel_core as fs
from benchmarks.tables import table
from featsel_core.data.samples import SAMPLES
from featsel_core.models.trees.bins import GAP, fit_bins
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.growing import Limits, grow
from featsel_core.models.trees.nodes import LEAF
from featsel_core.models.trees.tree import MOST_BINS, Tree, fit_tree


@pytest.mark.parametrize("most", [2, 7, 255, 4095])
def test_codes_are_numpys_search_among_the_edges(most):
    data = fs.Dataset(table(600, 4, gaps=0.1).round(2), "y")
    bins = fit_bins(data, most)
    for j, codes in enumerate(bins.codes(data.x)):
        column, edges = data.x[:, j], bins.edges[bins.starts[j] :][: bins.counts[j]]
        assert (codes == np.where(np.isnan(column), GAP, 1 + np.searchsorted(edges, column))).all()
        values = len(np.unique(column[~np.isnan(column)]))
        assert 0.8 * min(most, values) <= len(edges) + 1 <= min(most, values)


def test_the_bins_of_some_columns_give_those_columns_codes():
    data, some = fs.Dataset(table(300, 6, categories=0.4, gaps=0.1), "y"), np.array([5, 0, 3, 0])
    coded = Coded.of(data)
    np.testing.assert_array_equal(coded.bins.only(some).codes(data.x[:, some]), coded.codes[some])


def test_a_bulk_of_equal_values_leaves_the_other_bins_to_the_rest():
    rng = np.random.default_rng(0)
    rest = rng.random(2000)
    frame = pd.DataFrame({"low": np.r_[np.zeros(18000), rest], "high": np.r_[np.ones(18000), rest]})
    assert (fit_bins(fs.Dataset(frame.assign(y=rng.random(20000)), "y")).sizes > 200).all()


@pytest.mark.parametrize(
    ("classes", "criterion"),
    [(0, "squared_error"), (2, "gini"), (2, "entropy"), (4, "gini"), (4, "entropy")],
)
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_a_tree_is_scikit_learns(classes, criterion, gaps):
    data = fs.Dataset(table(1500, 6, classes, gaps=gaps), "y")
    limits = {"criterion": criterion, "max_depth": 4}
    kind = DecisionTreeClassifier if classes else DecisionTreeRegressor
    peer = kind(**limits, min_samples_leaf=25, random_state=0).fit(data.x, data.y)
    expected = peer.predict_proba(data.x) if classes else peer.predict(data.x)
    assert fit_tree(data, **limits, min_leaf=25).predict(data.x) == pytest.approx(expected)
    ours = fs.DecisionTree(criterion=criterion if classes else "gini", max_depth=4, min_leaf=25)
    assert ours.run(data).table["impurity"].to_numpy() == pytest.approx(peer.feature_importances_)


def test_repeated_rows_count_as_weights():
    data = fs.Dataset(table(200, 3), "y")
    rows = np.random.default_rng(0).integers(200, size=200)
    coded = Coded.of(data)
    grown = grow(coded, rows, Limits(max_depth=3))
    peer = DecisionTreeRegressor(max_depth=3, random_state=0).fit(data.x[rows], data.y[rows])
    tree = Tree.of(grown, coded.bins, coded.in_own_units(grown.value))
    assert tree.predict(data.x[rows]) == pytest.approx(peer.predict(data.x[rows]))


@pytest.mark.parametrize("seed", range(5))
def test_a_category_splits_into_the_best_of_all_sets_of_levels(seed):
    rng = np.random.default_rng(seed)
    level = rng.integers(8, size=300)
    y = rng.normal(size=8)[level] + rng.normal(size=300)
    data = fs.Dataset(pd.DataFrame({"kind": np.array(list("abcdefgh"))[level], "y": y}), "y")
    sides = (np.isin(level, left) for k in range(1, 5) for left in combinations(range(8), k))
    least = min(y[side].var() * side.sum() + y[~side].var() * (~side).sum() for side in sides)
    assert np.sum((y - fit_tree(data, max_depth=1).predict(data.x)) ** 2) == pytest.approx(least)


def test_noise_with_many_levels_does_not_take_the_first_split():
    rng = np.random.default_rng(0)
    weak, levels = rng.integers(2, size=3000), rng.integers(400, size=3000)
    frame = pd.DataFrame({"levels": levels, "weak": weak, "y": 0.3 * weak + rng.normal(size=3000)})
    data = fs.Dataset(frame, "y", categorical=["levels"], include=["levels"])
    assert data.names[fit_tree(data, max_depth=1).feature[0]] == "weak"


def test_a_real_category_of_a_thousand_levels_is_learnt():
    rng = np.random.default_rng(0)
    levels = rng.integers(1000, size=20_000)
    effect = rng.choice([-1.0, 1.0], 1000)[levels]
    frame = pd.DataFrame({"levels": levels, "y": effect + 0.5 * rng.normal(size=20_000)})
    data = fs.Dataset(frame, "y", categorical=["levels"], include=["levels"])
    assert np.mean(np.sign(fit_tree(data, max_depth=1).predict(data.x)) == effect) > 0.99


def test_the_plain_tree_sends_new_rows_where_the_coded_one_does():
    data = fs.Dataset(table(1200, 6, 3, categories=0.5, gaps=0.2), "y")
    train, new = data.take(np.arange(600)), data.x[600:].copy()
    new[::7] = np.nan  # gaps, and levels never seen
    coded = Coded.of(train, MOST_BINS)
    grown, expected = grow(coded, np.arange(600), Limits()), np.zeros((600, 3))
    grown.add_values(coded.bins.codes(new), np.arange(600), expected)
    assert (Tree.of(grown, coded.bins, grown.value).predict(new) == expected).all()


def test_a_value_midway_between_two_seen_goes_the_same_way_in_any_unit():
    steps = np.arange(200.0)
    for shift, scale in [(0, 1), (1e9, 0.1), (-7.3, 1e-3), (0, 1e-200)]:
        frame = pd.DataFrame({"x": shift + scale * steps, "y": np.sin(steps)})
        data = fs.Dataset(frame, "y", include=["x"])
        tree = fit_tree(data.take(np.arange(0, 200, 2)))
        assert tree.predict(data.x[1::2]) == pytest.approx(data.y[::2])


def test_a_tree_without_features_is_one_leaf():
    data = SAMPLES["iris"].dataset().only([])
    tree = fit_tree(data)
    assert tree.feature.tolist() == [LEAF]
    assert tree.predict(data.x[:2]) == pytest.approx(np.full((2, 3), 1 / 3))


def test_a_tree_on_some_rows_owes_nothing_to_the_others():
    data, rows = fs.Dataset(table(300, 4, categories=0.3, gaps=0.1), "y"), np.arange(0, 300, 2)
    alone = fit_tree(data.take(rows), min_leaf=5)
    assert fit_tree(data, rows, min_leaf=5).predict(data.x) == pytest.approx(alone.predict(data.x))
