"""Fitted trees as flat arrays over codes, and the walk from a node down to a leaf."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.kernel import kernel
from featsel_core.models.bins import GAP, Codes
from featsel_core.models.inlining import inlined

Tests: TypeAlias = NDArray[np.int32]
Bits: TypeAlias = NDArray[np.uint8]

FEATURE, LEFT, KIND, CUT = range(4)  # the columns of Nodes.tests
GAPS_RIGHT, GAPS_LEFT, LEVELS = range(3)  # the kinds of test
LEAF = -1  # in place of a feature


@dataclass(frozen=True, eq=False)
class Nodes:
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
        _add_values(self.roots, self.tests, self.bits, self.value, codes, rows, outputs)

    def add_each(self, codes: Codes, asked: Mask, outputs: Floats) -> None:
        """`add_values` with other rows for each tree: `asked` is trees by rows."""
        for root, rows in zip(self.roots[:, None], asked, strict=True):
            _add_values(root, self.tests, self.bits, self.value, codes, rows.nonzero()[0], outputs)

    def by_feature(self, features: int, amounts: Floats | None = None) -> Floats:
        """For each feature, the sum of `amounts` over its splits, or the number of them."""
        return np.bincount(self.tests[:, FEATURE] - LEAF, amounts, features + 1)[1:].astype(float)


@inlined
def child(tests: Tests, bits: Bits, node: int, code: int) -> int:
    kind, cut = tests[node, KIND], tests[node, CUT]
    if kind == LEVELS:
        return tests[node, LEFT] + 1 - ((bits[cut + (code >> 3)] >> (code & 7)) & 1)
    return tests[node, LEFT] + ((code > cut) | ((code == GAP) & (kind == GAPS_RIGHT)))


@kernel
def _add_values(
    roots: Ints, tests: Tests, bits: Bits, value: Floats, codes: Codes, rows: Ints, outputs: Floats
) -> None:
    """The rows take each step together, so that none waits on its own reads from memory."""
    walking, nodes = np.empty(len(rows), dtype=np.uint32), np.empty(len(rows), dtype=np.uint32)
    leaves = np.empty(len(rows), dtype=np.uint32)
    for root in roots:
        for i in range(len(rows)):
            walking[i], nodes[i], leaves[i] = i, root, root
        count = 0 if tests[root, FEATURE] == LEAF else len(rows)
        while count:
            still = 0
            for i in range(count):
                who, code = (
                    walking[i],
                    codes[np.uint32(tests[nodes[i], FEATURE]), np.uint32(rows[walking[i]])],
                )
                node = np.uint32(child(tests, bits, nodes[i], code))
                walking[still], nodes[still], leaves[who] = who, node, node
                still += tests[node, FEATURE] != LEAF
            count = still
        for k in range(value.shape[1]):
            for i in range(len(rows)):
                outputs[np.uint32(rows[i]), k] += value[leaves[i], k]
