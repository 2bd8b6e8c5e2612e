"""Stepwise selection, recursive feature elimination and best subset beside their peers."""

from functools import partial

import numpy as np
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

import featsel_core as fs
from benchmarks.outside import in_r
from benchmarks.race import Race
from benchmarks.tables import table
from featsel_core.data.folds import FoldPlan


def ours(method):
    return lambda frame: method.run(fs.Dataset(frame, "y"))


def inputs(frame):
    """Standardised columns, the target, and our folds."""
    y = frame["y"].to_numpy()
    plan = FoldPlan("shuffled", np.arange(len(y)), y if y.dtype.kind == "i" else None)
    return scale(frame.drop(columns="y")), y, plan.splits


def sequential(model, size, scoring, frame):
    x, y, folds = inputs(frame)
    search = SequentialFeatureSelector(
        model, n_features_to_select=size, scoring=scoring, cv=folds, n_jobs=2
    )
    return set(frame.columns[:-1][search.fit(x, y).get_support()])


def recursive(model, scoring, frame):
    x, y, folds = inputs(frame)
    search = RFECV(model, cv=folds, scoring=scoring, n_jobs=2).fit(x, y)
    return set(frame.columns[:-1][search.support_]), -search.cv_results_["mean_test_score"]


def same_subset(result, peer):
    return set(result.selected) == peer


def same_elimination(result, peer):
    """The same subset at the peer's size, and the same curve."""
    subset, curve = peer
    close = np.allclose(result.details.curve.mean[1:], curve, rtol=1e-3)
    return close and same_subset(result.keep(top=len(subset)), subset)


def leaps(frame):
    code = "answer <- t(summary(regsubsets(y ~ ., d, nvmax = ncol(d) - 1))$which[, -1])"
    return in_r("leaps", code, frame)


def same_subsets(result, members):
    rows = np.reshape(members, (len(result.names), -1))
    return all(
        np.array_equal(result.details.subset(size), np.flatnonzero(row))
        for size, row in enumerate(rows, 1)
    )


RACES = [
    Race(
        "Forward stepwise, least squares, the whole path, 5,000 x 40",
        "SequentialFeatureSelector",
        300,
        partial(table, 5000, 40),
        ours(fs.Stepwise(size=39)),
        partial(sequential, LinearRegression(), 39, "neg_mean_squared_error"),
        same_subset,
    ),
    Race(
        "Forward stepwise, logistic, to 15 of 40, 5,000 rows",
        "SequentialFeatureSelector",
        5,
        partial(table, 5000, 40, classes=2),
        ours(fs.Stepwise(size=15)),
        partial(sequential, LogisticRegression(), 15, "neg_log_loss"),
        same_subset,
    ),
    Race(
        "RFE with its curve, logistic, 20,000 x 100",
        "RFECV",
        8,
        partial(table, 20_000, 100, classes=2),
        ours(fs.RFE(model="logistic")),
        partial(recursive, LogisticRegression(), "neg_log_loss"),
        same_elimination,
    ),
    Race(
        "RFE with its curve, ridge, 20,000 x 100",
        "RFECV",
        10,
        partial(table, 20_000, 100),
        ours(fs.RFE(model="ridge")),
        partial(recursive, Ridge(), "neg_mean_squared_error"),
        same_elimination,
    ),
    Race(
        "RFE with its curve, linear SVM, 5,000 x 40",
        "RFECV",
        2,
        partial(table, 5000, 40, classes=2),
        ours(fs.RFE(model="svm")),
        partial(recursive, LinearSVC(), "accuracy"),
        lambda result, peer: same_subset(result.keep(top=len(peer[0])), peer[0]),
    ),
    Race(
        "Best subset of every size, 5,000 x 40",
        "R leaps",
        2,
        partial(table, 5000, 40),
        ours(fs.BestSubset()),
        leaps,
        same_subsets,
    ),
]
