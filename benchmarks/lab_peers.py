"""The regression lab's peers: statsmodels, scikit-learn, R and plain NumPy loops.

A frame has its columns, then the target "y", and then each row's "fold".
"""

import numpy as np

from benchmarks.outside import in_r
from featsel_core import regression as lab
from featsel_core.regression.kinds.local import bandwidths_for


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


def ridge_cv(penalties, z, y, splits):
    """By leaving one row out, its fast way: given our folds it refits for every penalty."""
    from sklearn.linear_model import RidgeCV

    peer = RidgeCV(alphas=penalties).fit(z, y)
    return peer.alpha_, peer.coef_, -peer.best_score_


def lasso_cv(penalties, z, y, splits):
    from sklearn.linear_model import LassoCV

    peer = LassoCV(alphas=penalties, cv=splits, n_jobs=2).fit(z, y)
    return peer.mse_path_.mean(axis=1), peer.coef_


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
