"""Permutation importance: how much worse trees predict unseen rows once a column is shuffled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from scipy.special import stdtr

from featsel_core import work
from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.kernel import kernel
from featsel_core.models.bins import Codes
from featsel_core.models.discoveries import discoveries
from featsel_core.models.draws import shuffled
from featsel_core.models.growing import Coded
from featsel_core.models.inlining import inlined
from featsel_core.models.nodes import FEATURE, LEAF, Bits, Nodes, Tests, child
from featsel_core.models.scoring import Predictor, row_losses

T = TypeVar("T")

# The losses. An error is the chance of missing the class when drawing from the leaf's shares.
SQUARED, ERROR, LOG_LOSS = range(3)
MOST_BLOCKS = 100
TIME_BLOCKS = 30
FOLD_REPEATS = 5  # shuffles of each feature in a fold; a forest has its many trees for that
TICKS = 2.0**30  # losses add up as whole numbers of 1 / TICKS, and so in any order alike
ENOUGH_UNSEEN = 20_000  # independent held-out rows, past which more folds are not fitted
ROWS_A_CALL = 2000  # between two reports of progress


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


class Shuffles:
    """Adds up the rises in loss over trees and their unseen rows. One thread's own."""

    def __init__(
        self,
        data: Dataset,
        coded: Coded,
        loss: int | None = None,
        repeats: int = 1,
        among: Ints | slice = slice(None),
    ) -> None:
        """The unseen rows to come are all `among` those."""
        block = related(data) % MOST_BLOCKS
        self.coded, self.blocks = coded, np.unique(block[among])
        self.loss = loss or (ERROR if data.classes else SQUARED)
        self.block = np.searchsorted(self.blocks, block)
        self.shifts = data.rng("shifts").random((len(coded.codes), repeats))
        self.rises = np.zeros((len(self.blocks), len(coded.codes)), dtype=np.int64)
        self.rows = np.zeros(len(self.blocks), dtype=np.int64)

    def add(self, trees: Nodes, unseen: Ints) -> None:
        """`unseen` is in random order: a shuffle moves a column's values some way along it."""
        for start in range(0, len(unseen), ROWS_A_CALL):
            end = min(start + ROWS_A_CALL, len(unseen))
            _add_rises(trees.roots, *self._arrays(trees), unseen, start, end)
            work.report(end / len(unseen))

    def add_each(self, trees: Nodes, unseen: Mask, seeds: Ints) -> None:
        """For trees that each predict alone, with unseen rows and a seed of their own."""
        _add_each(trees.roots, unseen, seeds.copy(), *self._arrays(trees))

    def _arrays(self, trees: Nodes) -> tuple[Any, Any]:
        model = trees.tests, trees.bits, trees.value, self.loss
        return model, (
            self.coded.codes,
            self.coded.y,
            self.block,
            self.shifts,
            self.rows,
            self.rises,
        )


def folds_needed(data: Dataset) -> range:
    """The plan's last folds, as many as hold out enough rows."""
    held_out = np.cumsum([len(test) for _, test in data.plan.splits[::-1]])
    enough = (
        np.searchsorted(held_out, ENOUGH_UNSEEN) + 1 if data.plan.independent else len(held_out)
    )
    return range(len(held_out))[-enough:]


def fold_shuffles(
    data: Dataset, coded: Coded, fit: Callable[[Ints], Nodes], loss: int, fold: int
) -> Shuffles:
    """`fit` trees to one fold's training rows, and shuffle each feature among its other rows."""
    train, test = data.plan.splits[fold]
    with work.stage(0.0, 0.8):
        trees = fit(train)
    with work.stage(0.8, 1.0):
        shuffles = Shuffles(data, coded, loss, FOLD_REPEATS, among=test)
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
    rows = np.zeros(1 + max(part.blocks[-1] for part in parts), dtype=np.int64)
    rises = np.zeros((len(rows), len(parts[0].shifts)), dtype=np.int64)
    for part in parts:
        rows[part.blocks] += part.rows
        for block, rise in zip(part.blocks, part.rises, strict=True):
            rises[block] += rise
    blocks, total = int(np.count_nonzero(rows)), max(rows.sum(), 1)
    mean = rises.sum(axis=0) / total
    squares = sum((rise - count * mean) ** 2 for rise, count in zip(rises, rows, strict=True))
    error = np.sqrt(squares * blocks / max(blocks - 1, 1)) / total
    unit = parts[0].coded.scale ** 2 / (TICKS * parts[0].shifts.shape[1])
    return Importance(mean * unit, error * unit, blocks)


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


def related(data: Dataset) -> Ints:
    """For each row, a number from 0 that it shares with its copies, group or stretch of time."""
    if data.plan.kind == "column":
        return np.arange(len(data.y))
    unit = np.unique(data.plan.unit, return_inverse=True)[1]
    return unit * TIME_BLOCKS // (unit.max() + 1) if data.plan.kind == "time" else unit


@kernel
def _add_each(roots: Ints, unseen: Mask, seeds: Ints, model: Any, table: Any) -> None:
    for tree in range(len(roots)):
        rows = shuffled(unseen[tree], seeds, tree)
        _add_rises(roots[tree : tree + 1], model, table, rows, np.int64(0), len(rows))


@kernel
def _add_rises(roots: Ints, model: Any, table: Any, unseen: Ints, start: int, end: int) -> None:
    """A row is walked again only for the features on its path, from where the path would fork."""
    (tests, bits, value, loss), (codes, y, block, shifts, counts, rises) = model, table
    (features, repeats), outputs = shifts.shape, value.shape[1]
    base, change = np.empty(outputs), np.empty((features * repeats, outputs))
    lent = np.empty((features, repeats), dtype=np.uint16)  # the codes that other rows lend
    met = np.empty(features, dtype=np.int64)  # the features on this row's paths
    last_row, last_walk = np.empty(features, np.int64), np.empty(features * repeats, np.int64)
    path = np.empty(len(tests), dtype=np.int64)
    last_row[:], last_walk[:], walk = -1, -1, 0
    for i in range(start, end if len(unseen) > 1 else 0):
        row, met_count = unseen[i], 0
        counts[block[row]] += 1
        base[:] = 0.0
        for root in roots:
            leaf, depth, walk = root, 0, walk + 1
            while tests[leaf, FEATURE] != LEAF:
                path[depth], depth = leaf, depth + 1
                leaf = child(tests, bits, leaf, codes[tests[leaf, FEATURE], row])
            path[depth] = leaf
            for k in range(outputs):
                base[k] += value[leaf, k]
            for step in range(depth):
                j = tests[path[step], FEATURE]
                if last_row[j] != i:
                    last_row[j], met[met_count], met_count = i, j, met_count + 1
                    for r in range(repeats):
                        lender = i + 1 + int(shifts[j, r] * (len(unseen) - 1))
                        lent[j, r] = codes[j, unseen[lender - len(unseen)]]
                        for k in range(outputs):
                            change[j * repeats + r, k] = 0.0
                for r in range(repeats):
                    shuffle, node = j * repeats + r, child(tests, bits, path[step], lent[j, r])
                    if node == path[step + 1] or last_walk[shuffle] == walk:
                        continue
                    last_walk[shuffle] = walk
                    while tests[node, FEATURE] != LEAF:
                        tested = tests[node, FEATURE]
                        code = lent[j, r] if tested == j else codes[tested, row]
                        node = child(tests, bits, node, code)
                    for k in range(outputs):
                        change[shuffle, k] += value[node, k] - value[leaf, k]
        for j in met[:met_count]:
            rise = 0.0
            for shuffle in range(j * repeats, (j + 1) * repeats):
                rise += _rise(base, change, shuffle, y[row], loss)
            rises[block[row], j] += round(rise * TICKS)


@inlined
def _rise(base: Floats, change: Floats, shuffle: int, y: float, loss: int) -> float:
    """How far the loss rises when a row of `change` is added to the outputs `base`."""
    if loss == SQUARED:
        return change[shuffle, 0] * (change[shuffle, 0] + 2 * (base[0] - y))
    if loss == ERROR:
        return -change[shuffle, int(y)]
    before = after = 0.0
    for k in range(len(base)):
        before += np.exp(base[k] - base[int(y)])
        after += np.exp(base[k] + change[shuffle, k] - base[int(y)])
    return np.log(after / before) - change[shuffle, int(y)]
