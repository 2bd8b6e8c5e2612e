"""The regression lab's models against statsmodels, scikit-learn and plain NumPy loops."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import featsel_core as fs
from benchmarks.race import Race
from benchmarks.tables import table
from featsel_core import regression as lab
from featsel_core.regression.local import bandwidths_for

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


def arrays(frame):
    """Standardised columns, the target and the folds."""
    x, fold = frame.drop(columns=["y", "fold"]).to_numpy(float), frame["fold"].to_numpy()
    splits = [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in range(5)]
    return (x - x.mean(axis=0)) / x.std(axis=0), frame["y"].to_numpy(float), splits


def local_loop(frame):
    z, y, splits = arrays(frame)
    terms, bandwidths = np.column_stack([np.ones(len(z)), z]), bandwidths_for(z)
    errors, jitter = np.zeros(len(bandwidths)), 1e-10 * np.eye(terms.shape[1])
    for train, test in splits:
        rows, known, target = z[train], terms[train], y[train]
        for at, k in enumerate(bandwidths):
            for i in test:
                weighted = known.T * np.exp(-np.sum((rows - z[i]) ** 2, axis=1) / (2 * k**2))
                line = np.linalg.solve(weighted @ known + jitter, weighted @ target)
                errors[at] += (terms[i] @ line - y[i]) ** 2 / len(test) / len(splits)
    return errors


def same_local_errors(model, errors):
    """Equal where k is large; where it is small, ours holds a few wild predictions in bounds."""
    ours = model.curve.mean
    return np.allclose(ours[:3], errors[:3]) and np.isclose(ours.min(), errors.min(), rtol=0.02)


def statsmodels_errors(frame):
    import statsmodels.api as sm

    return sm.OLS(frame["y"], sm.add_constant(frame.drop(columns=["y", "fold"]))).fit().bse


def lars_cv(frame):
    from sklearn.linear_model import LarsCV

    z, y, splits = arrays(frame)
    return LarsCV(cv=splits, n_jobs=2).fit(z, y).active_


def searched(model, grid, frame):
    from sklearn.model_selection import GridSearchCV

    z, y, splits = arrays(frame)
    search = GridSearchCV(model, grid, scoring="neg_mean_squared_error", cv=splits, n_jobs=2)
    return -search.fit(z, y).cv_results_["mean_test_score"]


def then_least_squares(step):
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import Pipeline

    return Pipeline([("step", step), ("line", LinearRegression())])


def components_search(frame):
    from sklearn.decomposition import PCA

    return searched(then_least_squares(PCA()), {"step__n_components": range(1, 41)}, frame)


def degree_search(frame):
    from sklearn.preprocessing import PolynomialFeatures

    return searched(then_least_squares(PolynomialFeatures()), {"step__degree": range(1, 7)}, frame)


def depth_search(frame):
    from sklearn.tree import DecisionTreeRegressor

    return searched(DecisionTreeRegressor(min_samples_leaf=3), {"max_depth": range(1, 11)}, frame)


def descent_loop(frame):
    z, y, _ = arrays(frame)
    terms, b = np.column_stack([np.ones(len(z)), z]), np.zeros(z.shape[1] + 1)
    for _ in range(1000):
        b -= 0.1 * (terms @ b - y) @ terms / len(y)
    return b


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
        local_loop,
        same_local_errors,
    ),
    Race(
        "Least squares with its table, 100,000 x 100",
        "statsmodels OLS",
        2,
        lambda: with_folds(table(100_000, 100)),
        lambda frame: fitted(lab.LeastSquares(), frame).table["standard_error"],
        statsmodels_errors,
        np.allclose,
    ),
    race(
        "Least angle with CV",
        "LarsCV",
        (20_000, 100),
        lab.LeastAngle(),
        lars_cv,
        lambda model, active: model.details.entered[:8] == [f"x{j:05d}" for j in active[:8]],
    ),
    race(
        "Principal component regression with CV",
        "GridSearchCV",
        (5000, 40),
        lab.PrincipalComponents(),
        components_search,
        lambda model, errors: np.allclose(model.curve.mean[1:], errors),
    ),
    race(
        "Polynomial degree by CV",
        "GridSearchCV",
        (20_000, 4),
        lab.Polynomial(),
        degree_search,
        lambda model, errors: np.allclose(model.curve.mean, errors, rtol=1e-3),
    ),
    race(
        "Regression tree depth by CV",
        "GridSearchCV",
        (5000, 40),
        lab.RegressionTree(),
        depth_search,
        lambda model, errors: np.allclose(model.curve.mean, errors, rtol=0.05),
    ),
    race(
        "Gradient descent, 1,000 iterations",
        "a NumPy loop",
        (20_000, 100),
        lab.GradientDescent(step=0.1),
        descent_loop,
        lambda model, b: np.allclose(model.rule.weights, b),
    ),
]
