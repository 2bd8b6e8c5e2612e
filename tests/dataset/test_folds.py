import numpy as np
import pandas as pd
import pytest

from featsel_core.data.folds import FoldPlan
from featsel_core.data.sampling import grown_for_rare_classes, sampled
from tests.dataset.tables import plain, quiet

ROWS = np.arange(200)


def test_sorted_classes_are_spread_evenly_and_the_seed_decides_how():
    frame = plain(y=np.repeat(["u", "v", "w"], [150, 40, 10]))
    data = quiet(frame)
    for _, test in data.plan.splits:
        assert np.bincount(data.y[test]).tolist() == [30, 8, 2]
    assert np.array_equal(data.plan.block, quiet(frame).plan.block)
    assert not np.array_equal(data.plan.block, quiet(frame, seed=1).plan.block)


def test_a_group_is_never_split_even_in_an_inner_plan():
    frame = plain(site=[f"s{row % 23}" for row in ROWS])
    data = quiet(frame, groups="site")
    assert "site" not in data.features
    for part in (data, data.take(data.plan.splits[0][0])):
        site = frame["site"].to_numpy()[part.rows]
        assert len(part.plan.splits) == 5
        assert all(set(site[train]).isdisjoint(site[test]) for train, test in part.plan.splits)


def test_time_folds_train_on_the_past_whatever_the_order_of_rows():
    day = pd.date_range("2020", periods=50).repeat(4)[np.random.default_rng(0).permutation(200)]
    splits = quiet(plain(day=day), time="day", folds=4).plan.splits
    assert len(splits) == 4
    assert all(day[train].max() < day[test].min() for train, test in splits)


@pytest.mark.parametrize("early", [1, 199])
def test_two_moments_give_one_split_however_unequal(early):
    ((train, test),) = FoldPlan("time", (early <= ROWS).astype(np.int64)).splits
    assert (len(train), len(test)) == (early, 200 - early)


def test_a_fold_column_is_followed_as_it_is():
    data = quiet(plain(part=ROWS % 3 + 1), folds="part")
    assert [test.tolist() for _, test in data.plan.splits] == [list(ROWS[k::3]) for k in range(3)]


DAYS = pd.date_range("2020-01-01", periods=200, name="day")


@pytest.mark.parametrize(
    "frame", [plain(day=pd.Categorical(DAYS.strftime("%d/%m/%Y"))), plain().set_axis(DAYS)]
)
def test_time_in_a_categorical_or_in_the_index_follows_the_calendar(frame):
    assert all(train.max() < test.min() for train, test in quiet(frame, time="day").plan.splits)


def test_a_sample_keeps_the_classes_in_proportion_and_can_grow_for_a_rare_one():
    frame = pd.DataFrame({"x": np.random.default_rng(0).random(10_000), "y": "common"})
    frame.loc[:999, "y"] = "rare"
    data = quiet(frame)
    some, [said] = sampled(data, 500)
    assert np.bincount(some.y).tolist() == [450, 50]
    assert "500 of the 10,000 rows" in said.message
    sizes = [grown_for_rare_classes(data, most) for most in (100, 500, 3000, 20_000)]
    assert sizes == [500, 2000, 3000, 10_000]
