"""Columns as small whole-number codes, which is all that a tree needs to know of them.

A number's code depends only on its order, so shifting or rescaling it changes no tree.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.blocks import column_blocks
from featsel_core.data.dataset import Dataset
from featsel_core.kernel import kernel
from featsel_core.work import parallel, stage

Codes: TypeAlias = NDArray[np.uint16]  # features by rows

GAP = 0  # the code of a gap, and of a level that is rare or unseen
MOST_LEVELS = 1023
COMMON_LEVELS = 32  # past this many, a level needs LEAST_ROWS rows to have a code of its own
LEAST_ROWS = 5


@dataclass(frozen=True, eq=False)
class Bins:
    """How each feature's values become codes, learnt without the target.

    A number's code is 1 plus the count of its edges that lie below it.
    """

    edges: Floats
    starts: Ints  # of each feature's edges
    counts: Ints
    level_codes: dict[int, Codes]  # for each category, by position, the code of each level

    @cached_property
    def categorical(self) -> Mask:
        categorical = np.zeros(len(self.starts), dtype=bool)
        categorical[list(self.level_codes)] = True
        return categorical

    @cached_property
    def sizes(self) -> Ints:
        """How many codes each feature has, GAP included."""
        sizes = self.counts + 2
        for j, codes in self.level_codes.items():
            sizes[j] = codes.max() + 1
        return sizes

    @property
    def most_levels(self) -> int:
        """The largest of the categories' `sizes`."""
        return int(self.sizes[self.categorical].max(initial=0))

    def only(self, columns: Ints) -> "Bins":
        """For those features, in that order. They may repeat."""
        categories = np.flatnonzero(self.categorical[columns]).tolist()
        level_codes = {j: self.level_codes[columns[j]] for j in categories}
        return Bins(self.edges, self.starts[columns], self.counts[columns], level_codes)

    def codes(self, x: Floats) -> Codes:
        """For rows encoded like `Dataset.x`."""

        def of_block(some: slice) -> Codes:
            columns = np.require(x.T[some], float, ["C", "W"])
            return _count_edges_below(columns, self.edges, self.starts[some], self.counts[some])

        with stage(0.0, 0.0):
            codes = np.concatenate(parallel(of_block, column_blocks(x)))
        for j, level_codes in self.level_codes.items():
            levels = np.where(np.isnan(x[:, j]), -1, x[:, j]).astype(np.int64)
            codes[j] = np.append(level_codes, GAP)[levels]
        return codes


def fit_bins(data: Dataset, most: int = 255, rows: Ints | slice = slice(None)) -> Bins:
    """A code for each value of a number or, past `most` values, for equal shares of the `rows`."""
    numeric = data.level_counts == 0
    edges = np.zeros((len(numeric), min(most, len(data.y[rows]))))

    def of_block(some: slice) -> Ints:
        rising = np.array(data.x.T[some, rows], order="C")
        rising.sort()
        return _find_edges(rising, numeric[some], edges[some])

    with stage(0.0, 0.0):
        counts = np.concatenate(parallel(of_block, column_blocks(data.x)))
    categories = np.flatnonzero(data.level_counts).tolist()
    levels = {j: _level_codes(data.x[rows, j], data.level_counts[j]) for j in categories}
    return Bins(edges.ravel(), np.arange(len(edges)) * edges.shape[1], counts, levels)


def _level_codes(column: Floats, levels: int) -> Codes:
    counts = np.bincount(column.astype(np.int64), minlength=levels)
    common = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_LEVELS)]
    common = common[(counts[common] >= LEAST_ROWS) | (np.arange(len(common)) < COMMON_LEVELS)]
    codes = np.full(levels, GAP, dtype=np.uint16)
    codes[common] = np.arange(1, len(common) + 1)
    return codes


@kernel
def _find_edges(rising: Floats, numeric: Mask, edges: Floats) -> Ints:
    """Fill in each column's edges, and count them.

    Of a value's rows at most a bin's worth count, so that a bulk leaves bins for the rest.
    """
    counts, most = np.empty(len(rising), dtype=np.int64), edges.shape[1]
    ends = np.empty(rising.shape[1], dtype=np.int64)  # of each run of equal values
    sizes, a_bins_worth = np.empty_like(ends), rising.shape[1] // most + 1
    for j in range(len(rising)):
        column, runs, run, left = rising[j], 0, 0, 0
        for i in range(len(column) if numeric[j] else 0):
            run += 1
            if not np.isnan(column[i]) and (i + 1 == len(column) or column[i + 1] != column[i]):
                ends[runs], sizes[runs] = i, min(run, a_bins_worth)
                left, runs, run = left + sizes[runs], runs + 1, 0
        held = count = 0
        for run in range(runs - 1):
            held, bins_left = held + sizes[run], most - count
            if runs - run <= bins_left or held * bins_left >= left:
                # Just past the middle, so that a new value right on it goes one way in any unit.
                low, high = column[ends[run]], column[ends[run] + 1]
                middle = low / 2 + high / 2
                middle += 1e-15 * abs(middle) + 1e-10 * (high - middle)
                edges[j, count] = middle if middle < high else low
                count, left, held = count + 1, left - held, 0
        counts[j] = count
    return counts


@kernel
def _count_edges_below(columns: Floats, edges: Floats, starts: Ints, counts: Ints) -> Codes:
    """A binary search with no branch to mispredict, several times faster than NumPy's."""
    codes = np.empty(columns.shape, dtype=np.uint16)
    for j in range(len(columns)):
        column, below, steps = columns[j], codes[j], 0
        while counts[j] >> steps:
            steps += 1
        padded = np.full(1 << steps, np.inf)
        for i in range(counts[j]):
            padded[i] = edges[starts[j] + i]
        below[:] = 0
        for step in range(steps - 1, -1, -1):
            for i in range(len(column)):
                below[i] += (padded[np.uint64(below[i] + (1 << step) - 1)] < column[i]) << step
        for i in range(len(column)):
            below[i] = GAP if np.isnan(column[i]) else below[i] + 1
    return codes
