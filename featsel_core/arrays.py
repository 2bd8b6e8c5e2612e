"""Names for the array types used throughout, and small things that NumPy lacks."""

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


def ladder(largest: int, step: float = 1.35) -> list[int]:
    """Sizes from 1 to `largest`, each at most `step` times the last, or one more."""
    sizes = [1]
    while sizes[-1] < largest:
        sizes.append(min(max(int(sizes[-1] * step), sizes[-1] + 1), largest))
    return sizes if largest else []


def rounded(values: Floats) -> Floats:
    """To about ten digits, so that scores equal but for rounding tie and go by name."""
    mantissa, exponent = np.frexp(np.asarray(values, dtype=float))
    return np.ldexp(np.round(mantissa * 2.0**32), exponent - 32)


def sample(count: int, most: int) -> Ints:
    """Up to `most` of `count` positions, in a fixed order that owes nothing to the table's."""
    return np.random.default_rng(0).choice(count, min(most, count), replace=False)
