"""Correlation with the target, by the measure that suits each pairing of types."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from featsel_core.arrays import average_ranks
from featsel_core.data.blocks import by_column
from featsel_core.data.dataset import Dataset
from featsel_core.filters.dependence import tested
from featsel_core.filters.measures.explained import Explained, explained
from featsel_core.messages import Notice, listed
from featsel_core.options import option
from featsel_core.selection import Method, Ranking

FLATTERED = 0.15  # a score this far above its adjusted value gets a notice


@dataclass(frozen=True, kw_only=True)
class Correlation(Method):
    title = "Correlation"
    family = "filter"
    summary = "Does the target rise or fall with the column, or differ between its levels?"
    explanation = r"""
The score runs from 0 (unrelated) to 1 (one fixes the other). The measure suits the types:

| Column and target | Measure | Test |
|---|---|---|
| two numbers | Pearson's $r$, without its sign | F test |
| a number and a category | correlation ratio $\eta$ | ANOVA F test |
| two categories | Cramér's $V$ | chi-square test |

$$
r = \frac{\sum (x_i-\bar x)(y_i-\bar y)}{\sqrt{\sum (x_i-\bar x)^2 \sum (y_i-\bar y)^2}}
\qquad \eta^2 = \frac{\text{variance between the levels}}{\text{all variance}}
$$

**Spearman** uses each number's rank in place of its value, so outliers and steady curves do no
harm. A number's gaps count too: the score adds what being blank explains to what the values do.

The **p-value** is how often an unrelated column would score as high. Columns are ranked by it,
because a category with many levels scores high by luck alone.

In the table, **r** has the sign: with two classes it is positive if the later one in sorted order
has the higher values. **F** is the test's statistic, **adjusted** is the score less that luck, and
**gaps p** tests being blank alone.

**Default cut.** A false discovery rate of 0.05: about one kept column in twenty may be a fluke.

**Pitfalls.** It misses U shapes and columns that matter only together, and keeps columns that
repeat each other. Pearson's p-value is too small when both sides have far outliers: use Spearman.
"""

    kind: str = option(
        "pearson",
        "Measure",
        "Pearson looks for a straight line. Spearman uses ranks, so outliers do no harm.",
        choices={"pearson": "Pearson", "spearman": "Spearman"},
    )

    def rank(self, data: Dataset) -> Ranking:
        found = self._explained(data)
        score, adjusted = np.sqrt(found.share), np.sqrt(found.adjusted)
        columns: dict[str, ArrayLike] = {"measure": self._measures(data)}
        columns |= {"r": found.r} if not np.isnan(found.r).all() else {}
        columns |= {"F": found.f} if not np.isnan(found.f).all() else {}
        columns |= {"adjusted": adjusted} if found.chance.any() else {}
        if data.gaps.any() and data.plan.independent:
            columns["gaps_p"] = np.exp(found.gaps_log_p)
        notices = []
        if flattered := [data.names[j] for j in np.flatnonzero(score > adjusted + FLATTERED)]:
            message = (
                f"{listed(flattered)}: so many levels raise the score by luck alone. "
                "The rank and the “adjusted” score allow for that."
            )
            notices.append(Notice("many_levels", tuple(flattered), message))
        ranking = Ranking(
            measure="Strength of correlation (0 to 1)",
            score=score,
            order_by=-found.log_p,
            log_p=found.log_p,
            columns=columns,
            notices=notices,
        )
        return tested(ranking, data, lambda rows: self._explained(rows).log_p)

    def _explained(self, data: Dataset) -> Explained:
        if self.kind == "pearson":
            return explained(data)
        x = data.x.copy(order="F")

        def to_ranks(j: int) -> None:
            if not data.level_counts[j]:
                x[:, j] = average_ranks(x[:, j])

        by_column(to_ranks, data.x)
        return explained(data.changed(x=x, y=data.y if data.classes else average_ranks(data.y)))

    def _measures(self, data: Dataset) -> list[str]:
        by_categories = (
            ("Pearson's r", "Correlation ratio", "Cramér's V")
            if self.kind == "pearson"
            else ("Spearman's rho", "Correlation ratio of ranks", "Cramér's V")
        )
        return [
            by_categories[bool(levels) + bool(data.classes)] + (", with gaps" if gaps else "")
            for levels, gaps in zip(data.level_counts.tolist(), data.gaps.tolist(), strict=True)
        ]

    def seconds(self, data: Dataset) -> float:
        categories = np.count_nonzero(data.level_counts) * (1e-4 + 4e-9 * len(data.y))
        a_cell = 5e-10 if self.kind == "pearson" else 3e-8
        return 3e-4 + 5e-7 * len(data.names) + a_cell * data.x.size + categories
