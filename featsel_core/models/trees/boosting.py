"""Gradient-boosted trees, fitted by XGBoost on codes.

XGBoost works in single precision, which would merge the values of a column far from zero, and
refuses some names and labels. Codes and a standardised target have neither trouble.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import softmax
from threadpoolctl import ThreadpoolController

from featsel_core import work
from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.trees.bins import GAP, Bins, Codes
from featsel_core.models.trees.booster_trees import as_nodes
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.nodes import LEAF, Nodes
from featsel_core.models.trees.permutation import fold_shuffles, importance_of
from featsel_core.models.trees.shuffles import Shuffles
from featsel_core.models.trees.tree import Tree

if TYPE_CHECKING:
    import xgboost

SHAP_ROWS = 2000
# On fewer cells a second thread saves little, and if cores are busy it spins for seconds.
CELLS_A_THREAD = 500_000
FEW_CELLS = 20_000  # XGBoost bins so few sooner than it can be told the bins


@dataclass(frozen=True)
class Settings:
    max_depth: int = 6
    rounds: int = 100
    learning_rate: float = 0.1
    base_score: float | None = None  # the first guess: a value, or the second class's probability


@dataclass(frozen=True, eq=False)
class Boosting:
    data: Dataset
    coded: Coded
    settings: Settings
    base: Floats  # the margins before any tree; with two classes the first stays at 0
    booster: "xgboost.Booster"

    def predict(self, x: Floats) -> Floats:
        """For rows encoded like `Dataset.x`: values, or rows by classes of probabilities."""
        codes, margins = _by_row(self.coded.bins.codes(x)), np.tile(self.base, (len(x), 1))
        added = self.booster.inplace_predict(codes, predict_type="margin", missing=GAP)
        margins[:, -self.trees_a_round :] += added.reshape(len(x), self.trees_a_round)
        return softmax(margins, axis=1) if self.coded.classes else self.coded.in_own_units(margins)

    @property
    def importance(self) -> Floats:
        """Permutation importance on the plan's last fold, from a second fit without it."""
        return importance_of([boosted_shuffles(self.data, self.coded, self.settings, -1)]).mean

    @property
    def trees_a_round(self) -> int:
        return self.coded.classes if self.coded.classes > 2 else 1

    @cached_property
    def nodes(self) -> Nodes:
        """The trees, with the starting margins added to the first one's values."""
        return as_nodes(self.booster, self.coded.bins, self.base, self.trees_a_round)

    def tree(self, index: int) -> Tree:
        """One tree, whose values are what it adds to the prediction, or to a class's log-odds."""
        output = index % self.trees_a_round - self.trees_a_round
        added = self.nodes.value[:, output] - (0.0 if index else self.base[output])
        tree = Tree.of(self.nodes, self.coded.bins, added * self.coded.scale, index)
        for node in np.flatnonzero(tree.feature != LEAF)[::-1]:  # a split gets its leaves' mean
            children = tree.left[node] + np.arange(2)
            tree.value[node] = np.average(tree.value[children], weights=tree.cover[children])
        return tree

    def shap(self) -> Floats:
        """Each feature's mean absolute SHAP value, over the classes and up to SHAP_ROWS rows."""
        import xgboost

        def summed(rows: Ints) -> Floats:
            matrix = xgboost.DMatrix(_by_row(self.coded.codes[:, rows]), **reading, nthread=1)
            values = np.abs(booster.predict(matrix, pred_contribs=True)[..., :-1], dtype=float)
            return values.reshape(len(rows), self.trees_a_round, -1).mean(axis=1).sum(axis=0)

        reading, booster = _reading(self.coded.bins), self.booster.copy()
        booster.set_param({"nthread": work.threads()})
        rows = self.data.rng("shap").permutation(len(self.data.y))[:SHAP_ROWS]
        batches = np.array_split(rows, 1 + len(rows) // 100)
        return np.sum(work.each(summed, batches), axis=0) * self.coded.scale / len(rows)


def fit_boosting(data: Dataset, *, max_bin: int = 255, **settings: Any) -> Boosting:
    """`settings` are those of Settings: max_depth, rounds, learning_rate and base_score."""
    return boost(data, Coded.of(data, max_bin), Settings(**settings))


def boost(
    data: Dataset, coded: Coded, settings: Settings, rows: Ints | slice = slice(None)
) -> Boosting:
    """Fit on `rows`, or on all of them."""
    import xgboost

    codes, y = coded.codes[:, rows], coded.y[rows]
    threads = min(work.threads(), 1 + codes.size // CELLS_A_THREAD)
    scanned = is_scanned(data, coded.bins.sizes.max(initial=0))
    base = _base(coded, y, settings.base_score)
    codes, y, weight = _merged(codes, y, coded)
    margins = np.tile(base, (len(y), 1))
    parameters: dict[str, Any] = {
        "max_depth": settings.max_depth,
        "eta": settings.learning_rate,
        "nthread": threads,
        "tree_method": "exact" if scanned else "hist",
        "disable_default_eval_metric": True,
    }
    if coded.classes > 2:
        parameters |= {"objective": "multi:softprob", "num_class": coded.classes, "base_score": 0}
    else:
        objective = "binary:logistic" if coded.classes else "reg:squarederror"
        parameters |= {"objective": objective, "base_score": 0.5 if coded.classes else 0}
        margins = margins[:, -1]
    # From all the rows, which have every code, XGBoost finds our bins by itself.
    plain = scanned or (isinstance(rows, slice) and codes.size <= FEW_CELLS)
    matrix = _matrix(codes, coded.bins, threads, plain, label=y, weight=weight, base_margin=margins)
    booster = xgboost.Booster(parameters, [matrix])
    for index in range(settings.rounds):
        booster.update(matrix, index)
        work.report((index + 1) / settings.rounds)
    return Boosting(data, coded, settings, base, booster)


def is_scanned(data: Dataset, bins: int) -> bool:
    """Whether splits are found by scanning the sorted rows, which XGBoost does for numbers only.

    With few rows a bin, a wide table's histograms take a hundred times its memory.
    """
    return len(data.y) <= 4 * bins and len(data.names) >= 500 and not data.level_counts.any()


def boosted_shuffles(data: Dataset, coded: Coded, settings: Settings, fold: int) -> Shuffles:
    def fit(rows: Ints) -> Nodes:
        return boost(data, coded, settings, rows).nodes

    return fold_shuffles(data, coded, fit, fold, margins=True)


def _base(coded: Coded, y: Floats, base_score: float | None) -> Floats:
    if not coded.classes:
        return np.array(
            [y.mean() if base_score is None else (base_score - coded.centre) / coded.scale]
        )
    shares = np.bincount(y.astype(np.int64), minlength=coded.classes) + 0.5
    if base_score is not None:
        shares = (
            np.array([1 - base_score, base_score]) if coded.classes == 2 else np.ones_like(shares)
        )
    return np.log(shares / shares[0])


def _merged(codes: Codes, y: Floats, coded: Coded) -> tuple[Codes, Floats, Floats | None]:
    """One weighted row for all that share their codes and class, where that leaves far fewer.

    Each branch's gradients add up as before, so the trees are the same.
    """
    shape = np.append(coded.bins.sizes, coded.classes or 1)
    if np.log(shape).sum() > np.log(len(y) / 2):
        return codes, y, None
    cell = np.ravel_multi_index((*codes, y.astype(np.int64) if coded.classes else 0), shape)
    rows = np.bincount(cell)
    filled = np.flatnonzero(rows)
    merged = np.array(np.unravel_index(filled, shape)[:-1], dtype=codes.dtype)
    return merged, np.bincount(cell, y)[filled] / rows[filled], rows[filled].astype(float)


def _matrix(
    codes: Codes, bins: Bins, threads: int, plain: bool, **target: Floats | None
) -> "xgboost.DMatrix":
    import xgboost

    reading = {**_reading(bins), "nthread": threads}
    with _open_mp().limit(limits=threads):  # it reads the target on all cores, whatever `nthread`
        if plain:
            return xgboost.DMatrix(_by_row(codes), **target, **reading)
        # XGBoost finds its own bins, which is quickest in a short table of every code.
        every_code = np.minimum(np.arange(1, max(bins.sizes.max(), 2)), bins.sizes[:, None] - 1)
        known = xgboost.QuantileDMatrix(_by_row(every_code), **reading)
        return xgboost.QuantileDMatrix(_by_row(codes), ref=known, **target, **reading)


@cache
def _open_mp() -> ThreadpoolController:
    """To be called once XGBoost is imported, so that its OpenMP is among those found."""
    return ThreadpoolController().select(user_api="openmp")


def _by_row(codes: Codes) -> Any:
    return np.ascontiguousarray(codes.T)


def _reading(bins: Bins) -> dict[str, Any]:
    kinds = np.where(bins.categorical, "c", "q").tolist() if bins.level_codes else None
    return {"missing": GAP, "feature_types": kinds, "enable_categorical": True}
