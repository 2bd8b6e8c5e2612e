"""Three measures of one pair of numbers, side by side."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from featsel_core.filters.measures.grids import Grid, best_grid
from featsel_core.filters.measures.information import information, variable
from featsel_core.messages import DataError


@dataclass(frozen=True, eq=False)
class PairScores:
    pearson: float
    information: float  # in nats
    grid: Grid

    @property
    def mic(self) -> float:
        return self.grid.mic


def pair_scores(x: ArrayLike, y: ArrayLike, *, alpha: float = 0.6, c: float = 15) -> PairScores:
    """Pearson's r, mutual information and MIC over the rows where both are filled."""
    if np.ndim(x) != 1 or np.shape(x) != np.shape(y):
        raise DataError("x and y must be two lists of numbers of the same length.")
    both = np.array([x, y], dtype=float)
    first, second = both[:, np.isfinite(both).all(axis=0)]
    if len(first) < 2:
        raise DataError("x and y need at least two rows where both are filled.")
    rng = np.random.default_rng(0)
    return PairScores(
        float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else 0.0,
        max(information(variable(first, rng), variable(second, rng), neighbours=3), 0.0),
        best_grid(first, second, alpha, c),
    )
