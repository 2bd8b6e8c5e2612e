"""Going through a table's columns a block at a time, which spares memory and uses every core."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from featsel_core import work
from featsel_core.arrays import Floats

R = TypeVar("R")

_CELLS_AT_ONCE = 250_000  # few enough to stay in the cache
_CELLS_WORTH_THREADS = 1_000_000
_CELLS_A_TASK = 10_000_000  # some milliseconds, beside which handing out a task is nothing
_MOST_RUNS = 8


def column_blocks(x: Floats) -> list[slice]:
    """One at least, even if there is no column."""
    step = max(1, _CELLS_AT_ONCE // max(len(x), 1))
    return [slice(start, start + step) for start in range(0, max(x.shape[1], 1), step)]


def in_one_pass(function: Callable[[slice], R], x: Floats) -> list[R]:
    """`function` of shares of the columns of `x`, for work too quick to move a progress bar."""
    width = x.shape[1]
    if x.size < _CELLS_WORTH_THREADS:
        return [function(slice(0, width))]
    tasks = min(width, work.threads() * (1 + x.size // (work.threads() * _CELLS_A_TASK)))
    with work.stage(0, 0):
        return work.parallel(function, _shares(width, tasks))


def summed_over_rows(function: Callable[[slice], Floats], x: Floats) -> Floats:
    """The sum of `function` over runs of the rows of `x`, the same on any number of cores."""
    runs = min(-(-x.size // _CELLS_WORTH_THREADS), len(x) // max(x.shape[1], 1), _MOST_RUNS)
    if runs < 2:
        return function(slice(0, len(x)))
    with work.stage(0, 0):
        return np.sum(work.parallel(function, _shares(len(x), runs)), axis=0)


def _shares(count: int, parts: int) -> list[slice]:
    return [slice(count * k // parts, count * (k + 1) // parts) for k in range(parts)]


def by_block(function: Callable[[Floats], NDArray[Any]], x: Floats) -> NDArray[Any]:
    """A kernel of some columns at a time, given as columns by rows, with its results joined."""
    return np.concatenate(in_one_pass(lambda some: function(x.T[some]), x))


def by_column(function: Callable[[int], R], x: Floats) -> list[R]:
    """`function` of each column's position, for work about as heavy as sorting the column."""
    return work.spread(function, range(x.shape[1]), 4e-8 * len(x))
