"""Making a large or wide table small enough for the whole panel."""

from collections.abc import Collection
from numbers import Integral

import numpy as np

from featsel_core import registry, work
from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import grown_for_rare_classes, sampled
from featsel_core.messages import DataError, Notice
from featsel_core.selection import Method

FEWEST_ROWS = 100  # that a sample may be asked to have
MOST_CELLS = 1_000_000
FEWEST_COLUMNS, MOST_COLUMNS = 60, 1000


def some_rows(data: Dataset, most: int | None) -> tuple[Dataset, list[Notice]]:
    """All the rows or, past `most`, a sample that is large enough for the rarest class."""
    remedy = "All rows (rows=None) may show weaker effects and score a little higher."
    return sampled(data, sample_size(data, most), remedy)


def sample_size(data: Dataset, most: int | None) -> int:
    if most is None:
        return len(data.y)
    if not isinstance(most, Integral) or most < FEWEST_ROWS:
        raise DataError(f"rows must be a whole number from {FEWEST_ROWS}, or None, not {most!r}.")
    return grown_for_rare_classes(data, most)


def room(data: Dataset) -> int:
    """How many of the columns the methods are shown."""
    fitting = np.clip(MOST_CELLS // len(data.y), FEWEST_COLUMNS, MOST_COLUMNS)
    return min(int(fitting), len(data.names))


def sieves() -> list[Method]:
    """Mutual information is weak on few rows and blind to interactions, hence the other two."""
    return [registry.MutualInformation(), registry.Correlation(), registry.ReliefF()]


def screened(data: Dataset, size: int, spared: Collection[str]) -> Dataset:
    """The `spared` columns, and the `size` that vary and that some sieve ranks highest."""
    if len(data.names) <= size:
        return data
    ranks = work.each(lambda sieve: sieve.run(data).rank, sieves())
    best = np.lexsort((np.min(ranks, axis=0), ~data.varies))[:size]
    return data.only([*spared, *(data.names[j] for j in best)])


def screening_notices(data: Dataset) -> list[Notice]:
    if room(data) == len(data.names):
        return []
    message = (
        f"With so many columns, the methods see only {room(data):,} of the {len(data.names):,}: "
        "those that vary and that mutual information, correlation or ReliefF ranks highest. "
        "This screening is redone inside every fold."
    )
    return [Notice("screened", (), message)]
