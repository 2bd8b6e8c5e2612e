"""The best split of a node's rows.

Sums are kept as a weight followed by a slot for each output, for the node and for each code in it.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.kernel import kernel
from featsel_core.models.bins import GAP, Codes
from featsel_core.models.nodes import LEAF

TIE = 1e-9  # gains closer than this share differ only by rounding


class Task(NamedTuple):
    """What stays the same while a tree grows."""

    codes: Codes
    sizes: Ints
    categorical: Mask
    y: Floats
    weight: Floats  # how often each row was drawn
    classes: int
    entropy: bool
    max_depth: int
    min_leaf: int
    tried: int


class Scratch(NamedTuple):
    """Memory for one tree's nodes to use in turn."""

    total: Floats  # the node's sums
    left: Floats  # those of the codes before a cut
    sums: Floats  # by code; zeros between uses
    present: Ints  # a bit a code; zeros between uses
    order: Ints  # the codes present, in the order being tried
    best_order: Ints
    slots: Ints  # for each of the node's rows, where it adds its amount
    weights: Floats
    amounts: Floats
    candidates: Ints  # the features, shuffled as far as they are drawn
    seed: Ints  # the state of a Lehmer generator

    @classmethod
    def of(cls, task: Task, rows: int, seed: int) -> "Scratch":
        codes, width = task.sizes.max(initial=1), 1 + max(task.classes, 1)
        sums = np.empty(width), np.empty(width), np.zeros((codes, width))
        orders = (
            np.zeros(codes // 64 + 1, np.int64),
            np.empty(codes, np.int64),
            np.empty(codes, np.int64),
        )
        by_row = np.empty(rows, np.int64), np.empty(rows), np.empty(rows)
        return cls(*sums, *orders, *by_row, np.arange(len(task.codes)), np.array([seed]))


class Split(NamedTuple):
    """Of the `size` codes in `Scratch.best_order`, the first `going` go left."""

    feature: int
    size: int
    going: int
    left_weight: float
    gain: float


@kernel
def add_up(task: Task, rows: Ints, scratch: Scratch) -> float:
    """Fill in the node's total and its rows' amounts. Gives its impurity: exactly 0 if it is pure.

    A numeric target is measured from the first row's, which keeps the sums small.
    """
    total, first, squares, mixed = scratch.total, task.y[rows[0]], 0.0, False
    total[:] = 0.0
    for i in range(len(rows)):
        weight, y = task.weight[rows[i]], task.y[rows[i]]
        slot, value = (1 + int(y), 1.0) if task.classes else (1, y - first)
        scratch.slots[i], scratch.weights[i], scratch.amounts[i] = slot, weight, weight * value
        total[0] += weight
        total[slot] += weight * value
        squares += weight * value**2
        mixed |= y != first
    return mixed * ((0.0 if task.entropy else squares) - _purity(total, task.entropy))


@kernel
def best_split(task: Task, rows: Ints, impurity: float, scratch: Scratch) -> Split:
    """Among the first `task.tried` features drawn that vary here; on LEAF if none can be cut."""
    total, sums, order, candidates = scratch.total, scratch.sums, scratch.order, scratch.candidates
    purity, features = _purity(total, task.entropy), len(candidates)
    # About what one more level gains by chance. A category is charged that for each past two.
    chance = (0.7 * total[0] if task.entropy else impurity) / len(rows)
    best, best_merit, drawn, usable = Split(LEAF, 0, 0, 0.0, 0.0), -np.inf, 0, 0
    while drawn < features and usable < task.tried:
        if task.tried < features:
            scratch.seed[0] = scratch.seed[0] * 48271 % 2147483647
            other = drawn + scratch.seed[0] % (features - drawn)
            candidates[drawn], candidates[other] = candidates[other], candidates[drawn]
        j = candidates[drawn]
        size, categorical = _tally(task.codes[j], task.sizes[j], rows, scratch), task.categorical[j]
        drawn, usable = drawn + 1, usable + (size > 1)
        # Levels are put in order of each class's share in turn. Gaps are put first, then last.
        orders = (task.classes if task.classes > 2 else 1) if categorical else 1 + (order[0] == GAP)
        for attempt in range(orders if size > 1 else 0):
            if categorical:
                _sort_by_share(order, size, sums, 1 + attempt)
            elif attempt:
                for i in range(size):
                    order[i] = order[i + 1] if i + 1 < size else GAP
            after, going, weight = _best_cut(
                sums, order, size, total, scratch.left, task.min_leaf, task.entropy
            )
            merit = after - purity - categorical * (size - 2) * chance
            if merit > best_merit + TIE * impurity:
                best, best_merit = Split(j, size, going, weight, max(after - purity, 0.0)), merit
                for i in range(size):
                    scratch.best_order[i] = order[i]
        for i in range(size):
            for k in range(len(total)):
                sums[order[i], k] = 0.0
    return best


@kernel
def _tally(column: Codes, codes: int, rows: Ints, scratch: Scratch) -> int:
    """Fill in the sums by code, list the codes present in rising order, and count them."""
    sums, present, size = scratch.sums, scratch.present, 0
    for i in range(len(rows)):
        code = column[np.uint64(rows[i])]  # unsigned, which spares a check for negative positions
        sums[code, 0] += scratch.weights[i]
        sums[code, np.uint64(scratch.slots[i])] += scratch.amounts[i]
        present[code >> 6] |= 1 << (code & 63)
    for word in range(codes // 64 + 1):
        while present[word]:
            scratch.order[size] = 64 * word + trailing_zeros(present[word])  # type: ignore[call-arg]
            present[word] &= present[word] - 1
            size += 1
    return size


@kernel
def _purity(sums: Floats, entropy: bool) -> float:
    """Less a constant, minus the weighted entropy, Gini impurity or variance of some rows."""
    purity = 0.0
    for k in range(1, len(sums)):
        share = sums[k] / sums[0]
        purity += sums[k] * (np.log2(max(share, 1e-300)) if entropy else share)
    return purity


@kernel
def _best_cut(
    sums: Floats, order: Ints, size: int, total: Floats, left: Floats, min_leaf: int, entropy: bool
) -> tuple[float, int, float]:
    """The highest purity from sending the first codes left, with their count and weight."""
    best, best_count, best_weight, weight = -np.inf, 0, 0.0, 0.0
    for k in range(len(total)):
        left[k] = 0.0
    for i in range(size - 1):
        code = np.uint64(order[i])
        weight += sums[code, 0]
        rest, on_left, on_right = total[0] - weight, 0.0, 0.0
        for k in range(1, len(total)):
            left[k] += sums[code, k]
            a, b = left[k], total[k] - left[k]
            on_left += a * (np.log2(max(a / weight, 1e-300)) if entropy else a)
            on_right += b * (np.log2(max(b / rest, 1e-300)) if entropy else b)
        purity = on_left + on_right
        if not entropy:
            purity = (on_left * rest + on_right * weight) / (weight * rest)
        if purity - TIE * abs(purity) > best and min(weight, rest) >= min_leaf:
            best, best_count, best_weight = purity, i + 1, weight
    return best, best_count, best_weight


@kernel
def _sort_by_share(order: Ints, size: int, sums: Floats, slot: int) -> None:
    """Shell's sort: it needs no memory, and compiles in a fraction of `argsort`'s time."""
    stride = size
    while stride > 1:
        stride = (stride + 1) // 3
        for i in range(stride, size):
            code, at = order[i], i
            share = sums[code, slot] / sums[code, 0] + TIE
            while (
                at >= stride
                and sums[order[at - stride], slot] > share * sums[order[at - stride], 0]
            ):
                order[at] = order[at - stride]
                at -= stride
            order[at] = code
