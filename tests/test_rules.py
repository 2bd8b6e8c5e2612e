"""Every entry of fs.METHODS is held to the nine rules in docs/architecture.md."""

import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core import work

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TASKS = ["regression", "binary", "multiclass"]
SIGNAL = {"line", "kind", "absent"}


@pytest.fixture(params=fs.METHODS)
def method(request):
    return fs.METHODS[request.param]()


@pytest.fixture(params=[name for name in fs.METHODS if name != "Variance"])
def supervised(request):
    """Variance never looks at the target, so the rules about signal do not bind it."""
    return fs.METHODS[request.param]()


def target(values, task):
    if task == "regression":
        return values
    return pd.qcut(values, 2 if task == "binary" else 3, labels=False).astype(str)


@cache
def table(task, rows=400, seed=0):
    rng = np.random.default_rng(seed)
    kind, absent = rng.integers(4, size=rows), rng.random(rows) < 0.4
    frame = pd.DataFrame(rng.normal(size=(rows, 4)), columns=["line", "absent", "noise", "seven"])
    # The middle codes are the extremes, so a method that reads codes as numbers sees nothing.
    y = frame["line"].to_numpy() + np.array([0, 1.5, -1.5, 0.5])[kind] + 2 * absent
    y += 0.5 * rng.normal(size=rows)
    frame["absent"] = frame["absent"].mask(absent)
    frame["seven"] = np.where(np.arange(rows) < 7, y, np.nan)  # perfect, on seven rows
    frame["kind"] = np.array(list("abcd"))[kind]
    frame["many levels"] = [f"level {level}" for level in rng.integers(60, size=rows)]
    frame["coin"] = rng.integers(2, size=rows)
    return frame.assign(y=target(y, task))


@cache
def dataset(task):
    return fs.Dataset(table(task), "y")


@cache
def selection(method, task):
    return method.run(dataset(task))


def assert_same(one, other, scores=True):
    ours, theirs = one.table, other.table.loc[one.table.index]
    assert ours["rank"].tolist() == theirs["rank"].tolist()
    assert one.selected == other.selected
    if scores:
        assert ours["score"].to_numpy() == pytest.approx(
            theirs["score"], rel=1e-5, abs=1e-8, nan_ok=True
        )


@pytest.mark.parametrize("task", TASKS)
def test_1_a_feature_is_one_of_the_users_columns(method, task):
    result = selection(method, task)
    assert list(result.table.index) == dataset(task).features
    assert list(result.table.columns[:3]) == ["score", "rank", "selected"]
    assert sorted(result.table["rank"]) == list(range(1, len(result.table) + 1))
    assert set(result.selected) == set(result.table.index[result.table["selected"]])


@pytest.mark.parametrize("task", TASKS)
def test_2_gaps_and_levels_are_signal_and_seven_rows_are_not(supervised, task):
    assert len(dataset(task).y) == len(table(task))
    result = selection(supervised, task)
    assert set(result.keep(top=3).selected) == SIGNAL
    assert set(result.selected) >= SIGNAL


def has_a_test_or_a_search(result):
    """A bare score keeps the top ten whatever they are, and says so."""
    return "convention" not in result.rule


def test_3_rows_of_one_group_are_not_taken_for_independent_evidence(supervised):
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(30), 15)
    traits = rng.normal(size=(30, 13))[subject] + 0.05 * rng.normal(size=(len(subject), 13))
    frame = pd.DataFrame(traits, columns=[*"abcdefghijkl", "y"]).assign(subject=subject)
    result = supervised.run(fs.Dataset(frame, "y", groups="subject"))
    assert len(result.selected) <= 3 or not has_a_test_or_a_search(result)


def test_3_a_time_plan_finds_the_same_signal(supervised):
    frame = table("regression").assign(day=np.arange(400))
    result = supervised.run(fs.Dataset(frame, "y", time="day"))
    assert set(result.keep(top=3).selected) == SIGNAL


def test_4_held_out_rows_reach_no_step(method):
    data = dataset("regression")
    train, test = data.plan.splits[0]
    x, y = data.x.copy(order="F"), data.y.copy()
    x[test], y[test] = x[test[::-1]] * np.where(data.level_counts, 1, 50), -100 * y[test]
    assert_same(method.run(data.take(train)), method.run(data.changed(x=x, y=y).take(train)))


@pytest.mark.parametrize("task", ["regression", "binary"])
def test_5_nothing_helps_is_an_answer(supervised, task):
    results = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.normal(size=(150, 6)), columns=list("abcdef"))
        frame["y"] = target(rng.normal(size=150), task)
        results.append(supervised.run(fs.Dataset(frame, "y")))
    if has_a_test_or_a_search(results[0]):
        assert sum(not result.selected for result in results) >= 3
    else:
        assert supervised.family != "wrapper"


@pytest.mark.parametrize("task", ["regression", "multiclass"])
def test_6_the_order_of_columns_and_the_number_of_cores_change_nothing(method, task, monkeypatch):
    expected = selection(method, task)
    monkeypatch.setattr(work, "CORES", 1 if work.CORES > 1 else 3)
    assert_same(expected, method.run(fs.Dataset(table(task).iloc[:, ::-1], "y")))


@pytest.mark.parametrize("task", ["regression", "binary"])
def test_6_shifting_or_rescaling_a_column_changes_nothing(supervised, task):
    frame = table(task)
    moved = frame.assign(line=frame["line"] + 2.0**24, noise=frame["noise"] * 1e-7)
    moved["absent"] = frame["absent"] * 1e6 - 5e6
    assert_same(selection(supervised, task), supervised.run(fs.Dataset(moved, "y")))


@pytest.mark.parametrize("task", ["regression", "binary"])
def test_7_many_levels_earn_nothing(supervised, task):
    wins = 0
    for seed in range(4):
        rng = np.random.default_rng(seed)
        coin = rng.integers(2, size=400)
        levels = [f"level {level}" for level in rng.integers(80, size=400)]
        frame = pd.DataFrame({"weak": coin, "levels": levels, "values": rng.normal(size=400)})
        frame["y"] = target(0.7 * coin + rng.normal(size=400), task)
        wins += supervised.run(fs.Dataset(frame, "y")).table.loc["weak", "rank"] == 1
    assert wins == 4


def test_8_a_column_that_cannot_be_scored_ranks_last_and_says_why(method):
    data = dataset("binary")
    x = data.x.copy(order="F")
    x[:, data.positions(["noise", "coin", "many levels"])] = [np.nan, 1.0, 0.0]
    result = method.run(data.changed(x=x)).keep(top=len(data.features))
    unscored = result.table[result.table["score"].isna()]
    assert set(unscored.index) >= {"noise", "coin", "many levels"}
    assert unscored["rank"].min() == len(data.features) - len(unscored) + 1
    assert all(unscored["note"])
    assert not unscored["selected"].any()


def test_8_ranks_hold_where_p_underflows(supervised):
    rng = np.random.default_rng(0)
    y = rng.normal(size=3000)
    frame = pd.DataFrame(
        {"a": y + 0.7 * rng.normal(size=3000), "b": y + 0.4 * rng.normal(size=3000)}
    )
    assert supervised.run(fs.Dataset(frame.assign(y=y), "y")).keep(top=1).selected == ["b"]


def test_9_a_selection_is_cut_again_without_refitting(method, monkeypatch):
    result = pickle.loads(pickle.dumps(selection(method, "binary")))
    monkeypatch.setattr(type(method), "rank", None)
    monkeypatch.delattr(fs.Method, "run")
    assert [len(result.keep(top=k).selected) for k in range(5)] == list(range(5))
    assert result.keep(threshold=np.inf).selected == []


def test_progress_rises_to_one_and_can_cancel(method):
    seen = []
    method.run(dataset("regression"), progress=seen.append)
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)

    def cancel(done):
        if done:
            raise fs.Cancelled

    with pytest.raises(fs.Cancelled):
        method.run(dataset("regression"), progress=cancel)


def test_its_repr_makes_it_again_and_it_explains_itself(method):
    assert eval(repr(method), dict(fs.METHODS)) == method
    assert method.family in ("filter", "wrapper", "embedded")
    assert all([method.title, method.summary, method.explanation])
    assert method.seconds(dataset("binary")) > 0
