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


def same_at_its_size(result, peer):
    return same_subset(result.keep(top=len(peer[0])), peer[0])


def same_elimination(result, peer):
    same_curve = np.allclose(result.details.curve.mean[1:], peer[1], rtol=1e-3)
    return same_curve and same_at_its_size(result, peer)


def leaps(frame):
    code = "answer <- t(summary(regsubsets(y ~ ., d, nvmax = ncol(d) - 1))$which[, -1])"
    return in_r("leaps", code, frame)


def same_subsets(result, members):
    rows = np.reshape(members, (len(result.names), -1))
    return all(
        np.array_equal(result.details.subset(size), np.flatnonzero(row))
        for size, row in enumerate(rows, 1)
    )


def stepwise(work, target, classes, size, model, scoring):
    frame, peer = partial(table, 5000, 40, classes), partial(sequential, model, size, scoring)
    title, method = f"Forward stepwise, {work}", ours(fs.Stepwise(size=size))
    return Race(title, "SequentialFeatureSelector", target, frame, method, peer, same_subset)


def rfe(work, target, shape, name, model, scoring, agree=same_elimination):
    title = f"RFE with its curve, {work}, {shape[0]:,} x {shape[1]}"
    frame, peer = partial(table, *shape), partial(recursive, model, scoring)
    return Race(title, "RFECV", target, frame, ours(fs.RFE(model=name)), peer, agree)


SQUARES, LOG_LOSS = "neg_mean_squared_error", "neg_log_loss"
RACES = [
    stepwise("least squares, the whole path, 5,000 x 40", 300, 0, 39, LinearRegression(), SQUARES),
    stepwise("logistic, to 15 of 40, 5,000 rows", 5, 2, 15, LogisticRegression(), LOG_LOSS),
    rfe("logistic", 8, (20_000, 100, 2), "logistic", LogisticRegression(), LOG_LOSS),
    rfe("ridge", 10, (20_000, 100), "ridge", Ridge(), SQUARES),
    rfe("linear SVM", 2, (5000, 40, 2), "svm", LinearSVC(), "accuracy", same_at_its_size),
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
