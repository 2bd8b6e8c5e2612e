"""Adding up a node's rows, in all and by code.

Sums are kept as a weight followed by a slot for each output: a numeric target, or each of the
classes in the node.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.kernel import inlined
from featsel_core.models.trees.bins import Codes
from featsel_core.models.trees.draws import Draws
from featsel_core.models.trees.nodes import Bits, Unsigned

Pairs: TypeAlias = NDArray[np.complex128]  # a weight and an amount, which add up in one step

APART = 2**0.5  # two classes' Gini impurity is the variance of two numbers this far apart


class Task(NamedTuple):
    """What stays the same while trees grow."""

    codes: Codes
    sizes: Ints
    categorical: Mask
    y: Floats
    classes: int  # 0 for regression
    entropy: bool
    max_depth: int
    min_leaf: int
    tried: int


class Scratch(NamedTuple):
    """Memory for the nodes to use in turn."""

    total: Floats  # the node's sums
    left: Floats  # those of the codes before a cut
    sums: Floats  # by code; zeros between uses
    pair_sums: Pairs  # the same, for a split by variance
    present: Ints  # a bit a code; zeros between uses
    order: Ints  # the codes present, in the order being tried
    left_levels: Bits  # of the best split, if it is of a category
    pairs: Pairs  # for each of the node's rows
    slots: Unsigned  # for each class in the node
    candidates: Ints  # the features, shuffled as far as they are drawn

    @classmethod
    def of(cls, task: Task, levels: int) -> "Scratch":
        codes, width = task.sizes.max(initial=1), 1 + max(task.classes, 1)
        return cls(
            total=np.empty(width),
            left=np.empty(width),
            sums=np.zeros((codes, width)),
            pair_sums=np.zeros(codes, complex),
            present=np.zeros(codes // 64 + 1, np.int64),
            order=np.empty(codes, np.int64),
            left_levels=np.empty((levels + 7) // 8, np.uint8),
            pairs=np.empty(len(task.y), complex),
            slots=np.empty(task.classes, np.uint32),
            candidates=np.empty(len(task.codes), np.int64),
        )


class Summary(NamedTuple):
    """A node's rows as a whole."""

    weight: float
    mean: float  # of their amounts
    impurity: float  # exactly 0 if they are pure
    outputs: int
    by_variance: bool  # whether the impurity is the variance of their amounts


@inlined
def add_up(task: Task, rows: Unsigned, draws: Draws, scratch: Scratch, value: Floats) -> Summary:
    """Fill in the rows' pairs, the node's total, and its `value`: a mean, or classes' shares.

    An amount is measured from the first row's target, which keeps the sums small.
    """
    first, weights, amounts, squares = task.y[rows[0]], 0.0, 0.0, 0.0
    for k in range(len(value)):
        value[k] = 0.0
    for i in range(len(rows)):
        weight, y = float(draws[rows[i]]), task.y[rows[i]]
        away = APART * (y != first) if task.classes else y - first
        scratch.pairs[i] = complex(weight, weight * away)
        weights, amounts = weights + weight, amounts + weight * away
        squares += weight * away**2
        if task.classes:
            value[np.uint32(y)] += weight
    total, mean, outputs = scratch.total, amounts / weights, 0
    total[0], total[1], impurity = weights, amounts, squares - amounts * mean
    if not task.classes:
        value[0] = first + mean
        return Summary(weights, mean, impurity, 1, True)
    for k in range(task.classes):
        if value[k]:
            outputs += 1
            scratch.slots[k], total[outputs], value[k] = outputs, value[k], value[k] / weights
    by_variance = outputs == 1 or (outputs == 2 and not task.entropy)
    if not by_variance:
        impurity = (0.0 if task.entropy else weights) - purity_of(
            total[: 1 + outputs], task.entropy
        )
    return Summary(weights, mean, impurity, outputs, by_variance)


@inlined
def tally(task: Task, j: int, rows: Unsigned, scratch: Scratch) -> int:
    """Fill in feature `j`'s sums by code, and list and count the codes present, lowest first."""
    column, sums, present, size = task.codes[j], scratch.sums, scratch.present, 0
    for i in range(len(rows)):
        code, pair = column[rows[i]], scratch.pairs[i]
        sums[code, 0] += pair.real
        if task.classes:
            sums[code, scratch.slots[np.uint32(task.y[rows[i]])]] += pair.real
        else:
            sums[code, 1] += pair.imag
        present[code >> 6] |= 1 << (code & 63)
    for word in range((task.sizes[j] + 63) >> 6):
        bits, present[word] = present[word], 0
        while bits:
            place, bits = lowest_bit(bits)
            scratch.order[size], size = 64 * word + place, size + 1
    return size


@inlined
def lowest_bit(bits: int) -> tuple[int, int]:
    """Its place, and the other bits. A signed subtraction would overflow at the top one."""
    return trailing_zeros(bits), bits & np.int64(np.uint64(bits) - np.uint64(1))  # type: ignore[call-arg, return-value]


@inlined
def purity_of(sums: Floats, entropy: bool) -> float:
    """Less a constant, minus the weighted entropy, Gini impurity or variance of some rows."""
    purity = 0.0
    for k in range(1, len(sums)):
        share = sums[k] / sums[0]
        purity += sums[k] * (np.log2(share) if entropy else share)
    return purity
