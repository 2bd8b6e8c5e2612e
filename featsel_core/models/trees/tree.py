"""One decision tree in the user's own units, as plain arrays that can be saved and drawn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.models.trees.bins import GAP, Bins
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.growing import Limits, grow
from featsel_core.models.trees.nodes import GAPS_LEFT, LEAF, LEVELS, Nodes

MOST_BINS = 4095  # a lone tree can afford finer cuts than a forest's
NO_NUMBER = -float(np.finfo(float).max)  # the threshold that parts gaps from all numbers


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and a right child comes just after its left.

    A number goes left if it is at most the threshold, and a level if it is in `left_levels`.
    """

    feature: Ints  # a position among the columns of x, or LEAF
    left: Ints
    threshold: Floats
    gaps_left: Mask  # where a gap or an unseen level goes
    left_levels: Mapping[int, Ints]  # for the nodes that test a category
    value: Floats  # a number a node, or nodes by classes of shares
    cover: Floats  # the training rows at each node; in boosting, their weight

    def predict(self, x: Floats) -> Floats:
        """For rows encoded like `Dataset.x`: values, or rows by classes of probabilities."""
        leaves = np.empty(len(x), dtype=np.int64)
        for node, rows in self.reached(x).items():
            if self.feature[node] == LEAF:
                leaves[rows] = node
        return self.value[leaves]

    def reached(self, x: Floats, depth: float = math.inf) -> dict[int, Ints]:
        """The rows of `x` that pass through each node, down to `depth`."""
        reached, waiting = {}, [(0, np.arange(len(x)), 0)]
        while waiting:
            node, rows, level = waiting.pop()
            reached[node] = rows
            if self.feature[node] != LEAF and len(rows) and level < depth:
                left = self._goes_left(node, x[rows, self.feature[node]])
                child = int(self.left[node])
                waiting += [(child, rows[left], level + 1), (child + 1, rows[~left], level + 1)]
        return reached

    def _goes_left(self, node: int, column: Floats) -> Mask:
        levels = self.left_levels.get(node)
        left = column <= self.threshold[node] if levels is None else np.isin(column, levels)
        return np.where(np.isnan(column), self.gaps_left[node], left)

    @classmethod
    def of(cls, trees: Nodes, bins: Bins, value: Floats, index: int = 0) -> "Tree":
        """Tree number `index` of `trees`, with `value` for all their nodes."""
        root, end = np.append(trees.roots, len(value))[index : index + 2]
        feature, left, kind, cut = trees.tests[root:end].T.astype(np.int64)
        threshold, gaps_left = np.zeros(len(feature)), kind == GAPS_LEFT
        numbers = (feature != LEAF) & (kind != LEVELS)
        threshold[numbers] = np.where(cut[numbers] == GAP, NO_NUMBER, -NO_NUMBER)
        between = numbers & (cut > GAP)
        between[between] = cut[between] <= bins.counts[feature[between]]
        threshold[between] = bins.edges[bins.starts[feature[between]] + cut[between] - 1]
        left_levels = {}
        for node in np.flatnonzero(kind == LEVELS).tolist():
            j = feature[node]
            goes_left = np.unpackbits(
                trees.bits[cut[node] :], count=bins.sizes[j], bitorder="little"
            )
            left_levels[node] = np.flatnonzero(goes_left[bins.level_codes[j]])
            gaps_left[node] = goes_left[GAP]
        left = np.where(feature == LEAF, LEAF, left - root)
        cover = trees.cover[root:end]
        return cls(feature, left, threshold, gaps_left, left_levels, value[root:end], cover)


def fit_tree(
    data: Dataset,
    rows: Ints | slice = slice(None),
    *,
    criterion: str = "gini",
    max_depth: int | None = None,
    min_leaf: int = 1,
) -> Tree:
    """Grown until its leaves are pure, unless a limit stops it. Regression splits by variance."""
    coded = Coded.of(data, MOST_BINS, rows)
    grown = grow(coded, np.arange(len(data.y))[rows], Limits(criterion, max_depth, min_leaf))
    return Tree.of(grown, coded.bins, coded.in_own_units(grown.value))
