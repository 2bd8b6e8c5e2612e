"""A feature: one of the user's columns, and how its values become numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats
from featsel_core.messages import DataError, listed

MISSING = "(missing)"


@dataclass(frozen=True)
class Feature:
    """A number, or a category with its `levels`. Every field can be written as JSON."""

    name: str
    levels: tuple[str, ...] = ()

    def encode(self, frame: pd.DataFrame) -> Floats:
        """Values, with NaN for a gap; or positions in `levels`, with NaN for an unseen level."""
        column = frame[self.name]
        if not self.levels:
            values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
            return np.where(np.isfinite(values), values, np.nan)
        codes = pd.Index(self.levels).get_indexer(labels(column))
        return np.where(codes < 0, np.nan, codes)


def labels(column: pd.Series) -> pd.Series:
    """A category's values as text, with a level of its own for gaps."""
    return column.astype("str").fillna(MISSING)


def encode(frame: pd.DataFrame, features: Sequence[Feature]) -> Floats:
    """Rows by features, column-major. Columns are matched by name."""
    if absent := [feature.name for feature in features if feature.name not in frame]:
        raise DataError(f"The table lacks {listed(absent)}. Add it under exactly that name.")
    x = np.empty((len(frame), len(features)), order="F")
    for j, feature in enumerate(features):
        x[:, j] = feature.encode(frame)
    return x
