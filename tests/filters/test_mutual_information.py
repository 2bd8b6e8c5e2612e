import numpy as np
import pandas as pd
import pytest
from sklearn import feature_selection, metrics

import featsel_core as fs
from featsel_core.filters.measures.information import information, variable


def scores(frame, **options):
    return fs.MutualInformation(**options).run(fs.Dataset(frame, "y")).table["score"]


@pytest.mark.parametrize("neighbours", [1, 3, 8])
@pytest.mark.parametrize("classes", [0, 3])
def test_it_equals_scikit_learns_without_ties(classes, neighbours):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1500, 3))
    y = x[:, 0] + x[:, 1] ** 2 + 0.3 * rng.normal(size=1500)
    y = pd.qcut(y, classes, labels=False) if classes else y
    peer = (
        feature_selection.mutual_info_classif
        if classes
        else feature_selection.mutual_info_regression
    )
    expected = peer(x, y, n_neighbors=neighbours, random_state=0)
    ours = scores(pd.DataFrame(x, columns=list("abc")).assign(y=y), neighbours=neighbours)
    assert ours.tolist() == pytest.approx(expected, abs=1e-3)
    assert min(expected[:2]) > 0.1


def test_counted_information_is_the_plain_estimate_less_its_mean_over_shuffles():
    rng = np.random.default_rng(0)
    x = rng.integers(30, size=300)
    y = (x + rng.integers(2, size=300)) % 4
    shuffled = np.mean([metrics.mutual_info_score(x, rng.permutation(y)) for _ in range(300)])
    assert shuffled > 0.1
    assert information(x, y, 3) == pytest.approx(
        metrics.mutual_info_score(x, y) - shuffled, abs=4e-3
    )


def test_rounding_or_a_far_outlier_leaves_it_near_the_true_value():
    rng = np.random.default_rng(0)
    x = rng.normal(size=4000)
    y = 0.8 * x + 0.6 * rng.normal(size=4000)
    frame = pd.DataFrame({"plain": x, "rounded": x.round(1), "outlier": np.r_[1e12, x[1:]], "y": y})
    assert scores(frame).tolist() == pytest.approx([-np.log(0.6)] * 3, abs=0.04)


def test_units_and_other_columns_change_nothing_where_there_are_ties(iris):
    frame = iris.frame.rename(columns={"species": "y"})
    moved = frame[["sepal width (cm)", "y"]].copy()
    moved["sepal width (cm)"] = moved["sepal width (cm)"] * 25.4 + 1e6
    assert scores(moved).iloc[0] == pytest.approx(scores(frame)["sepal width (cm)"], abs=1e-9)


def test_copied_rows_do_not_make_noise_informative():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)), columns=list("abcy"))
    assert scores(pd.concat([frame] * 4, ignore_index=True)).max() < 0.1


def test_a_thousand_levels_score_nothing():
    rng = np.random.default_rng(0)
    levels = rng.integers(1000, size=3000)
    for target in (rng.integers(3, size=3000), variable(rng.normal(size=3000), rng)):
        assert abs(information(levels, target, 3)) < 0.04
