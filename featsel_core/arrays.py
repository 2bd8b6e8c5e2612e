"""Names for the array types used throughout, and how their values are compared."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]


def average_ranks(values: Floats) -> Floats:
    """Ranks from 1, equal values sharing their mean; gaps stay gaps."""
    _, dense, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.where(np.isnan(values), np.nan, (np.cumsum(counts) - (counts - 1) / 2)[dense])


def rounded(values: Floats) -> Floats:
    """To about ten digits, so that scores equal but for rounding tie and go by name."""
    mantissa, exponent = np.frexp(np.asarray(values, dtype=float))
    return np.ldexp(np.round(mantissa * 2.0**32), exponent - 32)
