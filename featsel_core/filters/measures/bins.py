"""Turning a column into a few groups of rows: numbers are binned, rare levels pooled."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING
from featsel_core.kernel import kernel

FEW_VALUES = 10  # a number with no more values than this has a group for each
RARE_ROWS = 5  # a level with fewer rows is pooled, unless it has a tenth of them all
POOLED = "(other levels)"


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row's group. A group is a level or a range of values; gaps and the pool come last."""

    codes: Ints
    levels: tuple[str, ...] = ()
    ranges: Floats | None = None  # each bin's lowest and highest value

    @property
    def labels(self) -> list[str]:
        if self.ranges is None:
            return list(self.levels)
        distinct = len(np.unique(self.ranges))
        digits = next(
            d for d in range(4, 18) if len({f"{v:.{d}g}" for v in self.ranges.flat}) == distinct
        )
        ends = ([f"{float(f'{v:.{digits}g}'):.15g}" for v in pair] for pair in self.ranges)
        return [low if low == high else f"{low} to {high}" for low, high in ends] + [*self.levels]


def feature_groups(data: Dataset, j: int, bins: int, most_levels: int | None = None) -> Groups:
    if levels := data.schema[j].levels:
        return pooled(data.x[:, j].astype(np.int64), levels, most_levels)
    return binned(data.x[:, j], bins)


def target_groups(data: Dataset, bins: int) -> Groups:
    return Groups(data.y, tuple(map(str, data.classes))) if data.classes else binned(data.y, bins)


def binned(values: Floats, bins: int) -> Groups:
    """Bins of near-equal counts, in which equal values stay together."""
    codes, ranges = _bin(values, np.sort(values), bins)
    return Groups(codes, (MISSING,) if codes.max() == len(ranges) else (), ranges)


def pooled(codes: Ints, levels: tuple[str, ...], most: int | None = None) -> Groups:
    """The levels that have enough rows, up to the `most` commonest, and one group for the rest."""
    counts = np.bincount(codes, minlength=len(levels))
    own = counts >= np.clip(len(codes) // 10, 1, RARE_ROWS)
    if most is not None and own.sum() > most:
        own[by_frequency(codes)[most:]] = False
    if np.count_nonzero(counts[~own]) < 2:  # a pool of one level is that level
        own = counts > 0
    names = [level for level, stays in zip(levels, own.tolist(), strict=True) if stays]
    group = np.where(own, np.cumsum(own) - 1, len(names))
    return Groups(group[codes], (*names, POOLED) if counts[~own].any() else tuple(names))


def by_frequency(codes: Ints) -> Ints:
    """The codes, commonest first and then by first appearance, so never by a level's name."""
    counts = np.bincount(codes)
    first = np.full(len(counts), len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return np.lexsort((first, -counts))


@kernel
def equal_parts(ends: Ints, parts: int) -> Ints:
    """Merge runs, given by where each ends, into at most `parts` of near-equal size.

    A part closes when the next run would bring it no nearer to the rows left over the parts left.
    """
    merged, made, start, total = np.empty(parts, np.int64), 0, 0, ends[-1]
    for run in range(len(ends) - 1):
        if (ends[run] + ends[run + 1] - 2 * start) * (parts - made) >= 2 * (total - start):
            merged[made] = start = ends[run]
            made += 1
    merged[made] = total
    return merged[: made + 1]


@kernel
def _bin(values: Floats, rising: Floats, bins: int) -> tuple[Ints, Floats]:
    """Each row's bin, with gaps in one after the last, and each bin's range."""
    ends, runs = np.empty(len(rising), np.int64), 0
    for i in range(len(rising)):
        ends[runs] = i + 1
        runs += not np.isnan(rising[i]) and (i + 1 == len(rising) or rising[i] != rising[i + 1])
    ends = equal_parts(ends[:runs], bins) if runs > max(bins, FEW_VALUES) else ends[:runs]
    codes, ranges = np.zeros(len(values), np.int64), np.empty((len(ends), 2))
    for b in range(len(ends)):
        highest = rising[ends[b] - 1]
        ranges[b, 0], ranges[b, 1] = rising[ends[b - 1] if b else 0], highest
        for i in range(len(values)):
            codes[i] += not values[i] <= highest  # true of a gap for every bin
    return codes, ranges
