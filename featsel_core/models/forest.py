"""A random forest, with each tree judged on rows that it never saw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.models.coded import Coded
from featsel_core.models.draws import bootstrap
from featsel_core.models.growing import Limits, grow_many
from featsel_core.models.nodes import Nodes
from featsel_core.models.permutation import (
    MOST_BLOCKS,
    Importance,
    importance_of,
    related,
    shuffles_for,
)
from featsel_core.models.scoring import guess
from featsel_core.models.shuffles import Shuffles

MOST_IN_A_GROVE = 25  # trees
ROWS_IN_A_GROVE = 20_000  # over all its trees, which bounds the memory of one being grown
CODES_WORTH_THREADS = 50_000  # read for all the first splits


@dataclass(frozen=True)
class Settings:
    trees: int = 100
    criterion: str = "gini"
    max_depth: int | None = None
    min_leaf: int | None = None  # 1 row, or 3 in regression
    tried: int | None = None  # features for each split; the square root of their number
    seed: int = 0


class Grove(NamedTuple):
    """The trees that are grown, and judged, in one call of a kernel."""

    trees: Nodes
    unseen: Mask  # trees by rows
    seeds: Ints  # for each tree's shuffles


Planting: TypeAlias = Callable[[], Grove]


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
    shares = _shares(data, coded, chosen, splits=[])
    groves = work.parallel(partial(work.each, lambda plant: plant()), shares)
    return Forest(data, coded, chosen, list(chain(*groves)))


@dataclass(frozen=True, eq=False)
class Verdict:
    permutation: Importance  # the mean rise in a tree's error on its unseen rows
    gain: Floats  # what each feature's splits take off the training loss
    splits: Floats
    predictions: Floats | None  # for each row, by the trees that never saw it


def judge_forest(
    data: Dataset,
    coded: Coded,
    settings: Settings,
    *,
    predict: bool = False,
    blocks: int = MOST_BLOCKS,
) -> Verdict:
    """Grow a forest on the features of `coded`, and let each grove go once it is judged.

    If the plan has groups, time or given folds, each tree draws from one fold's training rows, and
    its unseen rows are that fold's held-out ones. Standard errors come from that many `blocks` of
    rows, each of which costs memory for every feature.
    """
    features, rows = coded.codes.shape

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

    shares = _shares(data, coded, settings, [] if out_of_bag(data) else data.plan.splits)
    shuffles, *sums = zip(*work.parallel(judge, shares), strict=True)
    (gain, splits), total, votes = (np.sum(parts, axis=0) for parts in sums)
    predictions = _mean_vote(data, coded, total, votes) if predict else None
    return Verdict(importance_of(shuffles), gain, splits, predictions)


def out_of_bag(data: Dataset) -> bool:
    """Whether the rows left out of a bootstrap sample are unrelated to those in it."""
    return data.plan.kind == "shuffled"


def enough_trees(rows: int, features: int, least: int) -> int:
    """Up to ten times `least` where rows are few for the features, since a tree then meets few."""
    return int(least * np.clip(features / (2 * rows), 1, 10))


def forest_seconds(rows: int, features: int, classes: int, trees: int) -> float:
    """About how long it takes two cores to grow and judge such a forest."""
    visits = rows * math.log2(rows + 1) * (3 + math.sqrt(features)) * (1 + classes / 15)
    return trees * (1.5e-5 + 3e-9 * features + 2e-9 * visits)


def _shares(
    data: Dataset, coded: Coded, settings: Settings, splits: Sequence[tuple[Ints, Ints]]
) -> list[list[Planting]]:
    """The groves for each thread to grow. A row and its copies are in or out of a bag together."""
    features, rows = coded.codes.shape
    unit = related(data) if out_of_bag(data) else np.arange(rows)
    seeds = data.rng("forest", settings.seed).integers(2**63, size=settings.trees)
    min_leaf = settings.min_leaf or (1 if data.classes else 3)
    tried = settings.tried or math.ceil(math.sqrt(features))
    limits = Limits(settings.criterion, settings.max_depth, min_leaf, tried)

    def plant(first: int) -> Grove:
        own = seeds[first : first + size].copy()
        draws = np.zeros((len(own), rows), dtype=np.int32) if splits else bootstrap(unit, own)
        unseen = np.zeros(draws.shape, dtype=bool) if splits else draws == 0
        for tree in range(len(own) if splits else 0):
            train, test = splits[(first + tree) % len(splits)]
            draws[tree, train] = bootstrap(unit[: len(train)], own[tree : tree + 1])[0]
            unseen[tree, test] = True
        return Grove(grow_many(coded, draws, own, limits), unseen, own)

    size = max(1, min(ROWS_IN_A_GROVE // rows, MOST_IN_A_GROVE))
    groves: list[Planting] = [partial(plant, first) for first in range(0, settings.trees, size)]
    worth_threads = settings.trees * rows * tried >= CODES_WORTH_THREADS
    threads = min(work.threads(), len(groves)) if worth_threads else 1
    return [
        groves[len(groves) * i // threads : len(groves) * (i + 1) // threads]
        for i in range(threads)
    ]


def _mean_vote(data: Dataset, coded: Coded, total: Floats, votes: Ints) -> Floats:
    """The plain guess counts too, so that no probability is 0 and no row lacks a vote."""
    if data.classes:
        return (total + guess(data, len(total))) / (votes[:, None] + 1)
    return coded.in_own_units(total / np.maximum(votes[:, None], 1))
