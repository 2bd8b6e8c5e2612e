"""ReliefF: a column matters if it differs between near rows whose targets differ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from featsel_core import work
from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import sampled
from featsel_core.kernel import kernel
from featsel_core.options import option
from featsel_core.selection import Method, Ranking

Points = NDArray[np.float32]

MOST_ROWS = 5000
_STEPS = 2.0**16  # values are rounded to these, so that equal distances are equal in any units
_WORK_AT_ONCE = 30_000_000  # differences in one task


@dataclass(frozen=True, kw_only=True)
class ReliefF(Method):
    title = "ReliefF"
    family = "filter"
    summary = "Among rows that are otherwise alike, does the column differ when the target does?"
    explanation = r"""
For each row, ReliefF finds its nearest **hits** (rows of the same class) and nearest **misses**
(rows of each other class), judging nearness on all columns at once. A column scores

$$\text{mean difference from the misses} \;-\; \text{mean difference from the hits}$$

A number's difference is a share of its range, and a category's is 0 or 1. A gap differs from a
filled cell. Because it looks at neighbours, it sees **columns that matter only together**, which
no other filter does. For a numeric target (RReliefF), each neighbour is part miss and part hit, by
how far its target lies from the row's.

Each pair of classes is weighed the same both ways round, so that an unrelated column scores near 0
even where one class is rare. A row's copies, and rows of its own group, are never its neighbours.

**Default cut.** The top ten, which is a convention and not a test.

**Pitfalls.** With hundreds of irrelevant columns, nearness means little and interactions fade.
A far outlier shrinks a number's other differences, and useful categories tend to outscore useful
numbers. It keeps columns that repeat each other.
"""

    neighbours: int = option(
        10,
        "Neighbours",
        "More give a steadier score; fewer see finer interactions.",
        span=(1, 100),
        limits=(1, 1000),
    )
    all_rows: bool = option(False, "Use all rows", f"Else a sample is used past {MOST_ROWS:,}.")

    def rank(self, data: Dataset) -> Ranking:
        data, notices = sampled(data, len(data.y) if self.all_rows else MOST_ROWS)
        # Shuffled, so that ties in distance favour no part of a sorted table.
        rows = data.rng("neighbours").permutation(len(data.y))
        points, owner = _points(data, rows)
        y, unit = data.y[rows], rows if data.plan.kind == "column" else data.plan.unit[rows]
        group = y if data.classes else np.zeros(len(rows), dtype=np.int64)
        sizes, span = np.bincount(group), np.ptp(y) or 1

        def compare(anchors: Ints) -> Floats:
            """Weighted sums of differences from misses and from hits, each with its weight last."""
            near = _nearest(points, unit, group, len(sizes), self.neighbours, anchors)
            found = near >= 0
            at, among, _ = np.nonzero(found)
            anchor, other = anchors[at], near[found]
            if data.classes:
                weights = _class_weights(y[anchor], among, sizes) / found.sum(axis=2)[at, among]
            else:
                apart = np.abs(y[anchor] - y[other]) / span
                weights = np.stack([apart, 1 - apart])
            return np.column_stack([_differences(points, anchor, other, weights), weights.sum(1)])

        tasks = min(len(rows), len(rows) * (points.size + 20 * len(rows)) // _WORK_AT_ONCE + 1)
        sums = np.sum(work.parallel(compare, np.array_split(np.arange(len(rows)), tasks)), axis=0)
        misses, hits = sums[:, :-1] / np.where(sums[:, -1:] > 0, sums[:, -1:], np.nan)
        why = "No near rows were found with both like and unlike targets."
        return Ranking(
            measure="ReliefF weight",
            score=np.round(np.bincount(owner, misses - hits), 12),
            unscored={} if sums[:, -1].all() else dict.fromkeys(range(len(data.names)), why),
            notices=notices,
        )

    def seconds(self, data: Dataset) -> float:
        rows = len(data.y) if self.all_rows else min(len(data.y), MOST_ROWS)
        return 2e-3 + rows**2 * (2e-9 + 4e-11 * len(data.names)) + 2e-8 * rows * len(data.names)


def _points(data: Dataset, rows: Ints) -> tuple[Points, Ints]:
    """Rows by coordinates, and the feature of each. A difference is their distance, capped at 1.

    A number runs from 0 to 1. Its gaps sit at its mean, and a second coordinate sets them as far
    from the filled rows as two values typically are.
    """
    with_gaps = np.flatnonzero(data.gaps)
    x = data.x.T.take(rows, axis=1)
    low, high = np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1)
    x -= low[:, None]
    x /= np.where((data.level_counts == 0) & (high > low), high - low, 1)[:, None]
    points = np.empty((len(rows), len(x) + len(with_gaps)), dtype=np.float32)
    for at, j in enumerate(with_gaps, len(x)):
        gaps = np.isnan(x[j])
        filled = x[j, ~gaps] if high[j] > low[j] else np.array([-0.5, 0.5])
        x[j, gaps] = filled.mean()
        points[:, at] = gaps * np.rint(2 * np.abs(filled - filled.mean()).mean() * _STEPS)
    x *= _STEPS
    points[:, : len(x)] = np.rint(x, out=x).T
    points /= _STEPS
    return points, np.concatenate([np.arange(len(x)), with_gaps])


def _class_weights(own: Ints, other: Ints, sizes: Ints) -> Floats:
    """Each pair's weight as a miss and as a hit: two classes count by the product of their sizes.

    Kononenko's weights are the same for classes of equal size. For others they leave a bonus for
    every column, because a common class's neighbours are nearer than a rare one's.
    """
    hit = own == other
    return np.stack([~hit * sizes[other], hit * (sizes.sum() - sizes[own])])


@kernel
def _nearest(points: Points, unit: Ints, group: Ints, groups: int, k: int, anchors: Ints) -> Ints:
    """Anchors by groups by k: each group's nearest rows from other units; -1 where too few."""
    near = np.full((len(anchors), groups, k), -1)
    distances, one = np.empty((groups, k), np.float32), np.float32(1)
    for a, anchor in enumerate(anchors):
        distances[:] = np.inf
        for row in range(len(points)):
            distance = np.float32(0)
            for j in range(points.shape[1]):
                difference = abs(points[anchor, j] - points[row, j])
                distance += difference if difference < one else one
            g, at = group[row], k - 1
            if distance < distances[g, at] and unit[row] != unit[anchor]:
                while at and distance < distances[g, at - 1]:
                    distances[g, at], near[a, g, at] = distances[g, at - 1], near[a, g, at - 1]
                    at -= 1
                distances[g, at], near[a, g, at] = distance, row
    return near


@kernel
def _differences(points: Points, first: Ints, second: Ints, weights: Floats) -> Floats:
    """For each of the two lines of weights, the weighted sum of the pairs' differences."""
    sums = np.zeros((2, points.shape[1]))
    for pair in range(len(first)):
        a, b = points[first[pair]], points[second[pair]]
        as_miss, as_hit = weights[0, pair], weights[1, pair]
        for j in range(len(a)):
            difference = min(abs(a[j] - b[j]), 1.0)
            sums[0, j] += as_miss * difference
            sums[1, j] += as_hit * difference
    return sums
