"""A random forest, with each tree judged on rows that it never saw."""

import math
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.bins import Codes
from featsel_core.models.growing import Coded, grow
from featsel_core.models.nodes import Nodes
from featsel_core.models.permutation import ERROR, SQUARED, Importance, Shuffles, importance_of
from featsel_core.models.scoring import guess

CODES_WORTH_THREADS = (
    2000  # read for a first split; on fewer, threads only queue for the interpreter
)


@dataclass(frozen=True)
class Settings:
    trees: int = 100
    criterion: str = "gini"
    max_depth: int | None = None
    min_leaf: int | None = None  # 1 row, or 3 in regression
    tried: int | None = None  # features for each split; the square root of their number
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Forest:
    data: Dataset  # for its target and plan; the features are those of `coded`
    coded: Coded
    settings: Settings
    trees: tuple[Nodes, ...]
    unseen: tuple[Ints, ...]  # for each tree, in random order

    def predict(self, x: Floats) -> Floats:
        """For rows encoded like `Dataset.x`: values, or rows by classes of probabilities."""
        return self._vote(self.coded.bins.codes(x), (np.arange(len(x)),) * len(self.trees))

    def unseen_predictions(self) -> Floats:
        """For each row, the prediction of the trees that never saw it."""
        return self._vote(self.coded.codes, self.unseen)

    @property
    def importance(self) -> Floats:
        """Permutation importance, from a second forest where out-of-bag rows would not do."""
        if out_of_bag(self.data):
            return self.permutation().mean
        return plant(self.data, self.coded, self.settings).permutation().mean

    def permutation(self) -> Importance:
        """The mean rise in a tree's error on its unseen rows when a feature is shuffled."""

        def shuffled(indices: range) -> Shuffles:
            shuffles = Shuffles(self.data, self.coded, ERROR if self.data.classes else SQUARED)
            work.each(lambda i: shuffles.add(self.trees[i], self.unseen[i]), indices)
            return shuffles

        return importance_of(work.parallel(shuffled, _shares(self.coded, len(self.trees))))

    def _vote(self, codes: Codes, rows_by_tree: tuple[Ints, ...]) -> Floats:
        """The plain guess counts too, so that no probability is 0 and no row lacks a vote."""
        rows = codes.shape[1]
        total = guess(self.data, rows) if self.data.classes else np.zeros((rows, 1))
        votes = np.full(rows, 1.0 if self.data.classes else 1e-12)
        for tree, asked in zip(self.trees, rows_by_tree, strict=True):
            tree.add_values(codes, asked, total)
            votes[asked] += 1
        return self.coded.in_own_units(total / votes[:, None])


def fit_forest(data: Dataset, **settings: Any) -> Forest:
    """A forest to predict with, grown from all the rows. `settings` are those of Settings."""
    return plant(data, Coded.of(data), Settings(**settings), judged=False)


def plant(data: Dataset, coded: Coded, settings: Settings, judged: bool = True) -> Forest:
    """Trees on bootstrap samples. A row and its copies are in or out of the bag together.

    If `judged`, and the plan has groups, time or given folds, each tree draws from one fold's
    training rows, and its unseen rows are that fold's held-out ones.
    """
    bagged, rows = out_of_bag(data), len(data.y)
    unit = np.unique(data.plan.unit, return_inverse=True)[1] if bagged else np.arange(rows)
    splits = data.plan.splits if judged and not bagged else []
    seeds = data.rng("forest", settings.seed).integers(2**63, size=settings.trees)
    limits: dict[str, Any] = {
        "criterion": settings.criterion,
        "max_depth": settings.max_depth,
        "min_leaf": settings.min_leaf or (1 if data.classes else 3),
        "tried": settings.tried or math.ceil(math.sqrt(len(coded.codes))),
    }

    def one(index: int) -> tuple[Nodes, Ints]:
        rng = np.random.default_rng(seeds[index])
        if splits:
            train, unseen = splits[index % len(splits)]
            bag = rng.choice(train, len(train))
        else:
            bag, unseen = _bootstrap(unit, rng)
        tree = grow(coded, bag, **limits, seed=int(rng.integers(1, 2**31 - 1)))
        return tree, rng.permutation(unseen)

    grown = work.parallel(lambda share: work.each(one, share), _shares(coded, settings.trees))
    return Forest(data, coded, settings, *zip(*chain(*grown), strict=True))


def out_of_bag(data: Dataset) -> bool:
    """Whether the rows left out of a bootstrap sample are unrelated to those in it."""
    return data.plan.kind == "shuffled"


def enough_trees(rows: int, features: int, least: int) -> int:
    """Up to ten times `least` where rows are few for the features, since a tree then meets few."""
    return int(least * np.clip(features / (2 * rows), 1, 10))


def forest_seconds(rows: int, features: int, classes: int, trees: int) -> float:
    """About how long it takes two cores to grow and judge such a forest."""
    visits = rows * math.log2(rows + 1) * (3 + math.sqrt(features)) * (1 + classes / 30)
    return trees * (1.5e-4 + 4e-9 * features + 5e-9 * visits)


def _bootstrap(unit: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """A sample of whole units, and the rows that it leaves out."""
    units = unit.max() + 1
    draws = np.bincount(rng.integers(units, size=units), minlength=units)[unit]
    return np.repeat(np.arange(len(unit)), draws), np.flatnonzero(draws == 0)


def _shares(coded: Coded, trees: int) -> list[range]:
    """The trees for each thread."""
    features, rows = coded.codes.shape
    threads = work.threads() if rows * math.sqrt(features) >= CODES_WORTH_THREADS else 1
    return [range(trees * i // threads, trees * (i + 1) // threads) for i in range(threads)]
