"""MIC for columns of any type: what to do about gaps, and about levels that have no order."""

from dataclasses import dataclass, replace

import numpy as np

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.filters.measures.bins import by_frequency, pooled
from featsel_core.filters.measures.contingency import cross_count, expected_counts
from featsel_core.filters.measures.grids import mic_of_ranks, most_cells, ranks


@dataclass(frozen=True, eq=False)
class Axis:
    """A column as the grid search needs it."""

    codes: Ints  # a number's ranks, or a category's levels from the commonest; filled rows only
    ordered: bool
    filled: Mask | None = None  # where there are gaps

    @classmethod
    def of(cls, values: Floats, levels: int, alpha: float) -> "Axis":
        """`levels` is 0 for a number."""
        if not levels:
            filled = ~np.isnan(values)
            return cls(ranks(values[filled]), True, None if filled.all() else filled)
        # With more levels than a grid has cells, choosing their order would fit the noise.
        most = int(most_cells(len(values), alpha))
        codes = pooled(values.astype(np.int64), ("",) * levels, most).codes
        codes = np.argsort(by_frequency(codes))[codes]
        return cls(codes, codes.max() < 2)

    def take(self, rows: Ints | Mask) -> "Axis":
        """Of an axis without gaps."""
        return replace(self, codes=self.codes[rows])

    def likeness(self) -> tuple[tuple[int, ...], tuple[int, float]]:
        """A key shared by columns that score alike by chance, and one that is higher for luckier.

        Chance depends only on the ties and the gaps, here in steps of half a doubling.
        """
        shares = np.bincount(self.codes) / len(self.codes)
        bits = float(-shares @ np.log2(shares))
        gaps = 0 if self.filled is None else int(10 * self.filled.mean()) + 1
        kind = (self.ordered, gaps, round(2 * np.log2(len(shares))), round(2 * bits))
        return kind, (len(self.codes), round(bits, 9))


def mic_of_axes(column: Axis, target: Axis, alpha: float, c: float) -> float:
    """With gaps, the larger of their own MIC and the values' times the share of filled rows."""
    if column.filled is not None:
        of_gaps = mic_of_axes(Axis(column.filled.astype(np.int64), True), target, alpha, c)
        of_values = mic_of_axes(Axis(column.codes, True), target.take(column.filled), alpha, c)
        return max(of_gaps, column.filled.mean() * of_values)
    x, y = column.codes, target.codes
    if not column.ordered:
        x = _in_order_of(x, y if target.ordered else _main_contrast(x, y)[y])
    if not target.ordered:
        y = _in_order_of(y, x)
    return mic_of_ranks(x, y, alpha, c)


def _in_order_of(levels: Ints, other: Floats | Ints) -> Ints:
    """Ranks for levels by their mean of `other`, from the end whose level stands further apart."""
    counts = np.bincount(levels)
    present = np.flatnonzero(counts)
    means = np.round(np.bincount(levels, other)[present] / counts[present], 9)
    steps = np.diff(np.sort(means))
    if len(steps) and steps[-1] > steps[0]:
        means = -means
    rank = np.zeros_like(counts)
    rank[present[np.argsort(means, kind="stable")]] = np.arange(len(present))
    return rank[levels]


def _main_contrast(x: Ints, y: Ints) -> Floats:
    """A number for each level of y: the first axis of a correspondence analysis."""
    observed = cross_count(x, y)
    expected = expected_counts(observed)
    residuals = (observed - expected) / np.sqrt(expected)
    return np.linalg.svd(residuals, full_matrices=False)[2][0] / np.sqrt(observed.sum(axis=0))
