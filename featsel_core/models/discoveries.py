"""Which of many tests pass, at a false discovery rate."""

import numpy as np

from featsel_core.arrays import Floats, Mask


def discoveries(log_p: Floats, rate: float) -> Mask:
    """Benjamini and Hochberg's step-up rule, on logarithms because p underflows. NaN is no test."""
    rising = np.sort(log_p[~np.isnan(log_p)])
    passing = rising[rising <= np.log(rate * np.arange(1, len(rising) + 1) / len(rising))]
    return log_p <= passing.max(initial=-np.inf)
