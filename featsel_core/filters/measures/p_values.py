"""Natural logarithms of p-values, which hold where the p-value itself would underflow to zero."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from featsel_core.arrays import Floats

_TINY = 1e-280  # below this the continued fractions take over, and converge in a few terms
_TERMS = 20
LEAST_UNEXPLAINED = 1e-12  # so that perfect fits tie, whatever their rounding
_TAIL = 40  # how many of the highest shuffles show how fast the tail falls
_CAUTION = 1.1  # tails like chi-square's with one degree of freedom flatten further out


def log_chi_square(statistic: ArrayLike, df: ArrayLike) -> Floats:
    """The upper tail of the chi-square distribution; p is 1 with no degrees of freedom."""
    x, a = np.broadcast_arrays(np.maximum(statistic, 0) / 2, np.divide(df, 2))
    p = np.where(a > 0, special.gammaincc(a, x), 1.0)
    log_p = np.array(np.log(np.maximum(p, _TINY)))
    if (far := p < _TINY).any():
        a, x = a[far], x[far]
        fraction = np.zeros_like(x)
        for m in range(_TERMS, 0, -1):
            fraction = m * (a - m) / (x + 2 * m + 1 - a + fraction)
        log_p[far] = a * np.log(x) - x - special.gammaln(a) - np.log(x + 1 - a + fraction)
    return log_p


def log_f_test(explained: ArrayLike, df: ArrayLike, residual_df: ArrayLike) -> Floats:
    """The F test of a fit that explains this share of the variance; p is 1 if it has no df."""
    unexplained = np.clip(np.subtract(1, explained), LEAST_UNEXPLAINED, 1)
    x, a, b = np.broadcast_arrays(unexplained, np.divide(residual_df, 2), np.divide(df, 2))
    p = np.where((a > 0) & (b > 0), special.betainc(a, b, x), 1.0)
    log_p = np.array(np.log(np.maximum(p, _TINY)))
    if (far := p < _TINY).any():
        a, b, x = a[far], b[far], x[far]
        fraction = np.ones_like(x)
        for m in range(_TERMS, -1, -1):
            odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
            even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
            fraction = 1 + odd / (1 + even / fraction)
        front = a * np.log(x) + b * np.log1p(-x) - special.betaln(a, b)
        log_p[far] = front - np.log(a * fraction)
    return log_p


def log_both(first: Floats, second: Floats) -> Floats:
    """Fisher's combination of two independent tests."""
    return first + second + np.log1p(-first - second)


def simulated_log_p(scores: Floats, shuffled: Floats) -> Floats:
    """The share of `shuffled` that reach each score, continued past the highest few.

    The tail is taken as exponential, which errs on the safe side for a bell-shaped one. Averaging
    over the doubt about its rate gives the power law used here.
    """
    rising, count = np.sort(shuffled), len(shuffled)
    reaching = count - np.searchsorted(rising, scores - 1e-10)
    tail = min(_TAIL, count // 5)
    edge = rising[-tail - 1]
    # Where few scores are possible, the highest may all be equal.
    scale = _CAUTION * max(rising[-tail:].mean() - edge, 0.3 * rising.std(), 1e-3 * edge, 1e-9)
    beyond = np.maximum(scores - edge, 0)
    continued = np.log((tail + 1) / (count + 1)) - tail * np.log1p(beyond / (tail * scale))
    counted = np.log((reaching + 1) / (count + 1))
    return np.where(reaching > 0, counted, np.minimum(counted, continued))
