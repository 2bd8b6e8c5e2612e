"""Tables of counts, and the test of whether their rows and columns are independent."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from featsel_core.arrays import Floats, Ints
from featsel_core.filters.measures.p_values import log_chi_square

LEAST_EXPECTED = 5  # Cochran's rule for trusting the chi-square distribution


class Independence(NamedTuple):
    chi_square: Floats
    df: Ints
    cramers_v: Floats
    log_p: Floats


def cross_count(first: Ints, second: Ints) -> Ints:
    """How many rows have each pair of codes."""
    height, width = first.max() + 1, second.max() + 1
    return np.bincount(first * width + second, minlength=height * width).reshape(height, width)


def expected_counts(observed: Ints) -> Floats:
    """What independence would give, for a table or a stack of them."""
    down, across = observed.sum(axis=-1, keepdims=True), observed.sum(axis=-2, keepdims=True)
    return down * (across / down.sum(axis=-2, keepdims=True))


def independence(observed: Ints) -> Independence:
    """Pearson's uncorrected test, for a table or a stack of them. Empty lines count for nothing.

    One row in a nearly empty cell can give Pearson's statistic any size, so for a thin table the
    p-value is the larger of his and the likelihood-ratio test's, which errs in other cases.
    """
    cells = (-2, -1)
    expected = expected_counts(observed)
    divisor = np.where(expected > 0, expected, np.inf)
    chi_square = ((observed - expected) ** 2 / divisor).sum(axis=cells)
    height, width = (np.count_nonzero(observed.sum(axis=axis), axis=-1) - 1 for axis in cells)
    statistic = chi_square
    if (thin := divisor.min(axis=cells) < LEAST_EXPECTED).any():
        likelihood_ratio = 2 * xlogy(observed, observed / divisor).sum(axis=cells)
        statistic = np.where(thin, np.minimum(chi_square, likelihood_ratio), chi_square)
    most = observed.sum(axis=cells) * np.maximum(np.minimum(height, width), 1)
    df = height * width
    return Independence(chi_square, df, np.sqrt(chi_square / most), log_chi_square(statistic, df))
