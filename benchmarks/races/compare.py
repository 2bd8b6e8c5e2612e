"""Compare beside the same panel scripted with scikit-learn.

The script does less: it has no ReliefF, makes no recommendation and draws no curve.
"""

import numpy as np

import featsel_core as fs
from benchmarks.race import Race
from benchmarks.tables import table
from featsel_core.compare.panel import default_methods

CLOSE = 0.03  # between our stated score and that of the script's best method


def ours(frame):
    return fs.compare(fs.Dataset(frame, "y")).score


def scripted(frame):
    """Each method on all rows and in five folds, judged by a linear model and a forest."""
    from joblib import Parallel, delayed

    data = fs.Dataset(frame, "y")
    rounds = [(np.arange(len(data.y)), None), *data.plan.splits]
    small = "RFE" in default_methods(data)
    scores = Parallel(n_jobs=2)(
        delayed(one_round)(data.x, data.y, bool(data.classes), small, *rows) for rows in rounds
    )
    return np.mean(scores[1:], axis=0).max()


def one_round(x, y, classes, small, train, test):
    from sklearn import ensemble, linear_model, svm
    from sklearn import feature_selection as selection
    from sklearn.base import clone
    from sklearn.inspection import permutation_importance
    from sklearn.model_selection import KFold, train_test_split

    x = (x - x[train].mean(axis=0)) / x[train].std(axis=0)
    rows, target, folds = x[train], y[train], KFold(5, shuffle=True, random_state=0)
    trees = {"max_features": "sqrt", "random_state": 0}
    rounds = {"max_iter": 50, "max_depth": 4, "learning_rate": 0.2, "early_stopping": False}
    if classes:
        tests = selection.f_classif, selection.mutual_info_classif
        linear, machine = linear_model.LogisticRegression(), svm.LinearSVC()
        lasso = linear_model.LogisticRegressionCV(
            Cs=20,
            l1_ratios=[1],
            solver="liblinear",
            cv=folds,
            scoring="neg_log_loss",
            use_legacy_attributes=False,
        )
        forest = ensemble.RandomForestClassifier(200, **trees)
        boosting = ensemble.HistGradientBoostingClassifier(**rounds)
    else:
        tests = selection.f_regression, selection.mutual_info_regression
        linear = linear_model.LinearRegression()
        machine = svm.LinearSVR(loss="squared_epsilon_insensitive")
        lasso = linear_model.LassoCV(cv=folds)
        forest = ensemble.RandomForestRegressor(200, min_samples_leaf=3, **trees)
        boosting = ensemble.HistGradientBoostingRegressor(**rounds)

    loss = "neg_log_loss" if classes else "r2"
    selectors = [
        selection.SelectFdr(tests[0]),
        selection.SelectKBest(tests[1], k=min(10, x.shape[1])),
        selection.SequentialFeatureSelector(linear, tol=1e-3, cv=folds, scoring=loss),
        *([selection.RFECV(machine, cv=folds)] if small else []),
        selection.SelectFromModel(lasso, threshold=1e-9),
    ]
    picks = [selector.fit(rows, target).get_support() for selector in selectors]
    seen, unseen, seen_y, unseen_y = train_test_split(rows, target, random_state=0)
    for model in (forest, boosting):
        rise = permutation_importance(
            model.fit(seen, seen_y), unseen, unseen_y, n_repeats=3, random_state=0
        )
        picks.append(rise.importances_mean > 2 * rise.importances_std)
    judges = [] if test is None else [linear, clone(forest).set_params(n_estimators=50)]
    return [
        judge.fit(rows[:, kept], target).score(x[test][:, kept], y[test])
        for judge in judges
        for kept in picks
    ]


RACES = [
    Race(
        f"Compare, {rows:,} x {columns}, {'two classes' if classes else 'numeric target'}",
        "the same panel in scikit-learn",
        5,
        lambda shape=(rows, columns, classes): table(*shape),
        ours,
        scripted,
        lambda mine, theirs: abs(mine - theirs) < CLOSE,
    )
    for rows, columns, classes in [(900, 10, 2), (5000, 40, 0), (5000, 40, 2)]
]
