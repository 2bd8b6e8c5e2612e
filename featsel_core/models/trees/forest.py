"""A random forest, with each tree judged on rows that it never saw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.scoring import guess
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.groves import Grove, Planting, Settings, out_of_bag, plantings
from featsel_core.models.trees.permutation import (
    MOST_BLOCKS,
    Importance,
    importance_of,
    shuffles_for,
)
from featsel_core.models.trees.shuffles import Shuffles
from featsel_core.options import option


@dataclass(frozen=True, eq=False)
class Forest:
    data: Dataset
    coded: Coded
    settings: Settings
    groves: Sequence[Grove]

    def predict(self, x: Floats) -> Floats:
        """For rows encoded like `Dataset.x`: values, or rows by classes of probabilities."""
        codes, rows = self.coded.bins.codes(x), np.arange(len(x))
        total = np.zeros((len(x), max(self.coded.classes, 1)))
        for grove in self.groves:
            grove.trees.add_values(codes, rows, total)
        return _mean_vote(self.data, self.coded, total, np.full(len(x), self.settings.trees))

    @property
    def importance(self) -> Floats:
        """Permutation importance, from a second forest where out-of-bag rows would not do."""
        if not out_of_bag(self.data):
            return judge_forest(self.data, self.coded, self.settings).permutation.mean
        shuffles = shuffles_for(self.data, self.coded)
        work.each(lambda grove: shuffles.add_each(*grove), self.groves)
        return importance_of([shuffles]).mean


def fit_forest(data: Dataset, **settings: Any) -> Forest:
    """A forest to predict with, grown from all the rows. `settings` are those of Settings."""
    coded, chosen = Coded.of(data), Settings(**settings)
    groves = work.parallel(
        partial(work.each, lambda plant: plant()), plantings(data, coded, chosen)
    )
    return Forest(data, coded, chosen, list(chain(*groves)))


@dataclass(frozen=True, eq=False)
class Verdict:
    permutation: Importance  # the mean rise in a tree's error on its unseen rows
    gain: Floats  # what each feature's splits take off the training loss
    splits: Floats
    predictions: Floats  # for each row, by the trees that never saw it; empty unless asked for


def judge_forest(
    data: Dataset,
    coded: Coded,
    settings: Settings,
    *,
    predict: bool = False,
    blocks: int = MOST_BLOCKS,
) -> Verdict:
    """Grow a forest on the features of `coded`, and let each grove go once it is judged.

    With groups, time or given folds, held-out folds stand in for out-of-bag rows. Standard errors
    come from that many `blocks` of rows, each of which costs memory for every feature.
    """
    features, rows = len(coded.codes), len(data.y) if predict else 0

    def judge(share: Sequence[Planting]) -> tuple[Shuffles, Floats, Floats, Ints]:
        shuffles, uses = shuffles_for(data, coded, blocks=blocks), np.zeros((2, features))
        total, votes = np.zeros((rows, max(coded.classes, 1))), np.zeros(rows, dtype=np.int64)

        def add(plant: Planting) -> None:
            trees, unseen, seeds = plant()
            shuffles.add_each(trees, unseen, seeds)
            uses[:] += trees.by_feature(features, trees.gain), trees.by_feature(features)
            if predict:
                trees.add_each(coded.codes, unseen, total)
                votes[:] += unseen.sum(axis=0)

        work.each(add, share)
        return shuffles, uses, total, votes

    shares = plantings(data, coded, settings, () if out_of_bag(data) else data.plan.splits)
    shuffles, *sums = zip(*work.parallel(judge, shares), strict=True)
    (gain, splits), total, votes = (np.sum(parts, axis=0) for parts in sums)
    return Verdict(importance_of(shuffles), gain, splits, _mean_vote(data, coded, total, votes))


def enough_trees(rows: int, features: int, least: int) -> int:
    """Up to ten times `least` where rows are few for the features, since a tree then meets few."""
    return int(least * np.clip(features / (2 * rows), 1, 10))


def forest_seconds(rows: int, features: float, classes: int, trees: int, leaf: int = 1) -> float:
    """About how long it takes two cores to grow and judge such a forest."""
    visits = rows * math.log2(rows + 1) * (3 + math.sqrt(features)) * (1 + classes / 15)
    in_full = trees * (1.5e-5 + 3e-9 * features + 2e-9 * visits)
    # Larger leaves make shallower trees, and a large table falls out of the cache.
    return in_full * leaf**-0.22 * min(1 + rows * features / 1e7, 1.5)


def _mean_vote(data: Dataset, coded: Coded, total: Floats, votes: Ints) -> Floats:
    """The plain guess counts too, so that no probability is 0 and no row lacks a vote."""
    if data.classes:
        return (total + guess(data, len(total))) / (votes[:, None] + 1)
    return coded.in_own_units(total / np.maximum(votes[:, None], 1))


def trees_option(about: str) -> Any:
    return option(None, "Trees", about, span=(10, 5000), limits=(1, 100_000))
