"""How far trees' loss rises when a feature is shuffled, without predicting every row again.

A row is walked again only for the features on its path, and only from where the path would fork.
"""

from typing import NamedTuple

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.kernel import inlined, kernel
from featsel_core.models.trees.bins import Codes
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.draws import shuffled
from featsel_core.models.trees.nodes import (
    FEATURE,
    LEAF,
    Nodes,
    Unsigned,
    Walks,
    child,
    descend,
    walks_for,
)

# The losses. An error is the chance of missing the class when drawing from the leaf's shares.
SQUARED, ERROR, LOG_LOSS = range(3)
TICKS = 2.0**30  # losses add up as whole numbers of 1 / TICKS, and so in any order alike
FORKS_AT_ONCE = 500  # enough to walk together, and few enough to stay in the cache
ROWS_A_CALL = 2000  # between two reports of progress


class Shuffles(NamedTuple):
    """The rises in loss, added up over trees and their unseen rows. One thread's own."""

    codes: Codes
    y: Floats
    loss: int
    unit: float  # the rise, in the target's own units, that a tick stands for
    shifts: Floats  # features by repeats: what share of the way along the rows a shuffle moves
    blocks: Ints  # those of related rows that the unseen rows may be in
    block: Ints  # for each row, a position in `blocks`
    rows: Ints  # how many have been added, by block
    rises: Ints  # blocks by features

    @classmethod
    def of(
        cls, coded: Coded, block: Ints, among: Ints | slice, shifts: Floats, margins: bool
    ) -> "Shuffles":
        """For unseen rows `among` those. Trees give classes' shares, or else their `margins`."""
        loss = (LOG_LOSS if margins else ERROR) if coded.classes else SQUARED
        unit, blocks = coded.scale**2 / (TICKS * shifts.shape[1]), np.unique(block[among])
        sums = np.zeros(len(blocks), np.int64), np.zeros((len(blocks), len(shifts)), np.int64)
        position = np.searchsorted(blocks, block)
        return cls(coded.codes, coded.y, loss, unit, shifts, blocks, position, *sums)

    def add(self, trees: Nodes, unseen: Ints) -> None:
        """For trees whose values add up, and unseen rows in random order."""
        for start in range(0, len(unseen), ROWS_A_CALL):
            end = min(start + ROWS_A_CALL, len(unseen))
            _add_rises(self, trees, trees.roots, unseen, end - start, end)
            work.report(end / len(unseen))

    def add_each(self, trees: Nodes, unseen: Mask, seeds: Ints) -> None:
        """For trees that each predict alone, with unseen rows and a seed of their own."""
        _add_each(self, trees, unseen, seeds.copy())


class _Forks(NamedTuple):
    """Where some rows' paths would fork, row after row."""

    walks: Walks
    shuffle: Unsigned  # a position in the flattened `Shuffles.shifts`
    tree: Unsigned
    last_path: Ints  # by shuffle, the last path that it forked


@kernel
def _add_each(shuffles: Shuffles, trees: Nodes, unseen: Mask, seeds: Ints) -> None:
    for tree in range(len(trees.roots)):
        rows = shuffled(unseen[tree], seeds, tree)
        _add_rises(shuffles, trees, trees.roots[tree : tree + 1], rows, len(rows), len(rows))


@kernel
def _add_rises(
    shuffles: Shuffles, trees: Nodes, roots: Ints, unseen: Ints, count: int, end: int
) -> None:
    """For the `count` unseen rows that come before position `end`."""
    (features, repeats), start = shuffles.shifts.shape, end - count
    most = FORKS_AT_ONCE + repeats * min(len(trees.tests), features * len(roots) + 1)
    shuffle, tree = np.empty(most, np.uint32), np.empty(most, np.uint32)
    forks = _Forks(walks_for(most), shuffle, tree, np.zeros(features * repeats, np.int64))
    leaves = np.empty((1 + FORKS_AT_ONCE // len(roots), len(roots)), np.uint32)  # rows by trees
    starts = np.zeros(len(leaves) + 1, np.int64)  # of each row's forks
    outputs = np.zeros((1 + features * repeats, trees.value.shape[1]))
    while start < end and len(unseen) > 1:
        taken = 0
        while taken < min(end - start, len(leaves)) and starts[taken] < FORKS_AT_ONCE:
            starts[taken + 1] = _find_forks(
                shuffles, trees, roots, unseen, start + taken, leaves[taken], forks, starts[taken]
            )
            taken += 1
        descend(trees, shuffles.codes, forks.walks, starts[taken])
        for i in range(taken):
            own = range(starts[i], starts[i + 1])
            _add_row(shuffles, trees.value, unseen[start + i], leaves[i], forks, own, outputs)
        start += taken


@inlined
def _find_forks(
    shuffles: Shuffles,
    trees: Nodes,
    roots: Ints,
    unseen: Ints,
    i: int,
    leaves: Unsigned,
    forks: _Forks,
    count: int,
) -> int:
    """Walk unseen row `i` to its `leaves`, and add its forks to the `count` listed so far.

    A shuffle can fork a path only once. Each fork is written before it is known to be one, which
    spares a branch.
    """
    codes, shifts, walks, row = shuffles.codes, shuffles.shifts, forks.walks, np.uint32(unseen[i])
    for tree in range(len(roots)):
        node, path = np.uint32(roots[tree]), 1 + i * len(roots) + tree
        while trees.tests[node, FEATURE] != LEAF:
            j = np.uint32(trees.tests[node, FEATURE])
            below = child(trees, node, codes[j, row])
            for repeat in range(shifts.shape[1]):
                at, shuffle = np.uint32(count), np.uint32(j * shifts.shape[1] + repeat)
                lender = unseen[i + 1 + int(shifts[j, repeat] * (len(unseen) - 1)) - len(unseen)]
                code = codes[j, np.uint32(lender)]
                other = child(trees, node, code)
                walks.node[at], walks.row[at] = other, row
                walks.feature[at], walks.borrowed[at] = j, code
                forks.shuffle[at], forks.tree[at] = shuffle, tree
                forked = (other != below) & (forks.last_path[shuffle] != path)
                forks.last_path[shuffle] += forked * (path - forks.last_path[shuffle])
                count += forked
            node = below
        leaves[tree] = node
    return count


@inlined
def _add_row(
    shuffles: Shuffles,
    value: Floats,
    row: int,
    leaves: Unsigned,
    forks: _Forks,
    own: range,
    outputs: Floats,
) -> None:
    """`outputs` is memory for each shuffle's change, left at 0, and last for the row's own."""
    block, walks = shuffles.block[row], forks.walks
    shuffles.rows[block] += 1
    for k in range(value.shape[1]):
        total = 0.0
        for leaf in leaves:
            total += value[leaf, k]
        outputs[-1, k] = total
        for fork in own:
            change = value[walks.node[fork], k] - value[leaves[forks.tree[fork]], k]
            outputs[forks.shuffle[fork], k] += change
    for fork in own:
        shuffle, mark = forks.shuffle[fork], -1 - row  # which no path is numbered
        if forks.last_path[shuffle] != mark:
            rise = _rise(outputs, shuffle, shuffles.y[row], shuffles.loss)
            shuffles.rises[block, walks.feature[fork]] += np.int64(np.rint(rise * TICKS))
            forks.last_path[shuffle] = mark
            for k in range(value.shape[1]):
                outputs[shuffle, k] = 0.0


@inlined
def _rise(outputs: Floats, shuffle: int, y: float, loss: int) -> float:
    """How far the loss rises when that shuffle's row of `outputs` is added to the last."""
    if loss == SQUARED:
        return outputs[shuffle, 0] * (outputs[shuffle, 0] + 2 * (outputs[-1, 0] - y))
    if loss == ERROR:
        return -outputs[shuffle, int(y)]
    before = after = 0.0
    for k in range(outputs.shape[1]):
        margin = outputs[-1, k] - outputs[-1, int(y)]
        before += np.exp(margin)
        after += np.exp(margin + outputs[shuffle, k])
    return np.log(after / before) - outputs[shuffle, int(y)]
