"""How long a comparison takes on two cores, for the estimate beforehand and for progress."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np

from featsel_core.compare import MOST_ROWS
from featsel_core.compare.narrowing import room, sample_size, sieves
from featsel_core.compare.panel import Member, Wanted, panel_of
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.models.scoring import output_count


def seconds(
    data: Dataset, methods: Sequence[Wanted] | None = None, rows: int | None = MOST_ROWS
) -> float:
    """A rough estimate for `compare` with these arguments."""
    size = sample_size(data, rows)
    if size < len(data.y):  # any rows will do
        data = data.take(np.arange(size) * len(data.y) // size)
    return sum(_by_stage(data, panel_of(data, methods)))


def stages(data: Dataset, panel: Mapping[str, Member]) -> Iterator[tuple[float, float]]:
    """The shares of the time at which each stage starts and ends."""
    ends = list(accumulate(_by_stage(data, panel), initial=0.0))
    return pairwise(end / ends[-1] for end in ends)


def _by_stage(data: Dataset, panel: Mapping[str, Member]) -> list[float]:
    """Screening, each method, the recommendation, and the scores."""
    folds, rows = len(data.plan.splits), len(data.y)
    shown = data.only(data.names[: room(data)]) if room(data) < len(data.names) else data
    screening = 0.0 if shown is data else sum(sieve.seconds(data) for sieve in sieves())
    # Short tables take more fits to settle, so up to MOST_ROWS the time grows as a square root.
    scores = rows * min(term_count(shown), 200) * output_count(data) * max(rows / MOST_ROWS, 1)
    a_fit = 3e-5 * math.sqrt(scores)
    methods = [folds * (0.8 * member.method.seconds(shown) + a_fit) for member in panel.values()]
    return [folds * screening, *methods, 10 * folds**2 * a_fit, 5 * folds * a_fit]
