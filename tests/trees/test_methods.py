"""The five tree methods: reference values, planted signal, noise and awkward tables."""

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from benchmarks.tables import table
from featsel_core.data.samples import SAMPLES
from featsel_core.embedded.trees import ranked_by
from featsel_core.embedded.xgboost import with_shap
from featsel_core.wrappers import boruta
from tests.tables import real_file

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

EMBEDDED = [fs.DecisionTree(), fs.RandomForest(), fs.XGBoost(rounds=20, learning_rate=0.3)]
ALL = [*EMBEDDED, fs.ForestElimination(trees=50), fs.Boruta(trees=30, rounds=20)]
MADELON = [29, 49, 65, 106, 129, 154, 242, 282, 319, 337, 339, 379, 434, 443, 452, 454, 456, 473]
MADELON += [476, 494]


def noise(rows, columns, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=[*(f"x{j}" for j in range(columns)), "y"])


def test_xgboosts_measures_on_the_fifteen_rows():
    method = fs.XGBoost(max_depth=10, rounds=10, learning_rate=0.3, base_score=0.5)
    found = method.run(SAMPLES["fifteen_rows"].dataset()).table
    assert found["weight"].tolist() == [1, 3, 5, 2]
    assert found["gain"].tolist() == pytest.approx([0.44055, 1.84958, 1.95553, 1.49295], abs=5e-6)
    assert found["cover"].tolist() == pytest.approx([2.89962, 3.34311, 3.23910, 2.75730], abs=5e-6)


@pytest.mark.parametrize("min_leaf", [None, 1])
def test_the_full_trees_impurity_on_the_fifteen_rows(min_leaf):
    found = fs.DecisionTree(min_leaf=min_leaf).run(SAMPLES["fifteen_rows"].dataset()).table
    assert found["impurity"].tolist() == pytest.approx([0, 0.5556, 0.4444, 0], abs=5e-5)


def test_boruta_finds_madelons_real_columns():
    kept = set(fs.Boruta().run(fs.Dataset(pd.read_csv(real_file("madelon.csv")), "Y")).selected)
    real = {f"X{number}" for number in MADELON}
    assert len(kept & real) >= 18
    assert len(kept - real) <= 2


@pytest.mark.parametrize("method", ALL[1:], ids=repr)
def test_columns_that_matter_only_together_are_found(method):
    frame = noise(800, 6)
    result = method.run(fs.Dataset(frame.assign(y=frame["x1"] * frame["x4"] > 0), "y"))
    assert set(result.selected) == {"x1", "x4"}


@pytest.mark.parametrize("method", [*EMBEDDED, fs.ForestElimination(share=0.5)], ids=repr)
def test_two_thousand_columns_of_noise_keep_next_to_nothing(method):
    frame = noise(62, 2000)
    assert len(method.run(fs.Dataset(frame.assign(y=frame["y"] > 0), "y")).selected) <= 1


@pytest.mark.parametrize("method", EMBEDDED, ids=repr)
def test_a_class_too_rare_to_win_a_leaf_is_still_signal(method):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(2, size=(4000, 3)), columns=["a", "b", "risk"])
    frame["y"] = rng.random(4000) < 0.01 + 0.12 * frame["risk"]
    assert method.run(fs.Dataset(frame, "y")).selected == ["risk"]


def test_impurity_flatters_many_valued_noise_and_permutation_does_not():
    frame = noise(500, 2)
    frame["coin"] = np.arange(500) % 2
    data = fs.Dataset(frame.assign(y=frame["y"] + 0.7 * frame["coin"]), "y")
    result = fs.RandomForest().run(data)
    assert result.selected == ["coin"]
    assert ranked_by(result, data, "impurity").table.loc["coin", "rank"] == 3


@pytest.mark.parametrize("method", EMBEDDED, ids=repr)
def test_any_measure_ranks_without_a_refit_as_it_does_with_one(method, monkeypatch):
    data = fs.Dataset(table(200, 14, 2), "y")
    result = method.run(data)
    for measure in method.measures:
        with monkeypatch.context() as patch:
            patch.setattr(type(method), "fit", None)
            other = ranked_by(result, data, measure)
        assert other.table["score"].equals(other.table[measure])
        assert other.table.equals(other.again(data).table)


def test_shap_is_a_later_call_that_keeps_the_cut():
    data = SAMPLES["iris"].dataset()
    result = fs.XGBoost(rounds=5).run(data).keep(top=1)
    fuller = with_shap(result, data)
    assert "shap" not in result.table
    assert fuller.table.drop(columns="shap").equals(result.table)
    assert fuller.table["shap"].idxmax().startswith("petal")


@pytest.mark.parametrize(
    "method", [fs.DecisionTree(min_leaf=50), fs.RandomForest(min_leaf=50), fs.XGBoost()], ids=repr
)
def test_trees_that_never_split_score_zero_and_say_so(method):
    data = fs.Dataset(noise(20, 3).assign(y=np.arange(20) % 2), "y").take(np.arange(6))
    for measure in method.measures:
        result = ranked_by(method.run(data), data, measure)
        assert (result.table["score"] == 0).all()
        assert result.selected == []
        assert [notice.kind for notice in result.notices] == ["nothing_learned"]


@pytest.mark.parametrize("method", ALL, ids=repr)
def test_an_offset_of_a_billion_and_a_tiny_target_change_nothing(method):
    frame = table(300, 4).round(2)
    expected = method.run(fs.Dataset(frame, "y"))
    moved = (frame + 1e9).assign(y=frame["y"] * 1e-9)
    assert expected.selected
    assert method.run(fs.Dataset(moved, "y")).table["rank"].equals(expected.table["rank"])


@pytest.mark.parametrize("method", ALL, ids=repr)
@pytest.mark.parametrize("classes", [0, 2, 5])
def test_scraps_of_a_table_get_an_answer(method, classes):
    data = fs.Dataset(table(120, 4, classes, categories=0.5, gaps=0.3), "y")
    one_value = np.flatnonzero(data.y == data.y[0])
    scraps = [
        data.take(np.arange(12)),
        data.only(data.names[:1]),
        data.take(np.r_[one_value, one_value]),
    ]
    for scrap in scraps:
        assert method.run(scrap).table["score"].notna().tolist() == scrap.varies.tolist()


def test_a_long_table_is_sampled_unless_all_rows_are_asked_for(monkeypatch):
    monkeypatch.setattr(fs.DecisionTree, "most_rows", 200)
    data = fs.Dataset(table(500, 4), "y")
    some, whole = fs.DecisionTree().run(data), fs.DecisionTree(all_rows=True).run(data)
    assert (some.details.tree.cover[0], [n.kind for n in some.notices]) == (200, ["sampled"])
    assert (whole.details.tree.cover[0], whole.notices) == (500, [])


def test_bad_settings_are_refused():
    with pytest.raises(fs.DataError, match="probability"):
        fs.XGBoost(base_score=3).run(SAMPLES["fifteen_rows"].dataset())
    with pytest.raises(fs.DataError, match="'impurity'"):
        fs.RandomForest(rank_by="gain")


def test_elimination_drops_a_share_down_to_the_fewest_and_keeps_the_lowest_error():
    data = fs.Dataset(table(400, 16), "y")
    result = fs.ForestElimination(share=0.5, smallest=3, trees=50).run(data)
    path = result.details
    assert path.sizes == [0, 3, 4, 8, 16]
    assert set(result.selected) == set(path.columns(path.sizes[path.curve.mean.argmin()]))
    assert len(fs.ForestElimination(size=5, trees=20).run(data).selected) == 5


@pytest.mark.parametrize("kind", [fs.ForestElimination, fs.Boruta])
def test_a_pinned_column_stays_and_ranks_first(kind):
    frame = noise(300, 4)
    result = kind(pinned=["x3"], trees=50).run(
        fs.Dataset(frame.assign(y=frame["y"] + 2 * frame["x0"]), "y")
    )
    assert result.selected[:2] == ["x3", "x0"]


def test_boruta_names_what_too_few_rounds_leave_undecided():
    result = fs.Boruta(rounds=3).run(SAMPLES["iris"].dataset())
    assert result.selected == []
    assert set(result.notices[0].columns) == set(result.table.index)


def test_shadows_hold_the_same_values_and_stay_constant_within_groups():
    group = np.tile(np.arange(20), 10)
    shadows = np.array([group, np.arange(200) // 20], dtype=np.uint16)
    columns = shadows.copy()
    boruta._shuffle(shadows, group, np.random.default_rng(0))
    assert (np.sort(shadows) == np.sort(columns)).all()
    assert (shadows != columns).mean(axis=1).min() > 0.7
    assert (pd.Series(shadows[0]).groupby(group).nunique() == 1).all()
