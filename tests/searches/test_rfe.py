"""Recursive feature elimination against scikit-learn's, and the stability of its order."""

import numpy as np
import pandas as pd
import pytest
from sklearn import feature_selection
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge

import featsel_core as fs
from benchmarks.tables import table
from featsel_core.data.design import design_matrix
from featsel_core.data.samples import SAMPLES
from featsel_core.wrappers.rfe_stability import order_stability
from tests.tables import real_file


def test_iris_ranks():
    assert list(fs.RFE(model="logistic").run(SAMPLES["iris"].dataset()).table["rank"]) == [
        4,
        3,
        2,
        1,
    ]


@pytest.mark.parametrize("model", [None, "ols"])
def test_bostons_order(model):
    result = fs.RFE(model=model).run(SAMPLES["boston"].dataset())
    dropped = "age indus chas black zn crim tax rad nox dis ptratio rm lstat"
    assert " ".join(result.keep(top=13).selected[::-1]) == dropped
    assert result.keep(top=3).selected == ["lstat", "rm", "ptratio"]


@pytest.mark.parametrize(
    ("model", "peer", "classes"),
    [
        ("ols", LinearRegression(), 0),
        ("ridge", Ridge(), 0),
        ("logistic", LogisticRegression(tol=1e-9), 2),
        ("logistic", LogisticRegression(tol=1e-9), 3),
    ],
)
def test_the_curve_repeats_the_elimination_in_each_fold(model, peer, classes):
    data = fs.Dataset(table(300, 10, classes=classes), "y")
    terms, scoring = design_matrix(data)[1], "neg_log_loss" if classes else "neg_mean_squared_error"
    peer = feature_selection.RFECV(peer, cv=data.plan.splits, scoring=scoring).fit(terms, data.y)
    curve = fs.RFE(model=model).run(data).details.curve
    np.testing.assert_allclose(curve.mean[1:], -peer.cv_results_["mean_test_score"], rtol=5e-3)


def test_a_wide_table_gives_scikit_learns_order():
    data = fs.Dataset(table(20, 45), "y")
    peer = feature_selection.RFE(Ridge(), n_features_to_select=1).fit(
        design_matrix(data)[1], data.y
    )
    assert list(fs.RFE(model="ridge").run(data).table["rank"]) == list(peer.ranking_)


def test_steps_are_long_while_the_table_is_wide():
    result = fs.RFE(size=150).run(fs.Dataset(table(40, 1000), "y"))
    assert result.details.sizes[:101] == list(range(101))
    assert len(result.details.sizes) < 120
    assert len(result.selected) == 150
    assert fs.RFE(step=0.5).run(fs.Dataset(table(40, 8), "y")).details.sizes == [0, 1, 2, 4, 8]


def test_seven_filled_rows_do_not_rank_high_by_cancelling_each_other():
    result = fs.RFE().run(fs.Dataset(fs.read_table(real_file("ames_train.csv")).frame, "SalePrice"))
    assert result.table.loc[["PoolQC", "PoolArea"], "rank"].min() > 10
    assert [notice.kind for notice in result.notices] == ["ridge_in_place"]


@pytest.mark.parametrize("classes", [False, True])
def test_ridge_keeps_the_real_columns_where_least_squares_chases_twins(classes):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((150, 5)), columns=["real1", "real2", "a", "b", "c"])
    frame = frame.join(
        (frame[["a", "b", "c"]] + 0.08 * rng.standard_normal((150, 3))).add_suffix("2")
    )
    y = frame["real1"] + frame["real2"] + 1.5 * rng.standard_normal(150)
    found = order_stability(fs.Dataset(frame.assign(y=y > 0 if classes else y), "y"))
    assert (found.ridge.ranks[["real1", "real2"]] <= 2).mean().min() > 0.9
    assert found.ridge.overlap(2) > 0.9 > 0.6 > found.plain.overlap(2)
    assert (np.sort(found.plain.ranks, axis=1) == np.arange(1, 9)).all()


@pytest.mark.parametrize("kind", ["groups", "time"])
def test_related_rows_are_resampled_together(kind):
    unit = np.arange(800) // 40
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((20, 7))[unit]).add_prefix("x")
    frame += 0.1 * np.random.default_rng(1).standard_normal(frame.shape)
    apart = order_stability(fs.Dataset(frame, "x0"))
    together = order_stability(fs.Dataset(frame.assign(unit=unit), "x0", **{kind: "unit"}))
    assert together.ridge.overlap(2) < apart.ridge.overlap(2) - 0.2
