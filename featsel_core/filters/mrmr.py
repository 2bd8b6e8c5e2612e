"""Minimum redundancy, maximum relevance: pick columns that add to those already picked."""

from dataclasses import dataclass

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.data.sampling import sampled
from featsel_core.filters.dependence import without_copies
from featsel_core.filters.measures.explained import explained
from featsel_core.filters.measures.p_values import LEAST_UNEXPLAINED
from featsel_core.filters.mutual_information import MutualInformation
from featsel_core.messages import Notice
from featsel_core.models.association import Associations
from featsel_core.options import option
from featsel_core.selection import Method, Ranking

LEAST_REDUNDANCY = 1e-3  # keeps the quotient finite
SMALL_TABLE = 10_000_000  # cells
LEAST_ROWS = 5000
_COLUMNS_A_PICK = 12  # up to this many, one product for all pairs beats one for each pick


@dataclass(frozen=True, kw_only=True)
class MRMR(Method):
    title = "mRMR"
    family = "filter"
    summary = "Does the column tell you something that the columns picked before it do not?"
    explanation = r"""
**Minimum redundancy, maximum relevance** picks columns one at a time. A column's **relevance**
$R$ is its correlation with the target, and its **redundancy** $D$ its correlation with the columns
already picked. Both run from 0 to 1 for any mix of types, and allow for a category's many levels.
The next pick is the column with the highest score:

| Trade-off | Redundancy $D$ | Score |
|---|---|---|
| Closest pick | with each pick $s$ | $R - \max_s D_s R_s$ |
| Quotient (Ding and Peng's FCQ) | mean over the picks | $\frac{R^2}{1-R^2} \,/\, D$ |
| Difference | mean over the picks | $R - D$ |

The first takes off the relevance that a column would have just by resembling a pick, so a copy or
a mere stand-in scores 0. In the classic two, a copy's redundancy fades as picks are added.

Relevance by **mutual information** $I$ sees curves too: $R^2 = 1-e^{-2I}$.

**Default cut.** The first ten picks, which is a convention and not a test.

**Pitfalls.** It misses columns that matter only together. Of two near-copies, which one is picked
can be down to luck.
"""

    scheme: str = option(
        "closest",
        "Trade-off",
        "How redundancy is set against relevance; see “How it works”.",
        choices={"closest": "Closest pick", "quotient": "Quotient", "difference": "Difference"},
    )
    relevance: str = option(
        "correlation",
        "Relevance",
        "Mutual information sees curves too, but is noisier.",
        choices={"correlation": "Correlation", "information": "Mutual information"},
    )
    picks: int = option(
        50,
        "Columns to pick in turn",
        "The others are ranked by what they would add to these.",
        span=(1, 200),
        limits=(1, 100_000),
    )
    all_rows: bool = option(
        False,
        "Use all rows",
        "Else redundancy is judged on a sample of a long table of categories.",
    )

    def rank(self, data: Dataset) -> Ranking:
        with work.stage(0, 0.4):
            relevance: Floats = np.sqrt(self._explained(data)).round(10)
        features, waiting = len(relevance), data.varies.copy()
        some, notices = sampled(data, self._row_count(data))
        associations = Associations.of(some)
        work.report(0.6)
        narrow = features <= _COLUMNS_A_PICK * self.picks
        row = associations.matrix().__getitem__ if narrow else associations.row

        odds = relevance**2 / np.maximum(1 - relevance**2, LEAST_UNEXPLAINED)
        score: Floats = (odds if self.scheme == "quotient" else relevance).copy()
        total, highest, borrowed, turn = np.zeros((4, features))
        closest, turns = np.full(features, -1), min(self.picks, int(waiting.sum()))
        for picked in range(1, turns + 1):
            pick = int(np.argmax(np.where(waiting, score, -np.inf)))
            waiting[pick], turn[pick] = False, picked
            alike = np.round(row(pick), 10) * waiting
            total += alike
            closest[alike > highest] = pick
            highest = np.maximum(highest, alike)
            borrowed = np.maximum(borrowed, alike * relevance[pick])
            if self.scheme == "closest":
                merit = relevance - borrowed
            elif self.scheme == "difference":
                merit = relevance - total / picked
            else:
                merit = odds / np.maximum(total / picked, LEAST_REDUNDANCY)
            score[waiting] = merit[waiting]
            work.report(0.6 + 0.4 * picked / turns)

        turn[turn == 0] = turns + 1
        if waiting.any():
            message = f"The first {turns} are picked in turn, and the rest ranked against those."
            notices.append(Notice("picks", (), message))
        return Ranking(
            measure="Relevance left after redundancy",
            score=score,
            order_by=-turn,
            columns={
                "relevance": relevance,
                "redundancy": highest
                if self.scheme == "closest"
                else total / np.maximum(turn - 1, 1),
                "most_like": [data.names[j] if j >= 0 else "" for j in closest],
            },
            notices=notices,
        )

    def _explained(self, data: Dataset) -> Floats:
        """The share of the target's variance that each feature accounts for."""
        if self.relevance == "correlation":
            return explained(data).adjusted
        return -np.expm1(-2 * np.maximum(MutualInformation().estimates(without_copies(data)[0]), 0))

    def _row_count(self, data: Dataset) -> int:
        """How many rows to judge redundancy on: a category takes a column of memory a level."""
        affordable = max(2 * data.x.size, SMALL_TABLE) // max(term_count(data), 1)
        return len(data.y) if self.all_rows else min(len(data.y), max(affordable, LEAST_ROWS))

    def seconds(self, data: Dataset) -> float:
        terms = term_count(data)
        products = min(terms, _COLUMNS_A_PICK * self.picks)
        relevance = MutualInformation().seconds(data) if self.relevance == "information" else 0
        return 2e-3 + relevance + self._row_count(data) * terms * (8e-9 + 2e-11 * products)
