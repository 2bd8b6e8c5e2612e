"""The chi-square test: do the target's shares differ between a column's levels or bins?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from featsel_core.arrays import Floats
from featsel_core.data.blocks import by_column
from featsel_core.data.dataset import Dataset
from featsel_core.filters.dependence import tested
from featsel_core.filters.measures.bins import Groups, feature_groups, target_groups
from featsel_core.filters.measures.contingency import (
    LEAST_EXPECTED,
    cross_count,
    expected_counts,
    independence,
)
from featsel_core.filters.measures.p_values import log_chi_square
from featsel_core.messages import Notice, listed
from featsel_core.options import option
from featsel_core.selection import Method, Ranking

MOST_BINS = 10
MOST_TARGET_BINS = 5


@dataclass(frozen=True, eq=False)
class Counts:
    """The table behind one column's score: its groups by the target's."""

    observed: pd.DataFrame
    expected: pd.DataFrame
    summed: bool  # whether it holds sums of the column's values, and not numbers of rows


@dataclass(frozen=True, kw_only=True)
class ChiSquare(Method):
    title = "Chi-square"
    family = "filter"
    summary = "Do the rows split between the target's values as if the column made no difference?"
    explanation = r"""
Rows are counted by the column's level and the target's class. Each **observed** count $O$ is
compared with the count $E$ **expected** if the two were unrelated:

$$\chi^2 = \sum \frac{(O-E)^2}{E}$$

Numbers, a numeric target included, are cut into bins with about equal numbers of rows. Gaps are a
bin of their own, and levels with under five rows are pooled. Columns are ranked by **p-value**
(how often an unrelated column would score as high), because $\chi^2$ grows with the number of
levels, which the degrees of freedom (**df**) count. Where some expected count is under five, the
p-value is the more cautious of this test's and the likelihood-ratio test's.

**Values as counts** is scikit-learn's form. It adds up a number's values in each class, which
makes sense for counts of words or visits only: for a measurement it depends on the units.

**Default cut.** A false discovery rate of 0.05: about one kept column in twenty may be a fluke.

**Pitfalls.** With many rows a tiny effect is significant: **strength** (Cramér's V, from 0 to 1)
gives its size. Bins ignore order, so correlation finds a weak steady trend sooner.
"""

    form: str = option(
        "contingency",
        "Form",
        "“Values as counts” is scikit-learn's test, for columns that count something.",
        choices={"contingency": "Table of rows", "counts": "Values as counts"},
    )
    bins: int | None = option(
        None,
        "Bins for a number",
        "Automatic takes up to ten, and fewer where the rows are too few to fill them.",
        span=(2, 50),
        limits=(2, 1000),
    )

    def rank(self, data: Dataset) -> Ranking:
        chi_square, df, cramers_v, log_p = self._tests(data)
        columns = {"df": df.astype(np.int64)}
        ranking = Ranking(
            measure="Chi-square (ranked by p-value)",
            score=chi_square,
            order_by=-log_p,
            log_p=log_p,
            columns=columns if self.form == "counts" else columns | {"strength": cramers_v},
            notices=_about_counts(data) if self.form == "counts" else [],
        )
        return tested(ranking, data, lambda rows: self._tests(rows)[-1])

    def counts(self, data: Dataset, column: str) -> Counts:
        """The observed and expected table for one column."""
        (target, bins), j = self._target(data), data.positions([column])[0]
        if summed := self._sums_values(data, j):
            observed, expected = (line[None] for line in _class_totals(data.x[:, j], target))
            labels = [column]
        else:
            groups = feature_groups(data, j, bins)
            rows = cross_count(groups.codes, target.codes)
            observed, expected, labels = rows.astype(float), expected_counts(rows), groups.labels
        classes = target.labels[: observed.shape[1]]
        frames = (pd.DataFrame(table, labels, classes) for table in (observed, expected))
        return Counts(next(frames), next(frames), summed)

    def _tests(self, data: Dataset) -> Floats:
        """Four lines: each feature's chi-square, degrees of freedom, Cramér's V and log p."""
        target, bins = self._target(data)

        def test(j: int) -> tuple[ArrayLike, ...]:
            if self._sums_values(data, j):
                return _counts_test(data.x[:, j], target)
            return independence(cross_count(feature_groups(data, j, bins).codes, target.codes))

        return np.array(by_column(test, data.x), dtype=float).reshape(-1, 4).T

    def _target(self, data: Dataset) -> tuple[Groups, int]:
        """The target's groups, and as many bins for a number as leave each cell enough rows."""
        cells = len(data.y) / (2 * LEAST_EXPECTED)
        target = target_groups(data, int(np.clip(np.sqrt(cells), 2, MOST_TARGET_BINS)))
        bins = np.clip(cells / np.count_nonzero(np.bincount(target.codes)), 2, MOST_BINS)
        return target, int(self.bins or bins)

    def _sums_values(self, data: Dataset, j: int) -> bool:
        return self.form == "counts" and not data.level_counts[j]

    def seconds(self, data: Dataset) -> float:
        return len(data.names) * (4e-5 + 8e-9 * len(data.y))


def _class_totals(values: Floats, target: Groups) -> tuple[Floats, Floats]:
    """The sum of the values in each class, and that sum shared out by the classes' filled rows."""
    filled = ~np.isnan(values)
    counts = np.where(filled, values - values.min(where=filled, initial=0), 0)
    observed, rows = np.bincount(target.codes, counts), np.bincount(target.codes, filled)
    return observed.astype(float), rows * observed.sum() / max(rows.sum(), 1)


def _counts_test(values: Floats, target: Groups) -> tuple[ArrayLike, ...]:
    observed, expected = _class_totals(values, target)
    used = expected > 0
    chi_square = ((observed - expected)[used] ** 2 / expected[used]).sum()
    df = max(used.sum() - 1, 0)
    if (gaps := np.isnan(values)).any():
        of_gaps = independence(cross_count(gaps.astype(np.int64), target.codes))
        chi_square, df = chi_square + of_gaps.chi_square, df + of_gaps.df
    return chi_square, df, np.nan, log_chi_square(chi_square, df)


def _about_counts(data: Dataset) -> list[Notice]:
    negative = [data.names[j] for j in np.flatnonzero((data.x < 0).any(axis=0))]
    if not negative:
        return []
    message = (
        f"{listed(negative)}: counts cannot be negative, so the values were raised to start at 0. "
        "The form “Table of rows” suits such columns better."
    )
    return [Notice("negative_counts", tuple(negative), message)]
