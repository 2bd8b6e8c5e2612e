"""The lasso, ridge, the elastic net and the projections.

A peer is given our folds and exactly the penalties that our path reached, outside its time.
"""

import time
from functools import partial

import numpy as np
from sklearn import decomposition, linear_model
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale

import featsel_core as fs
from benchmarks.outside import in_r
from benchmarks.race import Race, Timed
from benchmarks.tables import table
from featsel_core.models.projections.lda import LDA
from featsel_core.models.projections.pca import PCA


def path(method, frame):
    return method.run(fs.Dataset(frame, "y")).details


def in_scikit_learn(method, peer, frame):
    """`peer` takes standardised columns, y, the penalties and the folds."""
    penalties, splits = path(method, frame).penalties, fs.Dataset(frame, "y").plan.splits
    start = time.perf_counter()
    answer = peer(scale(frame.drop(columns="y")), frame["y"].to_numpy(), penalties, splits)
    return Timed(answer, time.perf_counter() - start)


def lasso_cv(x, y, penalties, splits):
    fitted = linear_model.LassoCV(alphas=penalties, cv=splits, n_jobs=2).fit(x, y)
    return fitted.mse_path_.mean(axis=1), fitted.alpha_, fitted.coef_


def elastic_net_cv(x, y, penalties, splits):
    unit = y.std()  # in which our mix of the two penalties is scikit-learn's
    fitted = linear_model.ElasticNetCV(alphas=penalties / unit, cv=splits, n_jobs=2)
    fitted.fit(x, y / unit)
    return fitted.mse_path_.mean(axis=1) * unit**2, fitted.alpha_ * unit, fitted.coef_ * unit


def ridge_cv(x, y, penalties, splits):
    """By leaving one row out, its fast way: given our folds it refits for every penalty."""
    fitted = linear_model.RidgeCV(alphas=penalties, store_cv_results=True).fit(x, y)
    return fitted.cv_results_.mean(axis=0), fitted.alpha_, fitted.coef_


def in_glmnet(family, frame):
    penalties = ", ".join(map(repr, path(fs.Lasso(), frame).penalties.tolist()))
    code = f"""
        penalties <- c({penalties})
        fit <- cv.glmnet(as.matrix(d[, 1:(ncol(d) - 2)]), d$y, family = "{family}",
            lambda = penalties, foldid = d$fold, type.multinomial = "grouped")
        answer <- fit$cvm / 2"""
    return in_r("glmnet", code, frame.assign(fold=fs.Dataset(frame, "y").plan.block + 1))


def same_path(ours, theirs, curve_tolerance=0.005):
    errors, penalty, coefficients = theirs
    same_fit = np.allclose(ours.effects[ours.nearest(penalty)], coefficients, atol=2e-3)
    return same_fit and np.allclose(ours.curve.mean, errors, rtol=curve_tolerance)


def same_ridge(ours, theirs):
    """Five folds train on fewer rows than leaving one out, so only the best errors compare."""
    errors, penalty, coefficients = theirs
    same_fit = np.allclose(ours.effects[ours.nearest(penalty)], coefficients, atol=1e-8)
    return same_fit and np.isclose(ours.curve.mean.min(), errors.min(), rtol=0.01)


def same_curve(ours, errors):
    return np.allclose(ours.curve.mean, errors, rtol=0.005)


def pca(frame):
    x = scale(frame.drop(columns="y"))
    fitted = decomposition.PCA().fit(x)
    fitted.transform(x)
    return fitted.explained_variance_ratio_


def lda(frame):
    splits = fs.Dataset(frame, "y").plan.splits
    start, x, y = time.perf_counter(), frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
    fitted = LinearDiscriminantAnalysis(solver="eigen").fit(x, y)
    fitted.transform(x)
    right = np.mean(cross_val_predict(fitted, x, y, cv=splits) == y)
    return Timed((fitted.explained_variance_ratio_, right), time.perf_counter() - start)


def _regression(work, peer_name, target, method, peer, agree):
    ours, theirs = partial(path, method), partial(in_scikit_learn, method, peer)
    tall = partial(table, 20_000, 100)
    return Race(f"{work}, 20,000 x 100", peer_name, target, tall, ours, theirs, agree)


def _classes(work, classes, family):
    ours, theirs = partial(path, fs.Lasso()), partial(in_glmnet, family)
    return Race(work, "R glmnet", 2, partial(table, 5000, 40, classes), ours, theirs, same_curve)


RACES = [
    _regression("Lasso path with CV", "LassoCV", 2, fs.Lasso(), lasso_cv, same_path),
    _regression(
        "Elastic net path with CV", "ElasticNetCV", 2, fs.ElasticNet(), elastic_net_cv, same_path
    ),
    _regression("Ridge curve, 100 penalties", "RidgeCV", 10, fs.Ridge(), ridge_cv, same_ridge),
    _classes("L1 logistic path with CV, 5,000 x 40", 2, "binomial"),
    _classes("L1 multinomial path with CV, 5,000 x 40, 3 classes", 3, "multinomial"),
    Race(
        "PCA with scores, 20,000 x 100",
        "scikit-learn",
        2,
        partial(table, 20_000, 100),
        lambda frame: PCA().fit(fs.Dataset(frame, "y")).shares,
        pca,
        np.allclose,
    ),
    Race(
        "LDA with held-out accuracy, 20,000 x 100, 3 classes",
        "scikit-learn",
        2,
        partial(table, 20_000, 100, 3),
        lambda frame: LDA().fit(fs.Dataset(frame, "y")),
        lda,
        lambda ours, theirs: (
            np.allclose(ours.shares, theirs[0]) and abs(ours.held_out_accuracy - theirs[1]) < 1e-3
        ),
    ),
]
