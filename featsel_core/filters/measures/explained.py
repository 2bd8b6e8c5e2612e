"""The share of variance that each feature and the target have in common, with its test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats, Ints, average_ranks
from featsel_core.data.blocks import by_block, by_column
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import column_moments, first_filled
from featsel_core.filters.measures.contingency import cross_count, independence
from featsel_core.filters.measures.p_values import LEAST_UNEXPLAINED, log_both, log_f_test
from featsel_core.kernel import kernel

FEW_ROWS = 5  # a level with fewer lets one outlier pass for an effect
_LANES = 8


@dataclass(frozen=True, eq=False)
class Explained:
    """An entry for each feature. `r` and `f` are of the filled rows, and NaN where undefined."""

    share: Floats  # r², η² or V² over all rows, a number's gaps included
    log_p: Floats
    r: Floats
    f: Floats
    gaps_log_p: Floats  # of the gaps alone; NaN without gaps
    chance: Floats  # the share that a category's further levels could reach by luck

    @cached_property
    def adjusted(self) -> Floats:
        """`share` beyond `chance`."""
        return np.maximum(self.share - self.chance, 0) / np.maximum(1 - self.chance, 1e-9)


def explained(data: Dataset) -> Explained:
    rows = len(data.y)
    with np.errstate(divide="ignore", invalid="ignore"):
        # Categories go through this cheap pass too, and are then overwritten.
        found = _numbers_by_class(data) if data.classes else _numbers_by_number(data)
    if not data.level_counts.any():
        return found
    if data.classes:
        free_terms = max(int(np.count_nonzero(np.bincount(data.y))) - 1, 1)
    else:
        free_terms, y, ranks = 1, _standardised(data.y), _standardised(average_ranks(data.y))

    def score_category(j: int) -> None:
        if not data.level_counts[j]:
            return
        codes = data.x[:, j].astype(np.int64)
        counts = np.bincount(codes)
        df = int(np.count_nonzero(counts)) - 1
        found.r[j] = found.f[j] = np.nan
        if data.classes:
            test = independence(cross_count(codes, data.y))
            found.share[j], found.log_p[j] = np.minimum(test.cramers_v**2, 1), test.log_p
        else:
            found.share[j] = tested = _between(codes, counts, y)
            if counts[counts > 0].min() < FEW_ROWS:
                tested = min(tested, _between(codes, counts, ranks))
            found.log_p[j] = log_f_test(tested, df, rows - df - 1)
            found.f[j] = _f(found.share[j], df, rows - df - 1)
        further = max(df - free_terms, 0)  # by chance they add a chi-square: its mean and two sd
        found.chance[j] = (further + 2 * np.sqrt(2 * further)) / max(rows - 1, 1)

    by_column(score_category, data.x)
    return found


def _numbers_by_number(data: Dataset) -> Explained:
    rows, y = len(data.y), _standardised(data.y)
    filled = rows - data.gaps
    xx, xy, y_sum, yy = by_block(lambda block: _line_sums(block, y), data.x).T
    yy = yy - y_sum**2 / filled
    r = np.clip(xy / np.sqrt(xx * np.where(yy > LEAST_UNEXPLAINED, yy, np.nan)), -1, 1)
    gaps_share = gaps_log_p = np.zeros(len(r))
    if data.gaps.any():
        # The gaps are tested on the target's ranks, or one gap beside an outlier would be proof.
        ranks = _standardised(average_ranks(y))
        rank_sum = by_block(lambda block: _line_sums(block, ranks), data.x)[:, 2]
        pairs = np.where(data.gaps * filled > 0, data.gaps * filled, np.inf)
        gaps_share, gaps_log_p = y_sum**2 / pairs, log_f_test(rank_sum**2 / pairs, 1, rows - 2)
    return _with_gaps(data, r, r**2, r**2 * yy / rows, np.ones(len(r)), gaps_share, gaps_log_p)


def _numbers_by_class(data: Dataset) -> Explained:
    sizes = np.bincount(data.y)
    found = by_block(lambda block: _class_sums(block, data.y, len(sizes)), data.x)
    counts, sums, xx = sizes - found[:, 0], found[:, 1], found[:, 2, 0]
    among_filled = np.minimum((sums**2 / np.maximum(counts, 1)).sum(axis=1) / xx, 1)
    among_all = (sums**2 / np.maximum(sizes, 1)).sum(axis=1) / xx
    # With two classes the sign says whether the second has the higher values.
    r = np.sign(sums[:, -1]) * np.sqrt(among_filled) if len(data.classes) == 2 else xx * np.nan
    gaps_share = gaps_log_p = np.zeros(len(r))
    if data.gaps.any():
        test = independence(np.stack([counts, sizes - counts], axis=1).astype(np.int64))
        gaps_share, gaps_log_p = test.cramers_v**2, test.log_p
    df = np.count_nonzero(counts, axis=1) - 1.0
    return _with_gaps(data, r, among_filled, among_all, df, gaps_share, gaps_log_p)


def _with_gaps(
    data: Dataset,
    r: Floats,
    among_filled: Floats,
    among_all: Floats,
    df: Floats,
    gaps_share: Floats,
    gaps_log_p: Floats,
) -> Explained:
    """Join what a number's values explain to what its gaps do."""
    rows, has_gaps = len(data.y), data.gaps > 0
    residual_df = rows - data.gaps - df - 1
    log_p = log_f_test(among_filled, df, residual_df)
    if has_gaps.any():
        # A perfect fit to a few filled rows counts for no more than it explains of all rows.
        values_log_p = np.maximum(log_p, log_f_test(among_all, df, rows - df - 1))
        both = np.where(np.isnan(among_filled), gaps_log_p, log_both(values_log_p, gaps_log_p))
        log_p = np.where(has_gaps, both, log_p)
    return Explained(
        share=np.minimum(np.nan_to_num(among_all) + gaps_share, 1),
        log_p=np.nan_to_num(log_p),
        r=r,
        f=_f(among_filled, df, residual_df),
        gaps_log_p=np.where(has_gaps, gaps_log_p, np.nan),
        chance=np.zeros(len(r)),
    )


def _f(share: Floats, df: Floats | int, residual_df: Floats | int) -> Floats:
    ratio = share / np.maximum(1 - share, LEAST_UNEXPLAINED)
    return np.where((df > 0) & (residual_df > 0), ratio * residual_df / np.maximum(df, 1), np.nan)


def _between(codes: Ints, counts: Ints, standardised: Floats) -> float:
    sums = np.bincount(codes, standardised)
    return min((sums**2 / np.maximum(counts, 1)).sum() / len(codes), 1.0)


def _standardised(values: Floats) -> Floats:
    shifted = values - values[0]  # so that a constant gives exact zeros
    shifted -= shifted.mean()
    shifted /= np.sqrt(shifted @ shifted / len(values)) or 1.0
    return shifted


@kernel
def _line_sums(columns: Floats, y: Floats) -> Floats:
    """Over each column's filled rows: Σx² and Σxy with x centred, then Σy and Σy²."""
    found = np.empty((len(columns), 4))
    for j in range(len(columns)):
        column = columns[j]
        origin = first_filled(column)
        count = x_sum = xx = xy = y_sum = yy = 0.0
        for i in range(len(column)):
            filled = 0.0 if np.isnan(column[i]) else 1.0
            x = 0.0 if np.isnan(column[i]) else column[i] - origin
            count += filled
            x_sum += x
            xx += x * x
            xy += x * y[i]
            y_sum += filled * y[i]
            yy += filled * y[i] * y[i]
        found[j, 0], found[j, 1] = xx - x_sum * x_sum / count, xy - x_sum * y_sum / count
        found[j, 2], found[j, 3] = y_sum, yy
    return found


@kernel
def _class_sums(columns: Floats, y: Ints, classes: int) -> Floats:
    """For each column, three lines: gaps by class, centred sums by class, and Σx² first."""
    found = np.zeros((len(columns), 3, classes))
    for j in range(len(columns)):
        column = columns[j]
        filled, mean, found[j, 2, 0] = column_moments(columns[j : j + 1])[0]
        sums = np.zeros(_LANES * classes)  # rows take turns, so that no sum waits for the last
        for i in range(len(column)):
            value = column[i] - mean
            sums[np.uint64(_LANES * y[i] + i % _LANES)] += 0.0 if np.isnan(value) else value
        for k in range(len(sums)):
            found[j, 1, k // _LANES] += sums[k]
        for i in range(len(column) if filled < len(column) else 0):
            found[j, 0, y[i]] += np.isnan(column[i])
    return found
