"""The best split of a node's rows.

Sums are kept as a weight followed by a slot for each output, for the node and for each code in it.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.models.bins import GAP, Codes
from featsel_core.models.draws import Draws, below
from featsel_core.models.inlining import inlined
from featsel_core.models.nodes import GAPS_LEFT, GAPS_RIGHT, LEAF, LEVELS, Bits, Unsigned

Pairs: TypeAlias = NDArray[np.complex128]  # a weight and an amount, which add up in one step

TIE = 1e-9  # gains closer than this share of the impurity differ only by rounding


class Task(NamedTuple):
    """What stays the same while trees grow."""

    codes: Codes
    sizes: Ints
    categorical: Mask
    y: Floats
    classes: int  # 0 to split by variance
    entropy: bool
    max_depth: int
    min_leaf: int
    tried: int


class Scratch(NamedTuple):
    """Memory for the nodes to use in turn."""

    total: Floats  # the node's sums
    left: Floats  # those of the codes before a cut
    sums: Floats  # by code; zeros between uses
    pair_sums: Pairs  # the same, where there is one output
    present: Ints  # a bit a code; zeros between uses
    order: Ints  # the codes present, in the order being tried
    left_levels: Bits  # of the best split, if it is of a category
    pairs: Pairs  # for each of the node's rows
    slots: Unsigned  # where each adds its amount
    candidates: Unsigned  # the features, shuffled as far as they are drawn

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
            slots=np.empty(len(task.y), np.uint32),
            candidates=np.empty(len(task.codes), np.uint32),
        )


class Split(NamedTuple):
    feature: int
    kind: int
    cut: int
    gain: float
    bar: float  # the gain that would beat it


@inlined
def add_up(task: Task, rows: Unsigned, draws: Draws, scratch: Scratch) -> float:
    """Fill in the node's total and its rows' amounts. Gives its impurity: exactly 0 if it is pure.

    A numeric target is measured from the first row's, which keeps the sums small.
    """
    total, first = scratch.total, task.y[rows[0]]
    for k in range(len(total)):
        total[k] = 0.0
    weights = amounts = squares = 0.0
    for i in range(len(rows)):
        weight, y = float(draws[rows[i]]), task.y[rows[i]]
        amount = weight * (y - first)
        weights, amounts, squares = (
            weights + weight,
            amounts + amount,
            squares + amount * (y - first),
        )
        if task.classes:
            scratch.pairs[i], scratch.slots[i] = complex(weight, weight), 1 + y
            total[scratch.slots[i]] += weight
        else:
            scratch.pairs[i], scratch.slots[i] = complex(weight, amount), 1
    total[0] = weights
    if not task.classes:
        total[1] = amounts
        return squares - amounts**2 / weights
    return (squares > 0) * ((0.0 if task.entropy else weights) - _purity(total, task.entropy))


@inlined
def best_split(
    task: Task, rows: Unsigned, impurity: float, scratch: Scratch, seeds: Ints, tree: int
) -> Split:
    """Among the first `task.tried` features drawn that vary here; on LEAF if none can be cut."""
    candidates, features = scratch.candidates, len(scratch.candidates)
    best, drawn, usable = Split(LEAF, 0, 0, 0.0, -np.inf), 0, 0
    while drawn < features and usable < task.tried:
        if task.tried < features:
            other = drawn + below(features - drawn, seeds, tree)
            candidates[drawn], candidates[other] = candidates[other], candidates[drawn]
        j = np.int64(candidates[drawn])
        if task.classes or task.categorical[j]:
            best, varies = _try_any(task, j, rows, impurity, scratch, best)
        else:
            best, varies = _try_number(task, j, rows, impurity, scratch, best)
        drawn, usable = drawn + 1, usable + varies
    return best


@inlined
def _try_number(
    task: Task, j: int, rows: Unsigned, impurity: float, scratch: Scratch, best: Split
) -> tuple[Split, bool]:
    """`_try_any` for a number and one output, where forests spend their time, in a single sweep."""
    column, sums, present = task.codes[j], scratch.pair_sums, scratch.present
    weight, mean = scratch.total[0], scratch.total[1] / scratch.total[0]
    for i in range(len(rows)):
        code = column[rows[i]]
        sums[code] += scratch.pairs[i]
        present[code >> 6] |= 1 << (code & 63)
    gaps, before, low, size = sums[GAP], 0j, GAP, 0
    bar, found = best.bar / weight, (0, 0, 0, 0.0, 0.0)
    for word in range((task.sizes[j] + 63) >> 6):
        bits, present[word] = present[word], 0
        while bits:
            high = 64 * word + trailing_zeros(bits)  # type: ignore[call-arg]
            left = before
            for side in range(2):
                spread, lean = left.real * (weight - left.real), left.imag - mean * left.real
                if (
                    lean * lean > bar * spread
                    and min(left.real, weight - left.real) >= task.min_leaf
                ):
                    gain = lean * lean / spread
                    bar, found = gain + TIE * impurity / weight, (low, high, side, left.real, gain)
                if not gaps.real:
                    break
                left = before - gaps
            before += sums[np.uint64(high)]
            sums[np.uint64(high)], bits, low, size = 0, bits & (bits - 1), high, size + 1
    low, high, side, left_weight, gain = found
    if high:
        gaps_left = side == 0 if gaps.real else 2 * left_weight >= weight
        best = Split(
            j,
            GAPS_LEFT if gaps_left else GAPS_RIGHT,
            _midway(low, high),
            gain * weight,
            bar * weight,
        )
    return best, size > 1


@inlined
def _try_any(
    task: Task, j: int, rows: Unsigned, impurity: float, scratch: Scratch, best: Split
) -> tuple[Split, bool]:
    """The better of `best` and the best split of feature `j`, and whether that varies here."""
    total, sums, order = scratch.total, scratch.sums, scratch.order
    size, categorical = _tally(task.codes[j], task.sizes[j], rows, scratch), task.categorical[j]
    purity, has_gaps = _purity(total, task.entropy), order[0] == GAP
    # About what one more level gains by chance. A category is charged that for each past two.
    charge = categorical * (size - 2) * (0.7 * total[0] if task.entropy else impurity) / len(rows)
    # Levels are put in order of each class's share in turn. Gaps are put first, then last.
    orders = (task.classes if task.classes > 2 else 1) if categorical else 1 + has_gaps
    for attempt in range(orders if size > 1 else 0):
        if categorical:
            _sort_by_share(order, size, sums, 1 + attempt)
        elif attempt:
            for i in range(size):
                order[i] = order[i + 1] if i + 1 < size else GAP
        after, going, weight = _best_cut(
            sums, order, size, total, scratch.left, task.min_leaf, task.entropy
        )
        if after - purity - charge > best.bar:
            absent_left = 2 * weight >= total[0]  # codes not met here join the larger side
            if categorical:
                kind, cut = LEVELS, 0
                _write_set(scratch.left_levels, order, size, going, absent_left)
            else:
                kind = GAPS_LEFT if (attempt == 0 if has_gaps else absent_left) else GAPS_RIGHT
                cut = _midway(order[going - 1], order[going])
            best = Split(
                j, kind, cut, max(after - purity, 0.0), after - purity - charge + TIE * impurity
            )
    for i in range(size):
        for k in range(len(total)):
            sums[order[i], k] = 0.0
    return best, size > 1


@inlined
def _midway(low: int, high: int) -> int:
    """The cut between the codes on either side of it."""
    return GAP if low == GAP else (low + high - 1) // 2


@inlined
def _write_set(bits: Bits, order: Ints, size: int, going: int, absent_left: bool) -> None:
    for i in range(len(bits)):
        bits[i] = 255 * absent_left
    for i in range(size):
        if (i < going) != absent_left:
            bits[order[i] >> 3] ^= 1 << (order[i] & 7)


@inlined
def _tally(column: Codes, codes: int, rows: Unsigned, scratch: Scratch) -> int:
    """Fill in the sums by code, list the codes present in rising order, and count them."""
    sums, present, size = scratch.sums, scratch.present, 0
    for i in range(len(rows)):
        code = column[rows[i]]
        sums[code, 0] += scratch.pairs[i].real
        sums[code, scratch.slots[i]] += scratch.pairs[i].imag
        present[code >> 6] |= 1 << (code & 63)
    for word in range((codes + 63) >> 6):
        bits, present[word] = present[word], 0
        while bits:
            scratch.order[size] = 64 * word + trailing_zeros(bits)  # type: ignore[call-arg]
            bits, size = bits & (bits - 1), size + 1
    return size


@inlined
def _purity(sums: Floats, entropy: bool) -> float:
    """Less a constant, minus the weighted entropy, Gini impurity or variance of some rows."""
    purity = 0.0
    for k in range(1, len(sums)):
        share = sums[k] / sums[0]
        purity += sums[k] * (np.log2(max(share, 1e-300)) if entropy else share)
    return purity


@inlined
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


@inlined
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
