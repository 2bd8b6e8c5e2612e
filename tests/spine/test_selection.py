from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

import featsel_core as fs
from featsel_core.models.curve import Curve
from featsel_core.selection import Ranking


@dataclass(frozen=True, kw_only=True)
class Given(fs.Method):
    title = "Given"


def selection(columns, **ranking):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, columns + 1)))
    frame.columns = [*(f"c{j:03d}" for j in reversed(range(columns))), "y"]

    class Fixed(Given):
        def rank(self, data):
            return Ranking(measure="Score", **ranking)

    return Fixed().run(fs.Dataset(frame, "y"))


def test_cuts_by_top_threshold_and_share():
    result = selection(4, score=np.array([1.0, 4.0, np.nan, 2.0]))
    assert list(result.table.index) == ["c003", "c002", "c001", "c000"]
    assert result.keep(top=2).selected == ["c001", "c003"]
    assert result.keep(threshold=2).selected == ["c001"]
    assert result.keep(share=0.5).selected == ["c001", "c003"]
    assert result.keep(top=0).selected == []


def test_a_column_without_a_score_ranks_last_is_never_kept_and_says_why():
    result = selection(3, score=np.array([np.nan, -5.0, 1.0]), unscored={0: "Too few rows."})
    assert result.table.loc["c000", ["rank", "note"]].tolist() == [3, "Too few rows."]
    assert result.keep(top=3).selected == ["c002", "c001"]


def test_top_is_the_subset_that_a_search_reached_and_pinned_columns_stay():
    subsets = {2: np.array([0, 1])}
    result = selection(4, score=np.arange(4.0), subsets=subsets, pinned=["c000"])
    assert result.keep(top=2).selected == ["c000", "c001"]
    assert result.keep(threshold=2.5).selected == ["c000", "c003"]


@pytest.mark.parametrize("seed", range(5))
def test_the_false_discovery_cut_agrees_with_scipy(seed):
    p = np.random.default_rng(seed).random(60) ** 4
    result = selection(60, score=-p, log_p=np.log(p))
    expected = {f"c{j:03d}" for j in np.flatnonzero(false_discovery_control(p) <= 0.05)}
    assert set(result.selected) == expected
    assert 0 < len(expected) < 60


@pytest.mark.parametrize(
    "cut",
    [
        {},
        {"top": 1, "share": 0.5},
        {"top": -1},
        {"fdr": 0.1},
        {"top": "2"},
        {"top": np.inf},
        {"threshold": np.nan},
    ],
)
def test_a_cut_that_makes_no_sense_is_refused(cut):
    with pytest.raises(fs.DataError):
        selection(2, score=np.ones(2)).keep(**cut)


def test_options_are_checked_and_print_as_their_call():
    assert repr(fs.MIC(alpha=np.float64(0.5))) == "MIC(alpha=0.5)"
    with pytest.raises(fs.DataError, match="direction cannot be 'up'"):
        fs.Stepwise(direction="up")
    with pytest.raises(fs.DataError, match="max_depth must be a whole number"):
        fs.XGBoost(max_depth=2.5)


def test_the_one_standard_error_rule_takes_the_simplest_close_enough():
    by_fold = np.array([[9.0, 9.0], [2.9, 2.9], [1.0, 3.0], [2.5, 2.5]])
    curve = Curve("Size", np.arange(4.0), "Error", by_fold)
    assert (curve.best, curve.within_one_error) == (2, 1)
