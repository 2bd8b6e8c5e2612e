"""Going through a table's columns a block at a time, which spares memory and uses every core."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featsel_core import work
from featsel_core.arrays import Floats

_CELLS_AT_ONCE = 250_000


def column_blocks(x: Floats) -> list[slice]:
    """One at least, even if there is no column."""
    step = max(1, _CELLS_AT_ONCE // max(len(x), 1))
    return [slice(start, start + step) for start in range(0, max(x.shape[1], 1), step)]


def by_block(function: Callable[[Floats], NDArray[Any]], x: Floats) -> NDArray[Any]:
    """`function` of some columns at a time, given as columns by rows, with its results joined."""
    return np.concatenate(work.parallel(lambda some: function(x.T[some]), column_blocks(x)))
