"""Permutation importance: how much worse trees predict unseen rows once a column is shuffled."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from scipy.special import stdtr

from featsel_core import work
from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.models.discoveries import discoveries
from featsel_core.models.scoring import Predictor, row_losses
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.nodes import Nodes
from featsel_core.models.trees.shuffles import Shuffles

T = TypeVar("T")

MOST_BLOCKS = 100
FOLD_REPEATS = 5  # shuffles of each feature in a fold; a forest has its many trees for that
ENOUGH_UNSEEN = 20_000  # independent held-out rows, past which more folds are not fitted


@dataclass(frozen=True, eq=False)
class Importance:
    """Each feature's mean rise in loss, with a standard error from independent blocks of rows."""

    mean: Floats
    standard_error: Floats
    blocks: int

    def clear(self, fdr: float = 0.05) -> Mask:
        """Which are above zero by Benjamini and Hochberg's rule, among all the features."""
        t = self.mean / np.maximum(self.standard_error, 1e-12 * np.abs(self.mean) + 1e-300)
        p = np.where(t > 0, 2 * stdtr(max(self.blocks - 1, 1), -t), 1.0)
        return discoveries(np.log(np.maximum(p, 1e-300)), fdr)


def shuffles_for(
    data: Dataset,
    coded: Coded,
    among: Ints | slice = slice(None),
    *,
    repeats: int = 1,
    blocks: int = MOST_BLOCKS,
    margins: bool = False,
) -> Shuffles:
    """Empty sums for the features of `coded`, in that many blocks of related rows at most."""
    shifts = data.rng("shifts").random((len(coded.codes), repeats))
    return Shuffles.of(coded, data.plan.cluster % blocks, among, shifts, margins)


def folds_needed(data: Dataset) -> range:
    """The plan's last folds, as many as hold out enough rows."""
    held_out = np.cumsum([len(test) for _, test in data.plan.splits[::-1]])
    enough = (
        np.searchsorted(held_out, ENOUGH_UNSEEN) + 1 if data.plan.independent else len(held_out)
    )
    return range(len(held_out))[-enough:]


def fold_shuffles(
    data: Dataset, coded: Coded, fit: Callable[[Ints], Nodes], fold: int, margins: bool = False
) -> Shuffles:
    """`fit` trees to one fold's training rows, and shuffle each feature among its other rows."""
    train, test = data.plan.splits[fold]
    with work.stage(0.0, 0.8):
        trees = fit(train)
    with work.stage(0.8, 1.0):
        shuffles = shuffles_for(data, coded, test, repeats=FOLD_REPEATS, margins=margins)
        shuffles.add(trees, data.rng("unseen", fold).permutation(test))
    return shuffles


def alongside(
    whole: Callable[[], T], in_fold: Callable[[int], Shuffles], data: Dataset
) -> tuple[T, Importance]:
    """Fit the `whole` model while the other cores work on the folds."""
    tasks: list[Callable[[], Any]] = [
        whole,
        *(partial(in_fold, fold) for fold in folds_needed(data)),
    ]
    done = work.parallel(lambda task: task(), tasks)
    return done[0], importance_of(done[1:])


def importance_of(parts: Sequence[Shuffles]) -> Importance:
    """From the sums of several threads or folds, which may share blocks."""
    by_block = defaultdict(list)
    for part in parts:
        for block, rows, rises in zip(part.blocks, part.rows, part.rises, strict=True):
            if rows:
                by_block[block].append((rows, rises))
    total = max(sum(part.rows.sum() for part in parts), 1)
    mean = np.sum([part.rises.sum(axis=0) for part in parts], axis=0) / total
    squares, blocks = np.zeros_like(mean), len(by_block)
    for _, sums in sorted(by_block.items()):
        rows, rises = map(sum, zip(*sums, strict=True))
        squares += (rises - rows * mean) ** 2
    error = np.sqrt(squares * blocks / max(blocks - 1, 1)) / total
    return Importance(mean * parts[0].unit, error * parts[0].unit, blocks)


def loss_rises(model: Predictor, unseen: Dataset, repeats: int = 1) -> Floats:
    """Permutation importance for any model, at the cost of a prediction a feature and repeat."""
    x, rises = unseen.x.copy(order="F"), np.zeros(len(unseen.names))
    before = row_losses(unseen.y, model.predict(x)).mean()
    for j, name in enumerate(unseen.names):
        rng = unseen.rng("shuffle", name)
        for _ in range(repeats):
            x[:, j] = rng.permutation(unseen.x[:, j])
            rises[j] += row_losses(unseen.y, model.predict(x)).mean() - before
        x[:, j] = unseen.x[:, j]
        work.report((j + 1) / len(rises))
    return rises / repeats
