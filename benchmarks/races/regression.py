"""The regression lab's models against statsmodels, scikit-learn, R and plain NumPy loops."""

import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import featsel_core as fs
from benchmarks.outside import in_r
from benchmarks.race import Race, Timed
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


def given_our_settings(regressor, peer, frame):
    """`peer` takes the settings that our curve went through, found outside its time."""
    settings = fitted(regressor, frame).curve.settings
    start = time.perf_counter()
    return Timed(peer(settings, *arrays(frame)), time.perf_counter() - start)


def ridge_cv(penalties, z, y, splits):
    """By leaving one row out, its fast way: given our folds it refits for every penalty."""
    from sklearn.linear_model import RidgeCV

    peer = RidgeCV(alphas=penalties).fit(z, y)
    return peer.alpha_, peer.coef_, -peer.best_score_


def same_ridge(model, peer):
    """The same fit at its penalty. Five folds train on fewer rows, so the errors are only near."""
    penalty, coefficients, error = peer
    ours = model.details.weights[np.argmin(np.abs(model.curve.settings - penalty))]
    return np.allclose(ours, coefficients) and np.isclose(model.curve.mean.min(), error, rtol=0.01)


def lasso_cv(penalties, z, y, splits):
    from sklearn.linear_model import LassoCV

    peer = LassoCV(alphas=penalties, cv=splits, n_jobs=2).fit(z, y)
    return peer.mse_path_.mean(axis=1), peer.coef_


def same_lasso(model, peer):
    errors, coefficients = peer
    same_weights = np.allclose(model.rule.weights[1:], coefficients, atol=2e-3)
    return same_weights and np.allclose(model.curve.mean, errors, rtol=1e-3)


def stagewise_loop(stops, z, y, splits):
    """On each fold's Gram matrix, which is far faster than the textbook's pass over the rows."""
    size, stops = 0.01 * y.std(), stops.astype(int)

    def walk(rows):
        centred = z[rows] - z[rows].mean(axis=0)
        gram, pull = centred.T @ centred, y[rows] @ centred
        path = np.zeros((stops[-1] + 1, z.shape[1]))
        for step in range(stops[-1]):
            j = np.abs(pull).argmax()
            path[step + 1] = path[step]
            if abs(pull[j]) > size * gram[j, j] / 2:
                path[step + 1, j] += size * np.sign(pull[j])
                pull -= size * np.sign(pull[j]) * gram[j]
        return path[stops]

    def errors(train, test):
        predicted = y[train].mean() + walk(train) @ (z[test] - z[train].mean(axis=0)).T
        return np.mean((predicted - y[test]) ** 2, axis=1)

    return walk(np.arange(len(y))), np.mean([errors(*split) for split in splits], axis=0)


def forward_leaps(frame):
    code = """
        search <- regsubsets(as.matrix(d[, 1:(ncol(d) - 2)]), d$y, nvmax = 100, method = "forward")
        answer <- coef(search, which.min(summary(search)$bic))"""
    return in_r("leaps", code, frame)


def same_fit(model, coefficients):
    ours = [model.intercept, *model.coefficients]
    return len(ours) == len(coefficients) and np.allclose(ours, coefficients)


def natural_splines(frame):
    """With our knots, and one basis for each number of them that all the folds share."""
    code = f"""
        spline <- function(x, k) {{
            at <- quantile(x, seq(0.25 / k, 1 - 0.25 / k, length.out = k), type = 1)
            ns(x, knots = at[-c(1, k)], Boundary.knots = at[c(1, k)])
        }}
        answer <- sapply(c{lab.Splines.candidates}, function(k) {{
            terms <- cbind(1, do.call(cbind, lapply(d[, 1:(ncol(d) - 2)], spline, k)))
            mean(sapply(0:4, function(f) {{
                b <- .lm.fit(terms[d$fold != f, ], d$y[d$fold != f])$coefficients
                mean((terms[d$fold == f, ] %*% b - d$y[d$fold == f])^2)
            }}))
        }})"""
    return in_r("splines", code, frame)


def bumps_loop(frame):
    """With our centres, and one basis for each number of them that all the folds share."""
    z, y, splits = arrays(frame)

    def bumps(column, count):
        centres = np.quantile(column, (np.arange(count) + 0.5) / count, method="inverted_cdf")
        widths = np.gradient(centres) if count > 1 else 1.0
        return np.exp(-0.5 * ((column[:, None] - centres) / widths) ** 2)

    def error(count):
        terms = np.column_stack([np.ones(len(z)), z, *(bumps(c, count) for c in z.T if count)])
        misses = (terms[t] @ np.linalg.lstsq(terms[s], y[s])[0] - y[t] for s, t in splits)
        return np.mean([np.mean(miss**2) for miss in misses])

    return [error(count) for count in lab.GaussianBumps.candidates]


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
        same_curve,
    ),
    race(
        "Spline knots by CV",
        "R ns and .lm.fit",
        (20_000, 4),
        lab.Splines(),
        natural_splines,
        same_curve,
    ),
    race(
        "Gaussian bumps by CV",
        "a NumPy loop",
        (20_000, 4),
        lab.GaussianBumps(),
        bumps_loop,
        same_curve,
    ),
    race(
        "Ridge model by CV",
        "RidgeCV",
        (20_000, 100),
        lab.Ridge(),
        partial(given_our_settings, lab.Ridge(), ridge_cv),
        same_ridge,
    ),
    race(
        "Lasso model by CV",
        "LassoCV",
        (20_000, 100),
        lab.Lasso(),
        partial(given_our_settings, lab.Lasso(), lasso_cv),
        same_lasso,
    ),
    race(
        "Forward stagewise with CV",
        "a NumPy loop",
        (20_000, 100),
        lab.Stagewise(),
        partial(given_our_settings, lab.Stagewise(), stagewise_loop),
        lambda model, peer: (
            np.allclose(model.details.weights, peer[0]) and same_curve(model, peer[1])
        ),
    ),
    race(
        "Subset model, forward by BIC",
        "R leaps",
        (20_000, 100),
        lab.Subset(criterion="bic"),
        forward_leaps,
        same_fit,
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
