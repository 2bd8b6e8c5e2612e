"""Going through the columns one by one or a block at a time, with progress."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_WORTH_THREADS = 2e-4  # for quicker tasks, threads only queue for the interpreter


def spread(function: Callable[[T], R], tasks: Sequence[T], seconds_each: float) -> list[R]:
    """Map with progress, on all cores where that pays."""
    return (work.parallel if seconds_each >= _SECONDS_WORTH_THREADS else work.each)(function, tasks)


def by_column(function: Callable[[int], R], data: Dataset) -> list[R]:
    """`function` of each feature's position, for work about as heavy as sorting the column."""
    return spread(function, range(len(data.names)), 4e-8 * len(data.y))


def by_block(function: Callable[[Floats], Floats], x: Floats) -> Floats:
    """`function` of some columns at a time, given as columns by rows, with its results joined."""
    step = max(1, 250_000 // len(x))
    blocks = [x.T[start : start + step] for start in range(0, max(x.shape[1], 1), step)]
    return np.concatenate(work.parallel(function, blocks))
