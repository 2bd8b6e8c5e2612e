import numpy as np
import pandas as pd
import pytest
from scipy import stats

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from featsel_core.filters.measures.bins import binned


def test_fifteen_rows():
    table = fs.ChiSquare().run(SAMPLES["fifteen_rows"].dataset()).table
    assert table["score"].tolist() == pytest.approx([1.6667, 5.0000, 6.6667, 6.1111], abs=5e-5)
    assert table["df"].tolist() == [2, 1, 1, 2]


def test_iris_with_values_as_counts(iris):
    method = fs.ChiSquare(form="counts")
    expected = [10.817821, 3.710728, 116.312613, 67.048360]
    assert method.run(iris).table["score"].tolist() == pytest.approx(expected, abs=5e-7)
    counts = method.counts(iris, "sepal length (cm)")
    assert counts.observed.iloc[0].tolist() == pytest.approx([250.3, 296.8, 329.4])


@pytest.mark.parametrize("target", ["Left", "Monthly fee"])
def test_each_score_is_scipys_on_the_table_that_is_shown(target):
    data, method = fs.Dataset(SAMPLES["subscribers"].frame(), target), fs.ChiSquare()
    for name, row in method.run(data).table.iterrows():
        counts = method.counts(data, name)
        expected = stats.chi2_contingency(counts.observed, correction=False)
        assert counts.observed.to_numpy().sum() == 1000
        assert [row["score"], row["df"]] == pytest.approx([expected.statistic, expected.dof])
        assert counts.expected.to_numpy() == pytest.approx(expected.expected_freq)
        assert row["p"] >= expected.pvalue * (1 - 1e-9)


def test_negative_values_run_in_both_forms(iris):
    data = fs.Dataset(
        iris.frame.assign(**{name: iris.frame[name] - 9 for name in iris.names}), "species"
    )
    assert fs.ChiSquare().run(data).table.equals(fs.ChiSquare().run(iris).table)
    result = fs.ChiSquare(form="counts").run(data)
    assert result.selected[0] == "petal length (cm)"
    assert [notice.kind for notice in result.notices] == ["negative_counts"]


def test_rare_levels_are_pooled():
    frame = pd.DataFrame({"x": [*"ab" * 45, *"cdefg" * 2], "y": np.arange(100) // 50})
    observed = fs.ChiSquare().counts(fs.Dataset(frame, "y"), "x").observed
    assert observed.sum(axis=1).to_dict() == {"a": 45, "b": 45, "(other levels)": 10}


def test_a_heap_of_equal_values_and_the_gaps_each_get_a_bin():
    groups = binned(np.r_[np.arange(1.0, 31), np.zeros(65), np.full(5, np.nan)], 4)
    assert groups.labels == ["0", "1 to 10", "11 to 20", "21 to 30", "(missing)"]
    assert np.bincount(groups.codes).tolist() == [65, 10, 10, 10, 5]
