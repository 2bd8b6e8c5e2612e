"""Growing one classification or regression tree on codes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.kernel import kernel
from featsel_core.models import nodes
from featsel_core.models.bins import GAP, Bins, Codes, fit_bins
from featsel_core.models.nodes import CUT, FEATURE, KIND, LEAF, LEFT, Bits, Nodes, Tests, child
from featsel_core.models.splitting import Scratch, Split, Task, add_up, best_split
from featsel_core.work import report

_CODES_AT_ONCE = 10_000_000  # read between two reports of progress


@dataclass(frozen=True, eq=False)
class Coded:
    """A Dataset as trees see it: codes, and class positions or a standardised target."""

    bins: Bins
    codes: Codes
    y: Floats
    classes: int  # 0 for regression
    centre: float
    scale: float

    @classmethod
    def of(cls, data: Dataset, most_bins: int = 255) -> "Coded":
        bins = fit_bins(data, most_bins)
        centre, scale = (0.0, 1.0) if data.classes else (data.y.mean(), data.y.std() or 1.0)
        y = (data.y - centre) / scale
        return cls(bins, bins.codes(data.x), y, len(data.classes), centre, scale)

    def only(self, columns: Ints) -> "Coded":
        return replace(self, bins=self.bins.only(columns), codes=self.codes[columns])

    def in_own_units(self, outputs: Floats) -> Floats:
        """Rows by outputs as a Predictor gives them."""
        return outputs if self.classes else self.centre + self.scale * outputs[:, 0]


def steady_leaf(rows: int) -> int:
    """A leaf size that keeps a tree from fitting single rows, unless there are very few."""
    return max(1, round(rows**0.5 / 4))


def grow(
    coded: Coded,
    rows: Ints,
    *,
    criterion: str = "gini",
    max_depth: int | None = None,
    min_leaf: int = 1,
    tried: int | None = None,
    seed: int = 1,
) -> Nodes:
    """A tree on `rows`, which may repeat, choosing each split among `tried` random features.

    Classes split by the `criterion` "gini" or "entropy", and a numeric target by variance.
    """
    weight = np.bincount(rows, minlength=len(coded.y)).astype(float)
    columns = coded.codes, coded.bins.sizes, coded.bins.categorical
    entropy = criterion == "entropy" and coded.classes > 0
    limits = max_depth or len(rows), min_leaf, tried or len(coded.codes)
    task = Task(*columns, coded.y, weight, coded.classes, entropy, *limits)
    distinct = np.flatnonzero(weight)
    growth, scratch = _Growth.of(task, distinct), Scratch.of(task, len(distinct), seed)
    while not _grow(task, growth, scratch):
        report(0.0)
    _, count, used_bytes = growth.reached
    by_node = (array[:count].copy() for array in (growth.value, growth.cover, growth.gain))
    tests, bits = growth.tests[:count].copy(), growth.bits[:used_bytes].copy()
    return Nodes(np.zeros(1, dtype=np.int64), tests, bits, *by_node)


class _Growth(NamedTuple):
    """A tree under way, with room for the largest that it could become."""

    rows: Ints  # rearranged so that each node's are adjacent
    spans: Ints  # each node's start and end in `rows`, and its depth
    reached: Ints  # the nodes settled, the nodes made and the bytes of `bits` used
    set_bytes: int
    tests: Tests
    bits: Bits
    value: Floats
    cover: Floats
    gain: Floats

    @classmethod
    def of(cls, task: Task, rows: Ints) -> "_Growth":
        most, set_bytes = 2 * len(rows), (task.sizes[task.categorical].max(initial=0) + 7) // 8
        spans, tests = np.empty((most, 3), dtype=np.int64), np.empty((most, 4), dtype=np.int32)
        spans[0], bits = (0, len(rows), 0), np.empty(len(rows) * set_bytes, dtype=np.uint8)
        by_node = np.empty((most, max(task.classes, 1))), np.empty(most), np.empty(most)
        return cls(rows, spans, np.array([0, 1, 0]), set_bytes, tests, bits, *by_node)


@kernel
def _grow(task: Task, growth: _Growth, scratch: Scratch) -> bool:
    """Settle some more nodes, breadth first. Returns whether the tree is done."""
    rows, spans, reached, set_bytes, tests, bits, value, cover, gain = growth
    node, count, used_bytes = reached[0] - 1, reached[1], reached[2]
    total, read = scratch.total, 0
    while node + 1 < count and read < _CODES_AT_ONCE:
        node += 1
        start, end, depth = spans[node, 0], spans[node, 1], spans[node, 2]
        own, read = rows[start:end], read + (end - start) * task.tried
        impurity = add_up(task, own, scratch)
        for k in range(len(total) - 1):
            value[node, k] = total[1 + k] / total[0] + (0.0 if task.classes else task.y[own[0]])
        tests[node], cover[node], gain[node] = LEAF, total[0], 0.0
        if impurity == 0 or depth == task.max_depth or total[0] < 2 * task.min_leaf:
            continue
        split = best_split(task, own, impurity, scratch)
        if split.feature == LEAF:
            continue

        tests[node, FEATURE], tests[node, LEFT], gain[node] = split.feature, count, split.gain
        absent_left = 2 * split.left_weight >= total[0]  # codes not met here join the larger side
        if task.categorical[split.feature]:
            _write_set(
                bits[used_bytes : used_bytes + set_bytes], split, scratch.best_order, absent_left
            )
            tests[node, KIND], tests[node, CUT] = nodes.LEVELS, used_bytes
            used_bytes += set_bytes
        else:
            tests[node, KIND], tests[node, CUT] = _number_test(
                split, scratch.best_order, absent_left
            )
        middle = start + _partition(
            own, task.codes[split.feature], tests, bits, node, scratch.slots
        )
        spans[count, 0], spans[count, 1], spans[count, 2] = start, middle, depth + 1
        spans[count + 1, 0], spans[count + 1, 1], spans[count + 1, 2] = middle, end, depth + 1
        count += 2
    reached[0], reached[1], reached[2] = node + 1, count, used_bytes
    return node + 1 == count


@kernel
def _write_set(bits: Bits, split: Split, order: Ints, absent_left: bool) -> None:
    bits[:] = 255 * absent_left
    for i in range(split.size):
        if (i < split.going) != absent_left:
            bits[order[i] >> 3] ^= 1 << (order[i] & 7)


@kernel
def _number_test(split: Split, order: Ints, absent_left: bool) -> tuple[int, int]:
    """The kind, and a cut midway between the codes on either side."""
    low, high = order[split.going - 1], order[split.going]
    gaps_left = order[0] == GAP or (absent_left and order[split.size - 1] != GAP)
    kind = nodes.GAPS_LEFT if gaps_left else nodes.GAPS_RIGHT
    return kind, GAP if low == GAP else (low + high - 1) // 2


@kernel
def _partition(rows: Ints, column: Codes, tests: Tests, bits: Bits, node: int, spare: Ints) -> int:
    """Put first the rows that go left, and count them. Each side stays in memory order."""
    going, waiting = 0, 0
    for i in range(len(rows)):
        row = rows[i]
        right = child(tests, bits, node, column[row]) - tests[node, LEFT]
        rows[going], spare[waiting] = row, row
        going, waiting = going + 1 - right, waiting + right
    for i in range(waiting):
        rows[going + i] = spare[i]
    return going
