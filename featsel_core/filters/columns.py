"""Going through the columns one by one or a block at a time, with progress."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset

T = TypeVar("T")

_ROWS_WORTH_THREADS = 4000  # on shorter columns, threads only queue for the interpreter


def by_column(function: Callable[[int], T], data: Dataset) -> list[T]:
    """`function` of each feature's position, with progress, on all cores where that pays."""
    spread = work.parallel if len(data.y) >= _ROWS_WORTH_THREADS else work.each
    return spread(function, range(len(data.names)))


def by_block(function: Callable[[Floats], Floats], x: Floats) -> Floats:
    """`function` of some columns at a time, given as columns by rows, with its results joined."""
    step = max(1, 250_000 // len(x))
    blocks = [x.T[start : start + step] for start in range(0, max(x.shape[1], 1), step)]
    return np.concatenate(work.parallel(function, blocks))
