"""The few rows or columns on which a check is first tried."""

import numpy as np

from featsel_core.arrays import Ints


def sample(count: int, most: int) -> Ints:
    """Up to `most` of `count` positions, in a fixed order that owes nothing to the table's."""
    return np.random.default_rng(0).choice(count, min(most, count), replace=False)
