"""The regression lab's models beside their peers."""

import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import featsel_core as fs
from benchmarks import lab_peers as peers
from benchmarks.race import Race, Timed
from benchmarks.tables import table
from featsel_core import regression as lab

ABALONE = Path(__file__).parents[3] / "shared" / "data" / "abalone.txt"


def abalone():
    """Or, where that file is absent, a table of its shape."""
    if not ABALONE.exists():
        return table(4177, 8)
    return pd.read_csv(ABALONE, sep="\t", names=[*"abcdefgh", "y"])


def with_folds(frame):
    return frame.assign(fold=np.arange(len(frame)) % 5)


def fitted(regressor, frame):
    return regressor.fit(fs.Dataset(frame, "y", task="regression", folds="fold", warn=False))


def same_local_errors(model, errors):
    """Equal where k is large; where it is small, ours holds a few wild predictions in bounds."""
    ours = model.curve.mean
    return np.allclose(ours[:3], errors[:3]) and np.isclose(ours.min(), errors.min(), rtol=0.02)


def given_our_settings(regressor, peer, frame):
    """`peer` takes the settings that our curve went through, found outside its time."""
    settings = fitted(regressor, frame).curve.settings
    start = time.perf_counter()
    return Timed(peer(settings, *peers.arrays(frame)), time.perf_counter() - start)


def same_ridge(model, peer):
    """The same fit at its penalty. Five folds train on fewer rows, so the errors are only near."""
    penalty, coefficients, error = peer
    ours = model.details.weights[np.argmin(np.abs(model.curve.settings - penalty))]
    return np.allclose(ours, coefficients) and np.isclose(model.curve.mean.min(), error, rtol=0.01)


def same_lasso(model, peer):
    errors, coefficients = peer
    same_weights = np.allclose(model.rule.weights[1:], coefficients, atol=2e-3)
    return same_weights and np.allclose(model.curve.mean, errors, rtol=1e-3)


def same_fit(model, coefficients):
    ours = [model.intercept, *model.coefficients]
    return len(ours) == len(coefficients) and np.allclose(ours, coefficients)


def same_curve(model, errors):
    return np.allclose(model.curve.mean, errors)


def race(work, peer_name, shape, regressor, peer, agree):
    rows, columns = shape
    name = f"{work}, {rows:,} x {columns}"
    return Race(
        name,
        peer_name,
        2,
        lambda: with_folds(table(*shape)),
        partial(fitted, regressor),
        peer,
        agree,
    )


RACES = [
    Race(
        "Locally weighted regression, k by CV, abalone",
        "a NumPy loop over points",
        10,
        lambda: with_folds(abalone()),
        partial(fitted, lab.LocallyWeighted()),
        peers.local_loop,
        same_local_errors,
    ),
    Race(
        "Least squares with its table, 100,000 x 100",
        "statsmodels OLS",
        2,
        lambda: with_folds(table(100_000, 100)),
        lambda frame: fitted(lab.LeastSquares(), frame).table["standard_error"],
        peers.statsmodels_errors,
        np.allclose,
    ),
    race(
        "Least angle with CV",
        "LarsCV",
        (20_000, 100),
        lab.LeastAngle(),
        peers.lars_cv,
        lambda model, active: model.details.entered[:8] == [f"x{j:05d}" for j in active[:8]],
    ),
    race(
        "Principal component regression with CV",
        "GridSearchCV",
        (5000, 40),
        lab.PrincipalComponents(),
        peers.components_search,
        lambda model, errors: np.allclose(model.curve.mean[1:], errors),
    ),
    race(
        "Polynomial degree by CV",
        "GridSearchCV",
        (20_000, 4),
        lab.Polynomial(),
        peers.degree_search,
        same_curve,
    ),
    race(
        "Spline knots by CV",
        "R ns and .lm.fit",
        (20_000, 4),
        lab.Splines(),
        peers.natural_splines,
        same_curve,
    ),
    race(
        "Gaussian bumps by CV",
        "a NumPy loop",
        (20_000, 4),
        lab.GaussianBumps(),
        peers.bumps_loop,
        same_curve,
    ),
    race(
        "Ridge model by CV",
        "RidgeCV",
        (20_000, 100),
        lab.Ridge(),
        partial(given_our_settings, lab.Ridge(), peers.ridge_cv),
        same_ridge,
    ),
    race(
        "Lasso model by CV",
        "LassoCV",
        (20_000, 100),
        lab.Lasso(),
        partial(given_our_settings, lab.Lasso(), peers.lasso_cv),
        same_lasso,
    ),
    race(
        "Forward stagewise with CV",
        "a NumPy loop",
        (20_000, 100),
        lab.Stagewise(),
        partial(given_our_settings, lab.Stagewise(), peers.stagewise_loop),
        lambda model, peer: (
            np.allclose(model.details.weights, peer[0]) and same_curve(model, peer[1])
        ),
    ),
    race(
        "Subset model, forward by BIC",
        "R leaps",
        (20_000, 100),
        lab.Subset(criterion="bic"),
        peers.forward_leaps,
        same_fit,
    ),
    race(
        "Regression tree depth by CV",
        "GridSearchCV",
        (5000, 40),
        lab.RegressionTree(),
        peers.depth_search,
        lambda model, errors: np.allclose(model.curve.mean, errors, rtol=0.05),
    ),
    race(
        "Gradient descent, 1,000 iterations",
        "a NumPy loop",
        (20_000, 100),
        lab.GradientDescent(step=0.1),
        peers.descent_loop,
        lambda model, b: np.allclose(model.rule.weights, b),
    ),
]
