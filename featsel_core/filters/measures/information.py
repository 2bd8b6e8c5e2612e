"""Estimates of the mutual information between two variables, in nats."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.filters.measures.contingency import cross_count
from featsel_core.kernel import kernel

MOST_DISCRETE = 20  # a number with no more values than this, and five rows for each, is counted


@dataclass(frozen=True, eq=False)
class Continuous:
    """A number with its ties broken, in units of its spread."""

    rising: Floats
    rows: Ints  # the row of each entry of `rising`

    @cached_property
    def places(self) -> Ints:
        """Each row's position in `rising`."""
        places = np.empty_like(self.rows)
        places[self.rows] = np.arange(len(places))
        return places


Variable = Continuous | Ints


def variable(values: Floats, rng: np.random.Generator) -> Variable:
    """A number without gaps, as codes if it has few values."""
    rising = np.sort(values)
    steps = np.diff(rising)
    if np.count_nonzero(steps) < max(2, min(MOST_DISCRETE, len(values) // 5)):
        return np.searchsorted(rising[:-1][steps > 0], values)
    tail = len(values) // 20
    # One far outlier would make the standard deviation squash all other rows into a point.
    spread = min(rising.std(), rising[-1 - tail] - rising[tail] or np.inf)
    # Noise as wide as the finest step breaks ties, keeps the order and outweighs any rounding.
    finest = steps[steps > 1e-9 * spread].min()
    spaced = (values - rising[len(values) // 2] + finest * rng.random(len(values))) / spread
    rows = np.argsort(spaced)
    return Continuous(spaced[rows], rows)


def restricted(whole: Variable, kept: Mask) -> Variable:
    """A variable on some of its rows."""
    if not isinstance(whole, Continuous):
        return whole[kept]
    stays = kept[whole.rows]
    return Continuous(whole.rising[stays], (np.cumsum(kept) - 1)[whole.rows[stays]])


def information(first: Variable, second: Variable, neighbours: int) -> float:
    """Near 0 for unrelated variables, and so at times a little below it."""
    if isinstance(first, Continuous) and isinstance(second, Continuous):
        k = min(neighbours, len(first.rows) - 1)
        return _between_numbers(first.rising, second.rising, first.places[second.rows], k)
    if isinstance(first, Continuous):
        return information(second, first, neighbours)
    if isinstance(second, Continuous):
        return _number_by_level(second.rising, first[second.rows], neighbours)
    return _counted(cross_count(first, second))


def _counted(table: Ints) -> float:
    """The plain estimate, less its exact mean over all shuffles of the rows (Vinh et al., 2010)."""
    down, across = (np.unique(table.sum(axis=axis), return_counts=True) for axis in (0, 1))
    by_chance = _expected_n_log_n(*down, *across, table.sum())
    return (xlogy(table, table).sum() - by_chance) / table.sum()


@kernel
def _expected_n_log_n(sizes: Ints, repeats: Ints, others: Ints, repeated: Ints, n: int) -> float:
    """The mean of Σ c log c over a table's cells, each hypergeometric given the margins."""
    total = 0.0
    for i, a in enumerate(sizes):
        for j, b in enumerate(others):
            mean = a * b / n
            reach = 7 * math.sqrt(mean * (1 - a / n) * (1 - b / n)) + 7
            low, high = max(0, a + b - n, int(mean - reach)), min(a, b, int(mean + reach))
            weight, weights, weighted = 1.0, 0.0, 0.0
            for c in range(low, high + 1):
                weights += weight
                weighted += weight * c * math.log(max(c, 1))
                weight *= (a - c) * (b - c) / ((c + 1) * (n - a - b + c + 1))
            total += repeats[i] * repeated[j] * weighted / weights
    return total


@kernel
def _digammas(most: int) -> Floats:
    """ψ(m) at position m, but for a constant that cancels in both estimates."""
    table = np.zeros(most + 1)
    for m in range(1, most):
        table[m + 1] = table[m] + 1 / m
    return table


@kernel
def _within(rising: Floats, centre: float, radius: float) -> int:
    """How many values lie nearer than `radius`: two binary searches without branches."""
    low = high = np.uint64(0)
    size = len(rising)
    while size > 1:
        half = np.uint64(size // 2)
        low += half * np.uint64(centre - rising[low + half] >= radius)
        high += half * np.uint64(rising[high + half] - centre < radius)
        size -= size // 2
    return max(int(high - low) + (centre - rising[low] < radius), 1)


@kernel
def _number_by_level(rising: Floats, levels: Ints, neighbours: int) -> float:
    """Ross's estimate (2014). A row alone in its level says nothing, and counts as 0."""
    sizes = np.zeros(levels.max() + 1, np.int64)
    for level in levels:
        sizes[level] += 1
    ends = np.zeros_like(sizes)
    for level in range(1, len(sizes)):
        ends[level] = ends[level - 1] + sizes[level - 1]
    by_level, shared, n = np.empty_like(rising), np.empty_like(rising), 0
    for i, level in enumerate(levels):
        by_level[ends[level]] = shared[n] = rising[i]
        ends[level] += 1
        n += sizes[level] > 1
    shared, psi, total = shared[:n], _digammas(n), 0.0
    for level, size in enumerate(sizes):
        own, k = by_level[ends[level] - size : ends[level]], min(neighbours, size - 1)
        for i in range(size if size > 1 else 0):
            radius = np.inf  # a row and its k nearest are k + 1 in a run
            for start in range(max(i - k, 0), min(i + 1, size - k)):
                radius = min(radius, max(own[i] - own[start], own[start + k] - own[i]))
            total += psi[n] + psi[k] - psi[size] - psi[_within(shared, own[i], radius)]
    return total / len(rising)


@kernel
def _between_numbers(xs: Floats, ys: Floats, x_places: Ints, k: int) -> float:
    """The first estimate of Kraskov, Stögbauer and Grassberger (2004).

    `xs` and `ys` rise, and point i is (xs[x_places[i]], ys[i]). The plane is cut into upright
    strips, each in order of y, so a search for neighbours scans a few points in a strip or two.
    """
    n = len(xs)
    width = int(2 * math.sqrt(k * n)) + 1
    strips = (n - 1) // width + 1
    points, passed = np.empty((n, 2)), np.zeros(strips, np.int64)
    for i in range(n):
        strip = x_places[i] // width
        at = strip * width + passed[strip]
        points[at, 0], points[at, 1] = xs[x_places[i]], ys[i]
        passed[strip] += 1
    passed[:] = 0
    nearest, psi, total = np.empty(k + 1), _digammas(n), 0.0  # a point is its own nearest
    for i in range(n):
        x, y, home = xs[x_places[i]], ys[i], x_places[i] // width
        nearest[:] = np.inf
        for sideways in (1, -1):
            for strip in range(home + min(sideways, 0), strips if sideways > 0 else -1, sideways):
                first, last = strip * width, min(strip * width + width, n) - 1
                if max(xs[first] - x, x - xs[last]) >= nearest[k]:
                    break
                up = first + passed[strip]
                down = up - 1
                while True:
                    above = points[up, 1] - y if up <= last else np.inf
                    below = y - points[down, 1] if down >= first else np.inf
                    if min(above, below) >= nearest[k]:
                        break
                    to_above = max(above, abs(points[min(up, last), 0] - x))
                    to_below = max(below, abs(points[max(down, first), 0] - x))
                    for distance in (to_above, to_below):
                        for m in range(k, 0, -1):
                            nearest[m] = min(nearest[m], max(nearest[m - 1], distance))
                        nearest[0] = min(nearest[0], distance)
                    up, down = up + 1, down - 1
        passed[home] += 1
        total += psi[_within(xs, x, nearest[k])] + psi[_within(ys, y, nearest[k])]
    return psi[n] + psi[k] - total / n
