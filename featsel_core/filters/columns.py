"""Going through the columns one by one, with progress."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from featsel_core import work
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
