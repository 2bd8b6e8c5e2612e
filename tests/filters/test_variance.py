import numpy as np
import pandas as pd
import pytest

import featsel_core as fs


def test_iris(iris):
    result = fs.Variance().run(iris)
    expected = [0.681122, 0.188713, 3.095503, 0.577133]
    assert result.table["score"].tolist() == pytest.approx(expected, abs=5e-7)
    assert result.keep(threshold=3).selected == ["petal length (cm)"]
    assert len(result.selected) == 4


def table(**columns):
    return fs.Dataset(pd.DataFrame(columns).assign(y=np.arange(1000) % 2), "y")


def test_the_default_cut_drops_near_constants_whatever_the_units():
    rng, row = np.random.default_rng(0), np.arange(1000)
    data = table(
        tiny=1e-9 * rng.normal(size=1000),
        flag=1.0 * (row < 30),
        spike=1e9 * (row < 5),
        blank=np.where(row < 7, 1e3 * rng.normal(size=1000), np.nan),
        word=np.where(row < 5, "rare", "usual"),
    )
    assert fs.Variance().run(data).selected == ["flag", "tiny"]


def test_gaps_a_large_offset_and_range_scaling():
    values = np.random.default_rng(0).normal(size=1000)
    values[::7] = np.nan
    data = table(x=values + 1e9)
    span = np.nanmax(values) - np.nanmin(values)
    assert fs.Variance().run(data).table["score"]["x"] == pytest.approx(np.nanvar(values))
    scaled = fs.Variance(scale="range").run(data).table["score"]["x"]
    assert scaled == pytest.approx(np.nanvar(values / span))


def test_a_category_scores_by_how_far_one_level_dominates_and_not_by_its_levels():
    row = np.random.default_rng(0).permutation(1000)
    data = table(
        lopsided=np.where(row < 100, "a", "b"),
        even=np.where(row < 500, "a", "b"),
        many=[f"level {r % 40}" for r in row],
    )
    assert fs.Variance().run(data).table["score"].tolist() == pytest.approx([0.09, 0.25, 0.25])
