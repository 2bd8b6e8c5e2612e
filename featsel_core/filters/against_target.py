"""One column against the target, summarised for a picture. Gaps are a group of their own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.filters.measures.bins import FEW_VALUES, feature_groups, pooled
from featsel_core.filters.measures.contingency import cross_count

MOST_LEVELS = 20
MOST_CLASSES = 7
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True, eq=False)
class ClassShares:
    """For a class target: how the rows of each level or bin divide between the classes."""

    labels: list[str]
    rows: Ints
    classes: list[str]
    shares: Floats  # groups by classes


@dataclass(frozen=True, eq=False)
class Spreads:
    """For a numeric target: its QUANTILES in each level or bin."""

    labels: list[str]
    rows: Ints
    quantiles: Floats  # groups by QUANTILES


@dataclass(frozen=True, eq=False)
class Cloud:
    """For two numbers: the filled rows, the medians of each bin, and the target at the gaps."""

    x: Floats
    y: Floats
    medians: Floats  # bins by (x, y)
    gaps: Spreads | None


def against_target(data: Dataset, column: str) -> ClassShares | Spreads | Cloud:
    (j,) = data.positions([column])
    groups = feature_groups(data, j, int(np.clip(len(data.y) // 15, 3, FEW_VALUES)), MOST_LEVELS)
    labels, rows = groups.labels, np.bincount(groups.codes)
    if data.classes:
        classes = pooled(data.y, tuple(map(str, data.classes)), MOST_CLASSES)
        shares = cross_count(groups.codes, classes.codes) / rows[:, None]
        return ClassShares(labels, rows, classes.labels, shares)
    quantiles = pd.Series(data.y).groupby(groups.codes).quantile(QUANTILES).unstack().to_numpy()
    if groups.ranges is None:
        order = np.argsort(-quantiles[:, 2], kind="stable")
        return Spreads([labels[g] for g in order], rows[order], quantiles[order])
    if np.array_equal(*groups.ranges.T):  # so few values that each has a group
        return Spreads(labels, rows, quantiles)
    filled, bins = ~np.isnan(data.x[:, j]), len(groups.ranges)
    x = data.x[filled, j]
    centres = pd.Series(x).groupby(groups.codes[filled]).median()
    gaps = None if filled.all() else Spreads(labels[bins:], rows[bins:], quantiles[bins:])
    return Cloud(x, data.y[filled], np.column_stack([centres, quantiles[:bins, 2]]), gaps)
