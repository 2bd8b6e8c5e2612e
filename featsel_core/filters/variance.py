"""Variance: how much a column varies, with no regard to the target."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Mask
from featsel_core.data.blocks import by_block
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import column_moments
from featsel_core.data.ranges import ranges_of
from featsel_core.options import option
from featsel_core.selection import Method, Ranking

NEAR_CONSTANT = 0.99  # the share of rows that one value must exceed


@dataclass(frozen=True, kw_only=True)
class Variance(Method):
    title = "Variance"
    family = "filter"
    usual_cut = "threshold"
    summary = "Does the column vary at all? The target plays no part."
    explanation = r"""
A number scores its variance, the mean squared distance from its average:

$$\frac1n \sum_i (x_i - \bar x)^2$$

**Range-scaled** first squeezes each number between 0 and 1, so that units do not matter and the
most is 0.25. A category scores $q(1-q)$, where $q$ is the share of its commonest level: near 0
when one level dominates, and 0.25 when none has more than half the rows.

**Default cut.** Only near-constants go: columns with one value, or a gap, in over 99% of rows.

**Pitfalls.** Raw variance depends on the units: metres to millimetres multiplies it by a million.
A column can vary widely and say nothing about the target, and a rare flag can matter a lot.
A number with gaps is ranked by its variance times the share of rows that are filled.
"""

    scale: str = option(
        "raw",
        "Scale",
        "Range-scaled variance can be compared between columns in different units.",
        choices={"raw": "Raw", "range": "Range-scaled"},
    )

    def rank(self, data: Dataset) -> Ranking:
        rows = len(data.y)
        filled, _, squares = by_block(column_moments, data.x).T
        score = squares / np.maximum(filled, 1)
        if self.scale == "range":
            low, high, _ = ranges_of(data.x)
            score /= np.where(high > low, high - low, 1) ** 2
        for j in np.flatnonzero(data.level_counts):
            commonest = max(np.bincount(data.x[:, j].astype(np.int64)).max() / rows, 0.5)
            score[j] = commonest * (1 - commonest)
        flat = _near_constant(data)
        return Ranking(
            measure="Variance" if self.scale == "raw" else "Variance, range-scaled",
            score=score,
            order_by=np.where(flat, -1.0, score * (1 - data.gaps / rows)),
            kept=~flat,
            rule=f"all but near-constants, with one value in over {NEAR_CONSTANT:.0%} of rows",
            columns={"near_constant": flat},
        )

    def seconds(self, data: Dataset) -> float:
        return 2e-4 + 4e-10 * data.x.size + 4e-7 * len(data.names)


def _near_constant(data: Dataset) -> Mask:
    """A value that dominates a column is the median of a few of its rows, which saves a sort."""
    rows = len(data.y)
    few = np.sort(data.x[data.rng("variance").choice(rows, min(rows, 41), replace=False)], axis=0)
    low, median, high = few[len(few) // 4], few[len(few) // 2], few[3 * len(few) // 4]
    commonest = data.gaps.copy()
    for j in np.flatnonzero(low == high):
        commonest[j] = np.count_nonzero(data.x[:, j] == median[j])
    return commonest > NEAR_CONSTANT * rows
