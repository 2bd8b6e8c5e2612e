"""What the checks look at."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.features import MISSING, Feature
from featsel_core.data.folds import FoldPlan


@dataclass(frozen=True, eq=False)
class Encoded:
    """The attributes of a Dataset, under the same names."""

    target: str
    y: NDArray[Any]
    classes: tuple[Any, ...]
    schema: tuple[Feature, ...]
    names: list[str]
    level_counts: Ints
    x: Floats
    plan: FoldPlan

    def cells(self, rows: Ints, columns: Ints) -> Floats:
        """Some features, in rising order, by rows; with NaN for a category's gaps too."""
        if len(columns) and columns[-1] - columns[0] == len(columns) - 1:  # a run is quicker
            cells = self.x.T[columns[0] : columns[-1] + 1].take(rows, axis=1, mode="clip")
        else:
            cells = self.x.T[np.ix_(columns, rows)]
        for place in np.flatnonzero(self.level_counts[columns]):
            cells[place, self.is_gap(cells[place], columns[place])] = np.nan
        return cells

    def is_gap(self, values: Floats, j: int) -> Mask:
        """Which of some values of feature j are gaps."""
        levels = self.schema[j].levels
        return values == levels.index(MISSING) if MISSING in levels else np.isnan(values)
