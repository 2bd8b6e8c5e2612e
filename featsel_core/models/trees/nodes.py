"""Fitted trees as flat arrays over codes, and the walk from a node down to a leaf."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.kernel import inlined, kernel
from featsel_core.models.trees.bins import GAP, Codes

Tests: TypeAlias = NDArray[np.int32]
Bits: TypeAlias = NDArray[np.uint8]
Unsigned: TypeAlias = NDArray[np.uint32]  # positions, spared the check for negative ones

FEATURE, LEFT, KIND, CUT = range(4)  # the columns of Nodes.tests
GAPS_RIGHT, GAPS_LEFT, LEVELS = range(3)  # the kinds of test
LEAF = -1  # in place of a feature


class Nodes(NamedTuple):
    """One tree, or several whose values add up. A right child comes just after its left.

    A number goes left if its code is at most CUT. A level goes left if the bit for its code is
    set, counting from byte CUT of `bits`.
    """

    roots: Ints
    tests: Tests
    bits: Bits
    value: Floats  # nodes by outputs
    cover: Floats  # the weight of the training rows that reach each node
    gain: Floats  # what each split takes off the training loss

    def add_values(self, codes: Codes, rows: Ints, outputs: Floats) -> None:
        """Add to those `rows` of `outputs` the values of the leaves that they reach."""
        _add_values(self, self.roots, codes, rows, outputs)

    def add_each(self, codes: Codes, asked: Mask, outputs: Floats) -> None:
        """`add_values` with other rows for each tree: `asked` is trees by rows."""
        for root, rows in zip(self.roots[:, None], asked, strict=True):
            _add_values(self, root, codes, rows.nonzero()[0], outputs)

    def by_feature(self, features: int, amounts: Floats | None = None) -> Floats:
        """For each feature, the sum of `amounts` over its splits, or the number of them."""
        return np.bincount(self.tests[:, FEATURE] - LEAF, amounts, features + 1)[1:].astype(float)


class Walks(NamedTuple):
    """Rows on their way down trees. Each may have borrowed another code for one feature."""

    node: Unsigned
    row: Unsigned
    feature: Unsigned
    borrowed: Unsigned
    under_way: Unsigned  # memory for `descend`


@kernel
def walks_for(count: int) -> Walks:
    parts = np.empty((5, count), dtype=np.uint32)
    return Walks(parts[0], parts[1], parts[2], parts[3], parts[4])


@inlined
def child(trees: Nodes, node: int | np.uint32, code: int) -> np.uint32:
    test = trees.tests[np.uint32(node)]
    kind, cut = test[KIND], test[CUT]
    if kind == LEVELS:
        return np.uint32(test[LEFT] + 1 - ((trees.bits[cut + (code >> 3)] >> (code & 7)) & 1))
    return np.uint32(test[LEFT] + ((code > cut) | ((code == GAP) & (kind == GAPS_RIGHT))))


@inlined
def descend(trees: Nodes, codes: Codes, walks: Walks, count: int) -> None:
    """Take the first `count` walks to their leaves.

    They take each step together, so that none waits for memory or on a mispredicted branch.
    """
    node, row, feature, borrowed, under_way = walks
    for walk in range(count):
        under_way[walk] = walk
    while count:
        before, count = count, 0
        for walk in under_way[:before]:
            under_way[np.uint32(count)] = walk
            count += trees.tests[node[walk], FEATURE] != LEAF
        for walk in under_way[:count]:
            tested = np.uint32(trees.tests[node[walk], FEATURE])
            code = np.int64(codes[tested, row[walk]])
            code += (tested == feature[walk]) * (borrowed[walk] - code)
            node[walk] = child(trees, node[walk], code)


@kernel
def _add_values(trees: Nodes, roots: Ints, codes: Codes, rows: Ints, outputs: Floats) -> None:
    walks = walks_for(len(rows))
    for i in range(len(rows)):
        walks.row[i], walks.feature[i] = rows[i], len(codes)  # which borrows nothing
    for root in roots:
        walks.node[:] = root
        descend(trees, codes, walks, len(rows))
        for k in range(outputs.shape[1]):
            for i in range(len(rows)):
                outputs[walks.row[i], k] += trees.value[walks.node[i], k]
