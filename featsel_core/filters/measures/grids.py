"""The grid search behind the maximal information coefficient (Reshef et al., 2011).

One axis is cut into rows of near-equal counts, and dynamic programming finds the best columns.
Variables come as ranks: whole numbers from 0, of which only the order and the ties matter.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats, Ints
from featsel_core.filters.measures.bins import equal_parts
from featsel_core.kernel import kernel

_CELLS_AT_ONCE = 400  # a search of larger grids reports its progress after each row count


@dataclass(frozen=True, eq=False)
class Grid:
    """The grid that gives two variables their MIC, with its cuts in their own units."""

    mic: float
    x_cuts: Floats
    y_cuts: Floats


def ranks(values: Floats) -> Ints:
    return np.unique(values, return_inverse=True)[1]


def most_cells(rows: int, alpha: float) -> float:
    return max(rows**alpha, 4.0)


def mic_of_ranks(x: Ints, y: Ints, alpha: float, c: float) -> float:
    return max(_best(x, y, alpha, c)[0], _best(y, x, alpha, c)[0])


def best_grid(x: Floats, y: Floats, alpha: float = 0.6, c: float = 15) -> Grid:
    """The MIC of two arrays without gaps, and the grid that reaches it."""
    x_ranks, y_ranks = ranks(x), ranks(y)
    upright, turned = _best(x_ranks, y_ranks, alpha, c), _best(y_ranks, x_ranks, alpha, c)
    if turned[0] > upright[0]:
        grid = best_grid(y, x, alpha, c)
        return Grid(grid.mic, grid.y_cuts, grid.x_cuts)
    mic, rows, columns = upright
    if not rows:
        return Grid(0.0, np.empty(0), np.empty(0))
    x_ends, y_ends, heights = _arranged(x_ranks, y_ranks)
    row_ends, n_log_n = equal_parts(y_ends, rows), _n_log_n(len(x))
    clumps = max(int(c * int(most_cells(len(x), alpha) / rows)), 1)
    ends, counts = _clumps(x_ends, heights, row_ends, clumps)
    least, cuts = _least_entropy(ends, counts, columns, n_log_n), [len(ends) - 1]
    for before in least[-2::-1]:  # walk back through the programme
        last = cuts[-1]
        cost = np.empty(last + 1, np.int64)
        _column_costs(ends, counts, n_log_n, cost)
        cuts.append(int(np.argmin(before[: last + 1] + cost)))
    return Grid(mic, _between(x, ends[cuts]), _between(y, row_ends))


def _between(values: Floats, ends: Ints) -> Floats:
    rising, inner = np.sort(values), np.unique(ends[(ends > 0) & (ends < len(values))])
    return (rising[inner - 1] + rising[inner]) / 2


def _best(x: Ints, y: Ints, alpha: float, c: float) -> tuple[float, int, int]:
    """The highest score with y cut into rows, and the rows and columns asked for to reach it."""
    cells, n_log_n = most_cells(len(x), alpha), _n_log_n(len(x))
    stop = int(cells / 2) + 1
    if cells <= _CELLS_AT_ONCE:
        return _search(x, y, 2, stop, cells, float(c), n_log_n)
    found = work.each(lambda r: _search(x, y, r, r + 1, cells, float(c), n_log_n), range(2, stop))
    return max(found, key=lambda grid: grid[0])


@lru_cache(maxsize=8)
def _n_log_n(most: int) -> Ints:
    """n log n in fixed point: sums are then exact, and the compiler can vectorise a minimum."""
    n = np.arange(most + 1)
    return np.rint(n * np.log(np.maximum(n, 1)) * _unit(most)).astype(np.int64)


@kernel
def _unit(most: int) -> float:
    return 2.0**60 / (most * math.log(most) + 1)


@kernel
def _search(
    x: Ints, y: Ints, start: int, stop: int, cells: float, c: float, n_log_n: Ints
) -> tuple[float, int, int]:
    x_ends, y_ends, heights = _arranged(x, y)
    best = (0.0, 0, 0)
    for rows in range(start, stop if min(len(x_ends), len(y_ends)) > 1 else start):
        row_ends, widest = equal_parts(y_ends, rows), int(cells / rows)
        ends, counts = _clumps(x_ends, heights, row_ends, max(int(c * widest), 1))
        least = _least_entropy(ends, counts, min(widest, len(ends)), n_log_n)[:, -1]
        for columns in range(2, len(least) + 1):
            information = (least[0] - least[columns - 1]) / (_unit(len(x)) * len(x))
            score = information / math.log(min(columns, len(row_ends)))
            if score > best[0] + 1e-13:
                best = (min(score, 1.0), rows, columns)
    return best


@kernel
def _runs(ranks: Ints) -> tuple[Ints, Ints]:
    """By counting sort: where each run of equal values ends, and each point's place."""
    starts = np.zeros(ranks.max() + 1, np.int64)
    for rank in ranks:
        starts[rank] += 1
    ends, runs, total = np.empty_like(starts), 0, 0
    for rank, size in enumerate(starts):
        starts[rank] = total
        total += size
        ends[runs] = total
        runs += size > 0
    places = np.empty_like(ranks)
    for i, rank in enumerate(ranks):
        places[i] = starts[rank]
        starts[rank] += 1
    return ends[:runs], places


@kernel
def _arranged(x: Ints, y: Ints) -> tuple[Ints, Ints, Ints]:
    """Where the runs of equal x and of equal y end, and the points' places in y from the left."""
    (x_ends, x_places), (y_ends, y_places) = _runs(x), _runs(y)
    heights = np.empty_like(y_places)
    for i in range(len(x)):
        heights[x_places[i]] = y_places[i]
    return x_ends, y_ends, heights


@kernel
def _clumps(x_ends: Ints, heights: Ints, row_ends: Ints, most: int) -> tuple[Ints, Ints]:
    """The places where a cut may fall, from 0, and how many of each row lie left of each.

    A clump is a longest run of points in one row; equal values that span rows are their own.
    """
    row_at, start = np.empty_like(heights), 0
    for row, end in enumerate(row_ends):
        row_at[start:end] = row
        start = end
    rows = np.empty_like(heights)
    for i, height in enumerate(heights):
        rows[i] = row_at[np.uint64(height)]
    ends, clumps, start, previous = np.empty(len(x_ends) + 1, np.int64), 0, 0, -1
    for end in x_ends:
        row = rows[np.uint64(start)]
        for i in range(start + 1, end):
            row = row if rows[np.uint64(i)] == row else -1
        ends[np.uint64(clumps)] = start
        clumps += (row != previous) | (row < 0)
        start, previous = end, row
    ends[clumps] = start
    if clumps > most:
        merged = equal_parts(ends[1 : clumps + 1], most)
        for clumps, end in enumerate(merged, 1):
            ends[clumps] = end
    counts, running = np.zeros((len(row_ends), clumps + 1), np.int64), np.zeros_like(row_ends)
    for clump in range(clumps):
        for row in rows[ends[clump] : ends[clump + 1]]:
            running[np.uint64(row)] += 1
        for row, count in enumerate(running):
            counts[row, clump + 1] = count
    return ends[: clumps + 1], counts


@kernel
def _column_costs(ends: Ints, counts: Ints, n_log_n: Ints, cost: Ints) -> None:
    """Fill `cost` with points times row entropy, for a column from each cut to the last one."""
    last = len(cost) - 1
    for cut in range(last + 1):
        cost[cut] = n_log_n[np.uint64(ends[last] - ends[cut])]
    for row in range(len(counts)):
        left = counts[row]
        total = left[last]
        for cut in range(last + 1):
            cost[cut] -= n_log_n[np.uint64(total - left[cut])]


@kernel
def _least_entropy(ends: Ints, counts: Ints, columns: int, n_log_n: Ints) -> Ints:
    """At [k, cut], the least cost of the points left of the cut in up to k + 1 columns."""
    least, costs = np.zeros((columns, len(ends)), np.int64), np.empty_like(ends)
    for last in range(1, len(ends)):
        cost = costs[: last + 1]
        _column_costs(ends, counts, n_log_n, cost)
        least[0, last] = cost[0]
        for k in range(1, columns if last == len(ends) - 1 else columns - 1):
            before, lowest = least[k - 1], cost[0]
            for cut in range(last + 1):
                lowest = min(lowest, before[cut] + cost[cut])
            least[k, last] = lowest
    return least
