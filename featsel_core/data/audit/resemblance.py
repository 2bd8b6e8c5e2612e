"""How far one column determines another, judged without fitting a model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Ints, Mask


def resemblance(y: NDArray[Any], order: Ints, pairs: Mask | None = None) -> Any:
    """How alike `y` is in rows that are next to each other in `order`, or in each row of it.

    0 is as alike as any two rows and 1 is equal. In the order of a column it estimates the share
    of y's variance that the best function of that column explains. Whole numbers are classes.
    `pairs` marks the neighbours that count.
    """
    steps = np.diff(y[order])
    if y.dtype.kind == "i":
        apart, expected = steps != 0, 1 - np.sum((np.bincount(y) / len(y)) ** 2)
    else:
        apart, expected = steps**2, 2 * y.var()
    if expected == 0 or (pairs is not None and not pairs.any()):
        return np.zeros(order.shape[:-1])
    return 1 - (apart if pairs is None else apart[pairs]).mean(axis=-1) / expected
