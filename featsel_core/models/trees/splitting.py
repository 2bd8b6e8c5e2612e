"""The best split of a node's rows, on one feature or among several."""

from typing import NamedTuple

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import inlined
from featsel_core.models.trees.bins import GAP
from featsel_core.models.trees.draws import below
from featsel_core.models.trees.nodes import GAPS_LEFT, GAPS_RIGHT, LEAF, LEVELS, Bits, Unsigned
from featsel_core.models.trees.tallies import Scratch, Summary, Task, lowest_bit, purity_of, tally

TIE = 1e-9  # gains closer than this share of the impurity differ only by rounding


class Split(NamedTuple):
    feature: int
    kind: int
    cut: int
    gain: float
    bar: float  # the gain that would beat it


@inlined
def best_split(
    task: Task, rows: Unsigned, node: Summary, scratch: Scratch, seeds: Ints, tree: int
) -> Split:
    """Among the first `task.tried` features drawn that vary here; on LEAF if none can be cut."""
    candidates, features = scratch.candidates, len(scratch.candidates)
    best, drawn, usable = Split(LEAF, 0, 0, 0.0, -np.inf), 0, 0
    while drawn < features and usable < task.tried:
        if task.tried < features:
            other = drawn + below(features - drawn, seeds, tree)
            candidates[drawn], candidates[other] = candidates[other], candidates[drawn]
        j = candidates[drawn]
        if node.by_variance and not task.categorical[j]:
            best, varies = _try_number(task, j, rows, node, scratch, best)
        else:
            best, varies = _try_any(task, j, rows, node, scratch, best)
        drawn, usable = drawn + 1, usable + varies
    return best


@inlined
def _try_number(
    task: Task, j: int, rows: Unsigned, node: Summary, scratch: Scratch, best: Split
) -> tuple[Split, bool]:
    """`_try_any` in a single sweep, for a number split by variance: most of a forest's work."""
    column, sums, present, weight = task.codes[j], scratch.pair_sums, scratch.present, node.weight
    for i in range(len(rows)):
        code = column[rows[i]]
        sums[code] += scratch.pairs[i]
        present[code >> 6] |= 1 << (code & 63)
    gaps, before, low, size = sums[GAP], 0j, GAP, 0
    bar, found = best.bar / weight, (0, 0, 0, 0.0, 0.0)  # gains are kept per unit of weight
    for word in range((task.sizes[j] + 63) >> 6):
        bits, present[word] = present[word], 0
        while bits:
            place, bits = lowest_bit(bits)
            high, left = 64 * word + place, before
            for side in range(2):  # of the gaps
                rest, lean = weight - left.real, left.imag - node.mean * left.real
                if lean**2 > bar * left.real * rest and min(left.real, rest) >= task.min_leaf:
                    gain = lean**2 / (left.real * rest)
                    bar = gain + TIE * node.impurity / weight
                    found = low, high, side, left.real, gain
                if not gaps.real:
                    break
                left = before - gaps
            before += sums[np.uint64(high)]
            sums[np.uint64(high)], low, size = 0, high, size + 1
    low, high, side, left_weight, gain = found
    if high:
        kind, cut = _number_test(low, high, side == 0 if gaps.real else 2 * left_weight >= weight)
        best = Split(j, kind, cut, gain * weight, bar * weight)
    return best, size > 1


@inlined
def _try_any(
    task: Task, j: int, rows: Unsigned, node: Summary, scratch: Scratch, best: Split
) -> tuple[Split, bool]:
    """The better of `best` and the best split of feature `j`, and whether that varies here."""
    size, categorical, sums = tally(task, j, rows, scratch), task.categorical[j], scratch.sums
    total, order = scratch.total[: 1 + node.outputs], scratch.order[:size]
    purity, has_gaps = purity_of(total, task.entropy), order[0] == GAP
    # About what one more level gains by chance. A category is charged that for each past two.
    chance = (0.7 * node.weight if task.entropy else node.impurity) / len(rows)
    charge = categorical * (size - 2) * chance
    # Levels are put in order of each class's share in turn. Gaps are put first, then last.
    orders = (node.outputs if node.outputs > 2 else 1) if categorical else 1 + has_gaps
    for attempt in range(orders if size > 1 else 0):
        if categorical:
            _sort_by_share(order, sums, 1 + attempt)
        elif attempt:
            for i in range(size):
                order[i] = order[i + 1] if i + 1 < size else GAP
        tie, bar = TIE * node.impurity, best.bar + purity + charge
        after, going, weight = _best_cut(task, sums, order, total, scratch.left, bar, tie)
        if going:
            absent_left = 2 * weight >= node.weight  # codes not met here join the larger side
            if categorical:
                kind, cut = LEVELS, 0
                _write_set(scratch.left_levels, order, going, absent_left)
            else:
                gaps_left = attempt == 0 if has_gaps else absent_left
                kind, cut = _number_test(order[going - 1], order[going], gaps_left)
            best = Split(j, kind, cut, max(after - purity, 0.0), after - purity - charge + tie)
    for code in order:
        for k in range(len(total)):
            sums[np.uint64(code), k] = 0.0
    return best, size > 1


@inlined
def _best_cut(
    task: Task, sums: Floats, order: Ints, total: Floats, left: Floats, bar: float, tie: float
) -> tuple[float, int, float]:
    """The highest purity over `bar` from sending the first codes left, their count and weight."""
    best, weight = (bar, 0, 0.0), 0.0
    for k in range(len(total)):
        left[k] = 0.0
    for i in range(len(order) - 1):
        code = np.uint64(order[i])
        weight += sums[code, 0]
        rest, on_left, on_right = total[0] - weight, 0.0, 0.0
        for k in range(1, len(total)):
            left[k] += sums[code, k]
            a, b = left[k], total[k] - left[k]
            on_left += a * (np.log2(max(a / weight, 1e-300)) if task.entropy else a)
            on_right += b * (np.log2(max(b / rest, 1e-300)) if task.entropy else b)
        purity = on_left + on_right
        if not task.entropy:
            purity = (on_left * rest + on_right * weight) / (weight * rest)
        if purity > bar and min(weight, rest) >= task.min_leaf:
            best, bar = (purity, i + 1, weight), purity + tie
    return best


@inlined
def _number_test(low: int, high: int, gaps_left: bool) -> tuple[int, int]:
    """The kind, and a cut midway between the codes on either side."""
    return GAPS_LEFT if gaps_left else GAPS_RIGHT, GAP if low == GAP else (low + high - 1) // 2


@inlined
def _write_set(bits: Bits, order: Ints, going: int, absent_left: bool) -> None:
    for i in range(len(bits)):
        bits[i] = 255 * absent_left
    for i in range(len(order)):
        if (i < going) != absent_left:
            bits[order[i] >> 3] ^= 1 << (order[i] & 7)


@inlined
def _sort_by_share(order: Ints, sums: Floats, slot: int) -> None:
    """Shell's sort: it needs no memory, and compiles in a fraction of `argsort`'s time."""
    stride = len(order)
    while stride > 1:
        stride = (stride + 1) // 3
        for i in range(stride, len(order)):
            code, at = order[i], i
            share = sums[code, slot] / sums[code, 0] + TIE
            while (
                at >= stride
                and sums[order[at - stride], slot] > share * sums[order[at - stride], 0]
            ):
                order[at] = order[at - stride]
                at -= stride
            order[at] = code
