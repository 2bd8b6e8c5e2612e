"""A random forest's trees, a grove at a time: the rows that each draws, and its growing."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from featsel_core import work
from featsel_core.arrays import Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.draws import Draws, bootstrap
from featsel_core.models.trees.growing import Limits, grow_many
from featsel_core.models.trees.nodes import Nodes

Folds: TypeAlias = Sequence[tuple[Ints, Ints]]

MOST_TREES = 25  # in a grove
MOST_CELLS = 80_000  # a grove's trees x rows x numbers in a node, which bounds its memory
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


def out_of_bag(data: Dataset) -> bool:
    """Whether the rows left out of a bootstrap sample are unrelated to those in it."""
    return data.plan.kind == "shuffled"


def plantings(
    data: Dataset, coded: Coded, settings: Settings, folds: Folds = ()
) -> list[list[Planting]]:
    """For each thread, the groves to grow. A row and its copies are in or out of a bag together.

    Given `folds`, the trees take them in turn: each draws from one's training rows, and its unseen
    rows are that one's held-out ones.
    """
    features, rows = coded.codes.shape
    unit = data.plan.cluster if out_of_bag(data) else np.arange(rows)
    seeds = data.rng("forest", settings.seed).integers(2**63, size=settings.trees)
    min_leaf = settings.min_leaf or (1 if data.classes else 3)
    tried = settings.tried or math.ceil(math.sqrt(features))
    limits = Limits(settings.criterion, settings.max_depth, min_leaf, tried)
    size = max(1, min(MOST_CELLS // (rows * (4 + coded.classes)), MOST_TREES))

    def plant(first: int) -> Grove:
        own = seeds[first : first + size].copy()
        draws, unseen = _from_folds(folds, first, rows, own) if folds else _from_all(unit, own)
        return Grove(grow_many(coded, draws, own, limits), unseen, own)

    groves: list[Planting] = [partial(plant, first) for first in range(0, settings.trees, size)]
    worth_threads = settings.trees * rows * tried >= CODES_WORTH_THREADS
    threads = min(work.threads(), len(groves)) if worth_threads else 1
    ends = [len(groves) * thread // threads for thread in range(threads + 1)]
    return [groves[start:end] for start, end in pairwise(ends)]


def _from_all(unit: Ints, seeds: Ints) -> tuple[Draws, Mask]:
    draws = bootstrap(unit, seeds)
    return draws, draws == 0


def _from_folds(folds: Folds, first: int, rows: int, seeds: Ints) -> tuple[Draws, Mask]:
    draws, unseen = np.zeros((len(seeds), rows), np.int32), np.zeros((len(seeds), rows), bool)
    for tree in range(len(seeds)):
        train, test = folds[(first + tree) % len(folds)]
        draws[tree, train] = bootstrap(np.arange(len(train)), seeds[tree : tree + 1])[0]
        unseen[tree, test] = True
    return draws, unseen
