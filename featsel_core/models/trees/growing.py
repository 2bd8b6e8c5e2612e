"""Growing classification and regression trees on codes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from featsel_core.arrays import Ints
from featsel_core.kernel import inlined, kernel
from featsel_core.models.trees.bins import Codes
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.draws import Draws
from featsel_core.models.trees.nodes import LEAF, LEFT, LEVELS, Nodes, Tests, Unsigned, child
from featsel_core.models.trees.splitting import best_split
from featsel_core.models.trees.tallies import Scratch, Task, add_up
from featsel_core.work import report

_CODES_AT_ONCE = 10_000_000  # read between two reports of progress


def steady_leaf(rows: int) -> int:
    """A leaf size that keeps a tree from fitting single rows, unless there are very few."""
    return max(1, round(rows**0.5 / 4))


@dataclass(frozen=True)
class Limits:
    criterion: str = "gini"  # or "entropy"; a numeric target always splits by variance
    max_depth: int | None = None
    min_leaf: int = 1
    tried: int | None = None  # random features among which each split chooses; all of them


def grow(coded: Coded, rows: Ints, limits: Limits) -> Nodes:
    """One tree on `rows`, which may repeat."""
    draws = np.bincount(rows, minlength=len(coded.y)).astype(np.int32)
    return grow_many(coded, draws[None], np.ones(1, dtype=np.int64), limits)


def grow_many(coded: Coded, draws: Draws, seeds: Ints, limits: Limits) -> Nodes:
    """A tree for each row of `draws`, with the seed for its choices of features."""
    task = Task(
        coded.codes,
        coded.bins.sizes,
        coded.bins.categorical,
        coded.y,
        classes=coded.classes,
        entropy=limits.criterion == "entropy" and coded.classes > 0,
        max_depth=limits.max_depth or len(coded.y),
        min_leaf=limits.min_leaf,
        tried=limits.tried or len(coded.codes),
    )
    scratch = Scratch.of(task, coded.bins.most_levels)
    growth = _Growth.of(task, draws, len(scratch.left_levels))
    while not _grow(task, draws, seeds, growth, scratch):
        report(0.0)
    (_, _, count, used_bytes), trees = growth.reached, growth.trees
    tests, bits = trees.tests[:count].copy(), trees.bits[:used_bytes].copy()
    by_node = (part[:count].copy() for part in (trees.value, trees.cover, trees.gain))
    return Nodes(trees.roots, tests, bits, *by_node)


class _Growth(NamedTuple):
    """Trees under way, with room for the largest that they could become."""

    rows: Unsigned  # the present tree's, rearranged so that each node's are adjacent
    spare: Unsigned  # memory for rearranging them
    waiting: Ints  # a stack of nodes, each with its start and end in `rows` and its depth
    reached: Ints  # the trees begun, the nodes waiting, the nodes made and the bytes of `bits` used
    trees: Nodes

    @classmethod
    def of(cls, task: Task, draws: Draws, set_bytes: int) -> "_Growth":
        leaves = min(np.count_nonzero(draws), draws.sum() // task.min_leaf + len(draws))
        return cls(
            rows=np.empty(len(task.y), np.uint32),
            spare=np.empty(len(task.y), np.uint32),
            waiting=np.empty((min(leaves, task.max_depth) + 1, 4), np.int64),
            reached=np.zeros(4, np.int64),
            trees=Nodes(
                roots=np.empty(len(draws), np.int64),
                tests=np.empty((2 * leaves, 4), np.int32),
                bits=np.empty(leaves * set_bytes, np.uint8),
                value=np.empty((2 * leaves, max(task.classes, 1))),
                cover=np.empty(2 * leaves),
                gain=np.empty(2 * leaves),
            ),
        )


@kernel
def _grow(task: Task, draws: Draws, seeds: Ints, growth: _Growth, scratch: Scratch) -> bool:
    """Settle some more nodes, depth first. Returns whether all the trees are done."""
    rows, spare, waiting, reached, trees = growth
    roots, tests, bits, value, cover, gain = trees
    begun, height, count, used_bytes = reached[0], reached[1], reached[2], reached[3]
    read = 0
    while (height or begun < len(roots)) and read < _CODES_AT_ONCE:
        if not height:
            _put(waiting, 0, (count, 0, _list_drawn(draws[begun], rows), 0))
            for j in range(len(scratch.candidates)):
                scratch.candidates[j] = j
            roots[begun], begun, height, count = count, begun + 1, 1, count + 1
        height, top = height - 1, waiting[height - 1]
        node, start, end, depth = top[0], top[1], top[2], top[3]
        own, read = rows[start:end], read + (end - start) * task.tried
        summary = add_up(task, own, draws[begun - 1], scratch, value[node])
        _put(tests, node, (LEAF, LEAF, LEAF, LEAF))
        cover[node], gain[node] = summary.weight, 0.0
        if summary.impurity <= 0 or depth == task.max_depth or summary.weight < 2 * task.min_leaf:
            continue
        split = best_split(task, own, summary, scratch, seeds, begun - 1)
        if split.feature == LEAF:
            continue

        cut, gain[node] = split.cut, split.gain
        if split.kind == LEVELS:
            cut = used_bytes
            for byte in scratch.left_levels:
                bits[used_bytes], used_bytes = byte, used_bytes + 1
        _put(tests, node, (split.feature, count, split.kind, cut))
        middle = start + _partition(own, task.codes[split.feature], trees, node, spare)
        _put(waiting, height, (count + 1, middle, end, depth + 1))
        _put(waiting, height + 1, (count, start, middle, depth + 1))
        height, count = height + 2, count + 2
    reached[0], reached[1], reached[2], reached[3] = begun, height, count, used_bytes
    return begun == len(roots) and not height


@inlined
def _put(table: Tests | Ints, row: int, four: tuple[int, int, int, int]) -> None:
    table[row, 0], table[row, 1], table[row, 2], table[row, 3] = four


@inlined
def _list_drawn(draws: Draws, rows: Unsigned) -> int:
    """Put first in `rows` those that were drawn, and count them."""
    count = 0
    for row in range(len(draws)):
        rows[count], count = row, count + (draws[row] > 0)
    return count


@inlined
def _partition(rows: Unsigned, column: Codes, trees: Nodes, node: int, spare: Unsigned) -> int:
    """Put first the rows that go left, and count them. Each side stays in memory order."""
    going, waiting = 0, 0
    for i in range(len(rows)):
        row = rows[i]
        right = child(trees, node, column[row]) - trees.tests[node, LEFT]
        rows[going], spare[waiting] = row, row
        going, waiting = going + 1 - right, waiting + right
    for i in range(waiting):
        rows[going + i] = spare[i]
    return going
