"""ReliefF: a column matters if it differs between near rows whose targets differ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from featsel_core import work
from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import sampled
from featsel_core.kernel import kernel
from featsel_core.options import option
from featsel_core.selection import Method, Ranking

Points = NDArray[np.float32]
Rows = NDArray[np.int32]

MOST_ROWS = 5000
GAP_DIFFERENCE = 0.5  # about what two values differ by
_STEPS = 2.0**16  # values are rounded to these, so that equal distances are equal in any units
_SECONDS_AT_ONCE = 0.02  # by the cost formula, so that sums never depend on the machine


@dataclass(frozen=True, kw_only=True)
class ReliefF(Method):
    title = "ReliefF"
    family = "filter"
    summary = "Among rows that are otherwise alike, does the column differ when the target does?"
    explanation = r"""
For each row, ReliefF finds its nearest **hits** (rows of the same class) and nearest **misses**
(rows of each other class). A column scores

$$\text{mean difference from the misses} \;-\; \text{mean difference from the hits}$$

Because it looks at neighbours, it sees **columns that matter only together**, which no other
filter does. For a numeric target (RReliefF), each neighbour is part miss and part hit, by how far
its target lies from the row's. A row's copies, and rows of its own group, are never its neighbours.

A category's difference is 0 or 1, and a gap differs from a filled cell by a half. The two forms:

| | Balanced | Classic |
|---|---|---|
| A number's difference | in units of twice its mean deviation, up to 1 | as a share of its range |
| A wild value | is pulled in towards the rest | sets the range |
| Nearness is judged on | the other columns | all columns |

In the classic form numbers seldom differ by much, so categories outscore them; and in a narrow
table a yes-or-no column never differs between neighbours, so it scores 0 however much it matters.

**Default cut.** The top ten, which is a convention and not a test.

**Pitfalls.** With hundreds of irrelevant columns, nearness means little and interactions fade.
Columns that repeat each other lower each other's scores.
"""

    neighbours: int = option(
        10,
        "Neighbours",
        "More give a steadier score; fewer see finer interactions.",
        span=(1, 100),
        limits=(1, 1000),
    )
    form: str = option(
        "balanced",
        "Form",
        "The classic form favours categories in wide tables and misses them in narrow ones.",
        choices={"balanced": "Balanced", "classic": "Classic"},
    )
    all_rows: bool = option(False, "Use all rows", f"Else a sample is used past {MOST_ROWS:,}.")

    def rank(self, data: Dataset) -> Ranking:
        data, notices = sampled(data, len(data.y) if self.all_rows else MOST_ROWS)
        # Shuffled, so that ties in distance favour no part of a sorted table.
        rows = data.rng("neighbours").permutation(len(data.y))
        points, owner = _points(data, rows, self.form == "classic")
        unit = rows if data.plan.kind == "column" else data.plan.unit[rows]
        group, y = np.zeros(len(rows), dtype=np.int64), np.zeros(len(rows))
        if data.classes:
            group = data.y[rows]
        else:
            y = data.y[rows]
            if self.form == "balanced":
                _rein_in(y[None])
            y = (y - y.min()) / (np.ptp(y) or 1)
        sizes, own = np.bincount(group), float(self.form == "balanced")

        def compare(anchors: Ints) -> Floats:
            return _compare(points, unit, group, sizes, y, anchors, self.neighbours, own)

        tasks = min(len(rows), int(self.seconds(data) / _SECONDS_AT_ONCE) + 1)
        sums = np.sum(work.parallel(compare, np.array_split(np.arange(len(rows)), tasks)), axis=0)
        misses, hits = sums[:, 0] / np.where(sums[:, 1] > 0, sums[:, 1], np.nan)
        score = np.bincount(owner, misses - hits).astype(float).round(12)
        why = "No near rows were found with both like and unlike targets."
        unscored = dict.fromkeys(np.flatnonzero(np.isnan(score)).tolist(), why)
        return Ranking(measure="ReliefF weight", score=score, unscored=unscored, notices=notices)

    def seconds(self, data: Dataset) -> float:
        rows = len(data.y) if self.all_rows else min(len(data.y), MOST_ROWS)
        columns, neighbours = len(data.names), self.neighbours * max(len(data.classes), 1)
        return 2e-3 + rows**2 * (4e-9 + 4e-11 * columns) + 1.8e-8 * rows * columns * neighbours


def _points(data: Dataset, rows: Ints, classic: bool) -> tuple[Points, Ints]:
    """Rows by coordinates, and the feature of each. A difference is their distance, capped at 1.

    A number's gaps sit at its mean, and a second coordinate sets them apart from the filled rows.
    """
    x, with_gaps = data.x.T.take(rows, axis=1), np.flatnonzero(data.gaps)
    gaps, numbers = np.isnan(x), data.level_counts[:, None] == 0
    filled = np.maximum(len(rows) - data.gaps, 1)[:, None]
    if not classic:
        _rein_in(x, numbers)
    x -= np.fmin.reduce(x, axis=1, keepdims=True)
    x[gaps] = 0
    span = x.max(axis=1, keepdims=True)
    x -= numbers * x.sum(axis=1, keepdims=True) / filled
    x[gaps] = 0
    unit = span if classic else 2 * np.abs(x).sum(axis=1, keepdims=True) / filled
    x *= _STEPS / np.where(numbers & (span > 0), unit, 1)
    points = np.empty((len(rows), len(x) + len(with_gaps)), dtype=np.float32)
    points[:, : len(x)] = np.rint(x, out=x).T / _STEPS
    points[:, len(x) :] = GAP_DIFFERENCE * gaps[with_gaps].T
    return points, np.concatenate([np.arange(len(x)), with_gaps])


def _rein_in(lines: Floats, numbers: Mask | bool = True) -> None:
    """Pull wild values in, in place, or one of them would make all other differences look tiny.

    They go to twice the span of a line's middle 80% beyond it: over six sd, if it is normal.
    """
    last = np.maximum(np.count_nonzero(~np.isnan(lines), axis=1, keepdims=True) - 1, 0)
    ends = np.take_along_axis(np.sort(lines), np.hstack([last // 10, last - last // 10]), axis=1)
    reach = np.where(numbers & (np.diff(ends) > 0), 2 * np.diff(ends), np.inf)
    np.clip(lines, ends[:, :1] - reach, ends[:, 1:] + reach, out=lines)


@kernel
def _compare(
    points: Points,
    unit: Ints,
    group: Ints,
    sizes: Ints,
    y: Floats,
    anchors: Ints,
    k: int,
    own: float,
) -> Floats:
    """For misses and for hits: each coordinate's weighted sum of differences, and of weights.

    A coordinate's neighbours are the k nearest in each group, once `own` times its own difference
    is taken off the distance. Two classes weigh the product of their sizes, both ways round.
    """
    rows, width = points.shape
    sums, distances = np.zeros((2, 2, width)), np.empty(rows)
    # The last line of each group is for the distance over all coordinates.
    nearest = np.empty((len(sizes), width + 1, k))
    near = np.empty((len(sizes), width + 1, k), np.int32)
    for anchor in anchors:
        nearest[:, width] = np.inf
        near[:] = -1
        for row in range(rows):
            distance = np.float32(0)
            for j in range(width):
                distance += _difference(points[anchor, j], points[row, j])
            distances[row] = distance if unit[row] != unit[anchor] else np.inf
            if distances[row] < nearest[group[row], width, k - 1]:
                _insert(nearest, near, group[row], width, distances[row], row)
        # Leaving out a coordinate brings a row nearer by 1 at most, which rules out most rows.
        for g in range(len(sizes)):
            nearest[g, :width] = nearest[g, width, k - 1] + 0.5 / _STEPS
        for row in range(rows):
            g = group[row]
            if distances[row] - own <= nearest[g, width, k - 1]:
                for j in range(width):
                    rest = distances[row] - own * _difference(points[anchor, j], points[row, j])
                    if rest < nearest[g, j, k - 1]:
                        _insert(nearest, near, g, j, rest, row)
        for g, size in enumerate(sizes):
            found, same = 0, g == group[anchor]
            while found < k and near[g, width, found] >= 0:
                found += 1
            weight = (max(rows - size, 1) if same else size) / max(found, 1)
            for j in range(width):
                for at in range(found):
                    row = near[g, j, at]
                    miss = abs(y[row] - y[anchor]) if same else 1.0
                    difference = _difference(points[anchor, j], points[row, j])
                    for side, share in enumerate((weight * miss, weight * (1 - miss))):
                        sums[side, 0, j] += share * difference
                        sums[side, 1, j] += share
    return sums


@kernel
def _difference(a: np.float32, b: np.float32) -> np.float32:
    return abs(a - b) if abs(a - b) < np.float32(1) else np.float32(1)


@kernel
def _insert(nearest: Floats, near: Rows, g: int, j: int, distance: float, row: int) -> None:
    """Put a row into a line that is in order of distance, dropping the furthest."""
    at = nearest.shape[2] - 1
    while at and distance < nearest[g, j, at - 1]:
        nearest[g, j, at], near[g, j, at] = nearest[g, j, at - 1], near[g, j, at - 1]
        at -= 1
    nearest[g, j, at], near[g, j, at] = distance, row
