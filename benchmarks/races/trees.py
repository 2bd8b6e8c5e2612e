"""The tree methods against scikit-learn, ranger, XGBoost and the Boruta package."""

from functools import partial

import numpy as np

import featsel_core as fs
from benchmarks.outside import in_r
from benchmarks.race import PeerMissing, Race
from benchmarks.tables import table
from featsel_core import work
from featsel_core.models.boosting import fit_boosting
from featsel_core.models.growing import steady_leaf
from featsel_core.models.permutation import FOLD_REPEATS
from featsel_core.wrappers.search import elimination_sizes

BOOSTING = {"max_depth": 6, "learning_rate": 0.1}
RANGER = (  # without a formula, which overflows R's stack on a wide table
    "ranger(dependent.variable.name = 'y', data = d, num.trees = 200, "
    f"importance = 'permutation', verbose = FALSE, num.threads = {work.CORES}"
)


def scores(method, frame):
    return method.run(fs.Dataset(frame, "y")).table["score"].to_numpy()


def kept(method, frame):
    return method.run(fs.Dataset(frame, "y")).table["selected"].to_numpy()


def arrays(frame):
    return frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()


def alike(ours, theirs):
    return np.corrcoef(ours, theirs)[0, 1] > 0.99 and 0.8 < np.sum(ours) / np.sum(theirs) < 1.25


def mostly_the_same(ours, theirs):
    ours, theirs = np.asarray(ours, dtype=bool), np.asarray(theirs, dtype=bool)
    return 2 * np.sum(ours & theirs) >= 0.75 * (ours.sum() + theirs.sum())


def held_out_permutation(model, frame):
    """A fit on all rows, and scikit-learn's permutation importance on each of our folds."""
    from sklearn.inspection import permutation_importance

    x, y = arrays(frame)
    shuffled = partial(
        permutation_importance, scoring="neg_mean_squared_error", n_repeats=FOLD_REPEATS
    )
    model.fit(x, y)
    by_fold = [
        shuffled(model.fit(x[train], y[train]), x[test], y[test]).importances_mean
        for train, test in fs.Dataset(frame, "y").plan.splits
    ]
    return np.mean(by_fold, axis=0)


def sklearn_tree(frame):
    from sklearn.tree import DecisionTreeRegressor

    return held_out_permutation(
        DecisionTreeRegressor(min_samples_leaf=steady_leaf(len(frame))), frame
    )


def sklearn_forest(frame):
    """It has no out-of-bag permutation, so one held-out fifth is shuffled once."""
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.inspection import permutation_importance

    (x, y), fifth = arrays(frame), len(frame) // 5
    forest = RandomForestRegressor(200, max_features=7, min_samples_leaf=2, n_jobs=work.CORES)
    forest.fit(x[fifth:], y[fifth:])
    return permutation_importance(
        forest, x[:fifth], y[:fifth], scoring="neg_mean_squared_error", n_repeats=1
    ).importances_mean


def ranger_elimination(frame):
    sizes = ", ".join(map(str, elimination_sizes(frame.shape[1] - 1, 1, 0.2)))
    code = f"""
        all <- d; left <- setdiff(names(d), "y"); least <- Inf
        for (size in c({sizes})) {{
            left <- left[1:size]; d <- all[c(left, "y")]
            forest <- {RANGER}, mtry = ceiling(sqrt(size)),
                min.node.size = {2 * steady_leaf(len(frame))})
            error <- forest$prediction.error
            if (error < least) {{ least <- error; best <- left }}
            left <- names(sort(-forest$variable.importance))
        }}
        answer <- setdiff(names(all), "y") %in% best"""
    return in_r("ranger", code, frame)


def boosted_model():
    from xgboost import XGBRegressor

    return XGBRegressor(n_estimators=100, n_jobs=work.CORES, **BOOSTING)


def boruta_package(frame):
    from sklearn.ensemble import RandomForestRegressor

    try:
        from boruta import BorutaPy
    except ImportError as error:
        raise PeerMissing("pip install boruta") from error
    forest = RandomForestRegressor(
        max_features="sqrt", min_samples_leaf=steady_leaf(len(frame)), n_jobs=work.CORES
    )
    search = BorutaPy(forest, n_estimators=100, alpha=0.01, max_iter=51, random_state=0)
    return search.fit(*arrays(frame)).support_


RACES = [
    Race(
        "Decision tree with held-out permutation, 20,000 x 40",
        "scikit-learn",
        2,
        partial(table, 20_000, 40),
        partial(scores, fs.DecisionTree()),
        sklearn_tree,
        alike,
    ),
    Race(
        "Forest of 200 trees with permutation importance, 5,000 x 40",
        "R ranger",
        1.5,
        partial(table, 5000, 40),
        partial(scores, fs.RandomForest()),
        partial(in_r, "ranger", f"answer <- {RANGER}, mtry = 7)$variable.importance"),
        alike,
    ),
    Race(
        "Forest of 200 trees with permutation importance, 5,000 x 40",
        "scikit-learn",
        1.5,
        partial(table, 5000, 40),
        partial(scores, fs.RandomForest()),
        sklearn_forest,
        lambda ours, theirs: np.corrcoef(ours, theirs)[0, 1] > 0.98,
    ),
    Race(
        "XGBoost with held-out permutation, 20,000 x 100, 100 rounds",
        "XGBoost with permutation_importance",
        2,
        partial(table, 20_000, 100),
        partial(scores, fs.XGBoost(**BOOSTING)),
        lambda frame: held_out_permutation(boosted_model(), frame),
        alike,
    ),
    Race(
        "XGBoost's fit alone, at most 15% over bare, 20,000 x 100",
        "XGBoost",
        0.87,
        partial(table, 20_000, 100),
        lambda frame: fit_boosting(fs.Dataset(frame, "y"), **BOOSTING).predict(
            arrays(frame[:500])[0]
        ),
        lambda frame: boosted_model().fit(*arrays(frame)).predict(arrays(frame[:500])[0]),
        lambda ours, theirs: np.corrcoef(ours, theirs)[0, 1] > 0.99,
    ),
    Race(
        "Forest elimination, 2,000 x 40",
        "R ranger in a loop",
        2,
        partial(table, 2000, 40),
        partial(kept, fs.ForestElimination()),
        ranger_elimination,
        mostly_the_same,
    ),
    Race(
        "Boruta, 2,000 x 40",
        "Boruta package",
        2,
        partial(table, 2000, 40),
        partial(kept, fs.Boruta()),
        boruta_package,
        mostly_the_same,
    ),
]
