"""Mutual information with the target: a relation of any shape, a column at a time."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.blocks import by_column
from featsel_core.data.dataset import Dataset
from featsel_core.filters.dependence import without_copies
from featsel_core.filters.measures.information import information, restricted, variable
from featsel_core.options import option
from featsel_core.selection import Method, Ranking


@dataclass(frozen=True, kw_only=True)
class MutualInformation(Method):
    title = "Mutual information"
    family = "filter"
    summary = "How much does knowing the column tell you about the target, in any shape?"
    explanation = r"""
Mutual information is how much uncertainty about the target goes once the column is known:

$$I(X;Y) = \sum_{x,y} p(x,y)\,\ln\frac{p(x,y)}{p(x)\,p(y)}$$

It is 0 for unrelated columns, and is measured in *nats*: 0.69 settles a fair coin toss.

For a continuous number it is estimated from how close each row's **nearest neighbours** are.
Categories, and numbers with few values, are **counted**, and what shuffled rows would score is
taken off, so many levels earn nothing. A number with gaps scores what being blank tells, plus
what its values tell times the share of rows that are filled.

**Default cut.** The top ten, which is a convention and not a test.

**Pitfalls.** The estimate is noisy: at 500 rows, an unrelated number can score 0.05. It gives no
direction, misses columns that matter only together, and keeps columns that repeat each other.
Where rows come in groups, a column that merely tells the groups apart scores high.
"""

    neighbours: int = option(
        3,
        "Neighbours",
        "More give a steadier score, but blur fine detail.",
        span=(1, 20),
        limits=(1, 1000),
    )

    def rank(self, data: Dataset) -> Ranking:
        # A row's copies would be its nearest neighbours, and make any number look informative.
        data, notices = without_copies(data, "The scores")
        estimates = self.estimates(data)
        return Ranking(
            measure="Mutual information (nats)",
            score=np.maximum(estimates, 0),
            order_by=estimates,
            notices=notices,
        )

    def estimates(self, data: Dataset) -> Floats:
        """Each feature's estimate, which for an unrelated one is as often below 0 as above."""
        target = data.y if data.classes else variable(data.y, data.rng("ties", data.target))
        varies, gaps, k = data.varies, data.gaps, self.neighbours

        def estimate(j: int) -> float:
            values = data.x[:, j]
            if not varies[j]:
                return 0.0
            if data.level_counts[j]:
                return information(values.astype(np.int64), target, k)
            rng = data.rng("ties", data.names[j])
            if not gaps[j]:
                return information(variable(values, rng), target, k)
            filled = ~np.isnan(values)
            of_values = information(variable(values[filled], rng), restricted(target, filled), k)
            return information(filled.astype(np.int64), target, k) + filled.mean() * of_values

        return np.round(by_column(estimate, data.x), 12)  # so that nothing but rounding is a tie

    def seconds(self, data: Dataset) -> float:
        a_row = (6e-8 if data.classes else 1.7e-7) * (len(data.y) / 20_000) ** 0.15
        return len(data.names) * (6e-5 + a_row * len(data.y))
