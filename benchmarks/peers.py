"""Each method's fastest peer, for a table of any shape.

A peer takes the table, with gaps filled and categories encoded as it needs, and the sizes or
penalties that our own search went through.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import feature_selection, linear_model

import featsel_core as fs
from benchmarks.outside import in_minepy, in_r
from benchmarks.races import filters, penalised, searches, trees
from benchmarks.races.trees import by_task, levels_as_codes
from featsel_core.work import CORES


@dataclass(frozen=True)
class Peer:
    name: str
    work: Callable[[pd.DataFrame, np.ndarray], Any]
    one_hot: bool = False  # else it can take a category as codes
    raw: bool = False  # whether it takes gaps and categories as they are

    def run(self, frame, settings):
        if self.raw:
            return self.work(frame, settings)
        text = frame.select_dtypes("str").columns
        if len(text) and self.one_hot:
            x = pd.get_dummies(frame.drop(columns="y"), drop_first=True, dtype=float)
            frame = x.assign(y=frame["y"])
        elif len(text):
            frame = levels_as_codes(frame)
        if frame.iloc[:100].isna().any(axis=None):
            frame = frame.fillna(frame.mean())
        return self.work(frame, settings)


def whole(peer):
    return lambda frame, _: peer(frame)


def scores(for_numbers, for_classes, **options):
    def work(frame):
        score = partial(by_task(frame, for_numbers, for_classes), **options)
        return filters.on_columns(score)(frame)

    return whole(work)


def chi_square_on_deciles(x, y):
    return filters.binned_chi_square(x, pd.qcut(y, 10, labels=False))


def mrmr(frame, _):
    selector = filters.installed("feature_engine.selection").MRMR(
        method="FCQ",
        max_features=min(fs.MRMR().picks, frame.shape[1] - 2),
        regression=by_task(frame, True, False),
        n_jobs=CORES,
    )
    return filters.on_columns(selector.fit)(frame)


def linear(frame):
    return by_task(
        frame,
        (linear_model.Ridge(), "neg_mean_squared_error"),
        (linear_model.LogisticRegression(), "neg_log_loss"),
    )


def rfe(frame, sizes):
    """In no more steps than ours."""
    x, y, folds = searches.inputs(frame)
    model, scoring = linear(frame)
    step = -(-x.shape[1] // (len(sizes) - 1))
    search = feature_selection.RFECV(model, step=step, cv=folds, scoring=scoring, n_jobs=CORES)
    return search.fit(x, y)


def stepwise(frame, sizes):
    model, scoring = linear(frame)
    return searches.sequential(model, min(int(sizes[-1]), frame.shape[1] - 2), scoring, frame)


def leaps(frame, sizes):
    """Once in each fold and once on all rows. Where we narrow the table it only steps forward."""
    method = "exhaustive" if sizes[-1] == frame.shape[1] - 1 else "forward"
    code = f"""
        x <- as.matrix(d[, -ncol(d)])
        for (fold in 0:5) {{
            rows <- seq_len(nrow(d)) %% 5 != fold
            capture.output(fit <- suppressWarnings(
                regsubsets(x[rows, ], d$y[rows], nvmax = {sizes[-1]}, method = "{method}")))
        }}
        answer <- fit$nvmax"""
    return in_r("leaps", code, frame)


def sparse(peer, l1_ratio, frame, penalties):
    if frame["y"].dtype.kind == "f":
        x, y, folds = searches.inputs(frame)
        return peer(x, y, penalties, folds)
    code = f"""
        penalties <- c({", ".join(map(repr, penalties.tolist()))})
        answer <- cv.glmnet(as.matrix(d[, -ncol(d)]), d$y, family = "multinomial", nfolds = 5,
            alpha = {l1_ratio}, lambda = penalties, type.multinomial = "grouped")$cvm"""
    return in_r("glmnet", code, frame)


def ridge(frame, penalties):
    x, y, _ = searches.inputs(frame)
    return by_task(frame, linear_model.RidgeCV, linear_model.RidgeClassifierCV)(penalties).fit(x, y)


_variances = filters.on_columns(feature_selection.VarianceThreshold().fit)

PEERS = {
    "Variance": Peer("VarianceThreshold", whole(_variances), one_hot=True),
    "Correlation": Peer(
        "f_regression, f_classif",
        scores(feature_selection.f_regression, feature_selection.f_classif),
        one_hot=True,
    ),
    "ChiSquare": Peer("pandas, SciPy", scores(chi_square_on_deciles, filters.binned_chi_square)),
    "MutualInformation": Peer(
        "scikit-learn",
        scores(
            feature_selection.mutual_info_regression,
            feature_selection.mutual_info_classif,
            n_jobs=CORES,
        ),
    ),
    "MIC": Peer("minepy", whole(partial(in_minepy, filters.MINEPY))),
    "MRMR": Peer("feature-engine", mrmr, one_hot=True),
    "ReliefF": Peer("skrebate", whole(filters.on_columns(filters.their_relieff))),
    "RFE": Peer("RFECV", rfe, one_hot=True),
    "Stepwise": Peer("SequentialFeatureSelector", stepwise, one_hot=True),
    "BestSubset": Peer("R leaps", leaps, one_hot=True),
    "ForestElimination": Peer("R ranger in a loop", whole(trees.ranger_elimination)),
    "Boruta": Peer("Boruta package", whole(trees.boruta_package)),
    "Lasso": Peer("LassoCV, R glmnet", partial(sparse, penalised.lasso_cv, 1), one_hot=True),
    "Ridge": Peer("RidgeCV", ridge, one_hot=True),
    "ElasticNet": Peer(
        "ElasticNetCV, R glmnet", partial(sparse, penalised.elastic_net_cv, 0.5), one_hot=True
    ),
    "DecisionTree": Peer("scikit-learn", whole(trees.sklearn_tree)),
    "RandomForest": Peer("R ranger", whole(trees.ranger)),
    "XGBoost": Peer("XGBoost, permutation_importance", whole(trees.boosted_permutation), raw=True),
}
