"""The tree methods against scikit-learn, ranger, XGBoost and the Boruta package."""

from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import RFECV
from sklearn.inspection import permutation_importance
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

import featsel_core as fs
from benchmarks.outside import in_r
from benchmarks.race import PeerMissing, Race
from benchmarks.races import searches
from benchmarks.races.searches import SQUARES
from benchmarks.tables import table
from featsel_core.embedded import random_forest
from featsel_core.models.trees.boosting import fit_boosting
from featsel_core.models.trees.forest import enough_trees
from featsel_core.models.trees.growing import steady_leaf
from featsel_core.models.trees.permutation import FOLD_REPEATS
from featsel_core.work import CORES
from featsel_core.wrappers import boruta, forest_elimination
from featsel_core.wrappers.search import elimination_sizes

RANGER = (  # without a formula, which overflows R's stack on a wide table
    "ranger(dependent.variable.name = 'y', data = d, importance = 'permutation', "
    f"verbose = FALSE, num.threads = {CORES}"
)


def scores(method):
    return lambda frame: method.run(fs.Dataset(frame, "y")).table["score"].to_numpy()


def kept(method):
    return lambda frame: method.run(fs.Dataset(frame, "y")).table["selected"].to_numpy()


def arrays(frame):
    return frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()


def levels_as_codes(frame):
    text = frame.select_dtypes("str").columns
    return frame.assign(**{name: frame[name].factorize()[0] for name in text})


def by_task(frame, for_numbers, for_classes):
    return for_classes if frame["y"].dtype.kind == "i" else for_numbers


def correlated(ours, theirs, least=0.99):
    return np.corrcoef(ours, theirs)[0, 1] > least


def alike(ours, theirs):
    return correlated(ours, theirs) and 0.8 < np.sum(ours) / np.sum(theirs) < 1.25


def mostly_the_same(ours, theirs):
    ours, theirs = np.asarray(ours, dtype=bool), np.asarray(theirs, dtype=bool)
    return 2 * np.sum(ours & theirs) >= 0.75 * (ours.sum() + theirs.sum())


def permutation(model, x, y, repeats=FOLD_REPEATS):
    return permutation_importance(model, x, y, scoring=SQUARES, n_repeats=repeats).importances_mean


def held_out_permutation(model, frame):
    """A fit on all rows, and scikit-learn's permutation importance on each of our folds."""
    x, y = arrays(frame)
    model.fit(x, y)
    by_fold = [
        permutation(model.fit(x[train], y[train]), x[test], y[test])
        for train, test in fs.Dataset(frame, "y").plan.splits
    ]
    return np.mean(by_fold, axis=0)


def sklearn_tree(frame):
    kind = by_task(frame, DecisionTreeRegressor, DecisionTreeClassifier)
    return held_out_permutation(kind(min_samples_leaf=steady_leaf(len(frame))), frame)


def sklearn_forest(frame):
    """It has no out-of-bag permutation, so one held-out fifth is shuffled once."""
    (x, y), fifth = arrays(frame), len(frame) // 5
    forest = RandomForestRegressor(200, max_features=7, min_samples_leaf=2, n_jobs=CORES)
    return permutation(forest.fit(x[fifth:], y[fifth:]), x[:fifth], y[:fifth], repeats=1)


def ranger(frame):
    rows, columns = frame.drop(columns="y").shape
    code = f"""
        answer <- {RANGER}, mtry = ceiling(sqrt({columns})),
            num.trees = {enough_trees(rows, columns, random_forest.LEAST_TREES)},
            classification = {by_task(frame, "FALSE", "TRUE")})$variable.importance"""
    return in_r("ranger", code, frame)


def ranger_elimination(frame):
    sizes = elimination_sizes(frame.shape[1] - 1, 1, 0.2)
    trees = [enough_trees(len(frame), size, forest_elimination.LEAST_TREES) for size in sizes]
    code = f"""
        all <- d; left <- setdiff(names(d), "y"); least <- Inf
        sizes <- c({", ".join(map(str, sizes))}); trees <- c({", ".join(map(str, trees))})
        for (step in seq_along(sizes)) {{
            left <- left[1:sizes[step]]; d <- all[c(left, "y")]
            forest <- {RANGER}, num.trees = trees[step], mtry = ceiling(sqrt(sizes[step])),
                min.node.size = {2 * steady_leaf(len(frame))})
            error <- forest$prediction.error
            if (error < least) {{ least <- error; best <- left }}
            left <- names(sort(-forest$variable.importance))
        }}
        answer <- setdiff(names(all), "y") %in% best"""
    return in_r("ranger", code, frame)


def boosted_model(frame, **options):
    ours = fs.XGBoost()
    return by_task(frame, XGBRegressor, XGBClassifier)(
        n_estimators=ours.rounds,
        max_depth=ours.max_depth,
        learning_rate=ours.learning_rate,
        n_jobs=CORES,
        **options,
    )


def boosted_permutation(frame):
    """XGBoost takes gaps and categories as they are, for the peer as for us."""
    kinds = ["c" if kind == "str" else "q" for kind in frame.dtypes.iloc[:-1]]
    options = {"feature_types": kinds, "enable_categorical": True} if "c" in kinds else {}
    return held_out_permutation(boosted_model(frame, **options), levels_as_codes(frame))


def our_boosted_fit(frame):
    return fit_boosting(fs.Dataset(frame, "y")).predict(arrays(frame[:500])[0])


def bare_boosted_fit(frame):
    return boosted_model(frame).fit(*arrays(frame)).predict(arrays(frame[:500])[0])


def boruta_package(frame):
    try:
        from boruta import BorutaPy
    except ImportError as error:
        raise PeerMissing("pip install boruta") from error
    x, y = arrays(frame)
    forest = RandomForestRegressor(
        max_features="sqrt", min_samples_leaf=steady_leaf(len(y)), n_jobs=CORES
    )
    trees = enough_trees(*x.shape, boruta.LEAST_TREES)
    return BorutaPy(forest, trees, alpha=0.01, max_iter=51, random_state=0).fit(x, y).support_


class HeldOutBoosting(XGBRegressor):
    """Ranks columns as our RFE does: by permutation on a fifth that a second fit leaves out."""

    def fit(self, x, y):
        fifth = len(y) // 5
        super().fit(x[fifth:], y[fifth:])
        self.rises_ = permutation(self, x[:fifth], y[:fifth]).clip(0)
        return super().fit(x, y)


def recursive(model, importance, frame):
    x, y, folds = searches.inputs(frame)
    search = RFECV(model, cv=folds, scoring=SQUARES, importance_getter=importance, n_jobs=CORES)
    return search.fit(x, y).support_


def sequential(model, size, frame):
    return frame.columns[:-1].isin(searches.sequential(model, size, SQUARES, frame))


def race(work, shape, ours, peer_name, peer, agree, target=2):
    title = f"{work}, {shape[0]:,} x {shape[1]}"
    return Race(title, peer_name, target, partial(table, *shape), ours, peer, agree)


def searches_around(name, shape, model, ranker, importance):
    """RFE and forward selection. The peer's `model` and `ranker` are set as our model is."""
    rfe, stepwise = (
        kept(fs.RFE(model=name, step=0, rule="best")),
        kept(fs.Stepwise(model=name, size=3)),
    )
    theirs = partial(recursive, ranker, importance), partial(sequential, model, 3)
    return [
        race(f"RFE with its curve, {name}", shape, rfe, "RFECV", theirs[0], mostly_the_same),
        race(
            f"Forward stepwise to 3, {name}",
            shape,
            stepwise,
            "SequentialFeatureSelector",
            theirs[1],
            mostly_the_same,
        ),
    ]


forest_race = partial(
    race,
    "Forest of 200 trees with permutation importance",
    (5000, 40),
    scores(fs.RandomForest()),
    target=1.5,
)
SMALL_FOREST = RandomForestRegressor(100, max_features="sqrt", min_samples_leaf=2, random_state=0)
SMALL_BOOSTING = {"n_estimators": 40, "max_depth": 3, "learning_rate": 0.2, "n_jobs": 1}

RACES = [
    race(
        "Decision tree with held-out permutation",
        (20_000, 40),
        scores(fs.DecisionTree()),
        "scikit-learn",
        sklearn_tree,
        alike,
    ),
    forest_race("R ranger", ranger, alike),
    forest_race("scikit-learn", sklearn_forest, partial(correlated, least=0.98)),
    race(
        "XGBoost with held-out permutation, 100 rounds",
        (20_000, 100),
        scores(fs.XGBoost()),
        "XGBoost with permutation_importance",
        boosted_permutation,
        alike,
    ),
    race(
        "XGBoost's fit alone, at most 15% over bare",
        (20_000, 100),
        our_boosted_fit,
        "XGBoost",
        bare_boosted_fit,
        correlated,
        target=0.87,
    ),
    race(
        "Forest elimination",
        (2000, 40),
        kept(fs.ForestElimination()),
        "R ranger in a loop",
        ranger_elimination,
        mostly_the_same,
    ),
    race(
        "Boruta", (2000, 40), kept(fs.Boruta()), "Boruta package", boruta_package, mostly_the_same
    ),
    *searches_around("forest", (1000, 6), SMALL_FOREST, SMALL_FOREST, "auto"),
    *searches_around(
        "xgboost",
        (5000, 12),
        XGBRegressor(**SMALL_BOOSTING),
        HeldOutBoosting(**SMALL_BOOSTING),
        "rises_",
    ),
]
