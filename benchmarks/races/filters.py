"""The filters against minepy, scikit-learn, SciPy, skrebate and feature-engine."""

from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import feature_selection

import featsel_core as fs
from benchmarks.outside import in_minepy
from benchmarks.race import PeerMissing, Race
from benchmarks.tables import table
from featsel_core.work import CORES

MINEPY = """
answer, mine = [], minepy.MINE(alpha=0.6, c=15, est="mic_approx")
for name in d.dtype.names[:-1]:
    mine.compute_score(d[name], d["y"])
    answer.append(mine.mic())
"""


def ours(method, column="score"):
    return lambda frame: method.run(fs.Dataset(frame, "y")).table[column].to_numpy()


def on_columns(peer):
    return lambda frame: peer(frame.drop(columns="y"), frame["y"])


def within(tolerance):
    return partial(np.allclose, rtol=1e-7, atol=tolerance)


def installed(module):
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise PeerMissing("pip install -r benchmarks/requirements.txt") from None


def binned_chi_square(x, y):
    tables = (pd.crosstab(pd.qcut(x[name], 10, labels=False, duplicates="drop"), y) for name in x)
    return [stats.chi2_contingency(counts, correction=False).statistic for counts in tables]


def our_mrmr(frame):
    return set(
        fs.MRMR(scheme="quotient", picks=20).run(fs.Dataset(frame, "y")).keep(top=20).selected
    )


def their_mrmr(x, y):
    selector = installed("feature_engine.selection").MRMR(
        method="FCQ", max_features=20, regression=True, n_jobs=CORES
    )
    return set(selector.fit(x, y).get_feature_names_out())


def their_relieff(x, y):
    selector = installed("skrebate").ReliefF(n_neighbors=10, n_jobs=CORES)
    return selector.fit(x.to_numpy(), y.to_numpy()).feature_importances_


RACES = [
    Race(
        "Variance, 100,000 x 100",
        "scikit-learn VarianceThreshold",
        2,
        partial(table, 100_000, 100),
        ours(fs.Variance()),
        on_columns(lambda x, y: feature_selection.VarianceThreshold().fit(x).variances_),
        within(0),
    ),
    *(
        Race(
            f"Correlation with p-values, 100,000 x 100, {target}",
            f"scikit-learn {peer.__name__}",
            2,
            partial(table, 100_000, 100, classes),
            ours(fs.Correlation(), "F"),
            on_columns(lambda x, y, peer=peer: peer(x, y)[0]),
            within(1e-6),
        )
        for target, classes, peer in (
            ("numeric target", 0, feature_selection.f_regression),
            ("classes", 3, feature_selection.f_classif),
        )
    ),
    Race(
        "Spearman correlation, 20,000 x 100",
        "SciPy spearmanrho",
        2,
        partial(table, 20_000, 100),
        ours(fs.Correlation(kind="spearman"), "r"),
        on_columns(lambda x, y: stats.spearmanrho(x.to_numpy(), y.to_numpy()[:, None]).statistic),
        within(1e-9),
    ),
    Race(
        "Chi-square on ten bins, 20,000 x 100",
        "pandas with SciPy chi2_contingency",
        2,
        partial(table, 20_000, 100, 3),
        ours(fs.ChiSquare()),
        on_columns(binned_chi_square),
        within(1e-9),
    ),
    *(
        Race(
            f"Mutual information, 20,000 x 100, {target}",
            f"scikit-learn {peer.__name__}",
            5,
            partial(table, 20_000, 100, classes),
            ours(fs.MutualInformation()),
            on_columns(partial(peer, random_state=0, n_jobs=CORES)),
            within(1e-4),
        )
        for target, classes, peer in (
            ("numeric target", 0, feature_selection.mutual_info_regression),
            ("classes", 2, feature_selection.mutual_info_classif),
        )
    ),
    *(
        Race(
            f"MIC, {rows:,} x 40",
            "minepy",
            20,
            partial(table, rows, 40),
            ours(fs.MIC()),
            partial(in_minepy, MINEPY),
            partial(np.allclose, rtol=0, atol=1e-9),
        )
        for rows in (500, 2000, 10_000)
    ),
    Race(
        "mRMR, quotient, 20 of 20,000 x 100",
        "feature-engine MRMR",
        2,
        partial(table, 20_000, 100),
        our_mrmr,
        on_columns(their_mrmr),
        set.__eq__,
    ),
    Race(
        "ReliefF, classic, 2,000 x 40",
        "skrebate",
        2,
        partial(table, 2000, 40, 2),
        ours(fs.ReliefF(form="classic")),
        on_columns(their_relieff),
        within(1e-4),
    ),
]
