"""Growing one classification or regression tree on codes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.kernel import kernel
from featsel_core.models import nodes
from featsel_core.models.bins import GAP, Bins, Codes, fit_bins
from featsel_core.models.nodes import CUT, FEATURE, KIND, LEAF, LEFT, Bits, Nodes, Tests, child
from featsel_core.models.splitting import Scratch, Split, Task, add_up, best_split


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
    set_bytes = (task.sizes[task.categorical].max(initial=0) + 7) // 8
    arrays: tuple[Any, ...] = _grow(
        task, distinct, set_bytes, Scratch.of(task, len(distinct), seed)
    )
    return Nodes(np.zeros(1, dtype=np.int64), *(array.copy() for array in arrays))


@kernel
def _grow(
    task: Task, rows: Ints, set_bytes: int, scratch: Scratch
) -> tuple[Tests, Bits, Floats, Floats, Floats]:
    """Breadth first, rearranging `rows` so that each node's are adjacent."""
    most, total = 2 * len(rows), scratch.total
    tests, bits = np.empty((most, 4), dtype=np.int32), np.empty(len(rows) * set_bytes, np.uint8)
    value, cover, gain = np.empty((most, len(total) - 1)), np.empty(most), np.empty(most)
    spans = np.empty((most, 3), dtype=np.int64)  # each node's start and end in `rows`, and depth
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, len(rows), 0
    node, count, used_bytes = -1, 1, 0
    while node + 1 < count:
        node += 1
        start, end, depth = spans[node, 0], spans[node, 1], spans[node, 2]
        own = rows[start:end]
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
    return tests[:count], bits[:used_bytes], value[:count], cover[:count], gain[:count]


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
