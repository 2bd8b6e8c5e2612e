"""Principal component analysis: the axes along which the rows vary most."""

from dataclasses import dataclass
from typing import ClassVar

from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_matrix, term_count
from featsel_core.messages import DataError, counted
from featsel_core.models.projections.balance import Balance
from featsel_core.models.projections.projection import Projection, described
from featsel_core.options import Configured, option
from featsel_core.work import Progress, report, running

USUAL_SHARE = 0.9


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Components(Projection):
    @property
    def sentence(self) -> str:
        needed = self.needed_for(USUAL_SHARE)
        few = f"{counted(needed, 'component')} hold{'s' if needed == 1 else ''}"
        columns = counted(len(self.design.schema), "column")
        first = f"; the first two hold {self.cumulative.iloc[1]:.0%}" if needed > 2 else ""
        return f"{few} {self.cumulative.iloc[needed - 1]:.0%} of the variation in {columns}{first}."


@dataclass(frozen=True, kw_only=True)
class PCA(Configured):
    title: ClassVar[str] = "Principal components (PCA)"
    summary: ClassVar[str] = "Which few mixes of the columns hold most of their variation?"
    explanation: ClassVar[str] = r"""
The first **principal component** is the weighted sum of the columns, $z = Xw$ with
$\lVert w \rVert = 1$, that varies most. Each later one varies most among those unrelated to the
ones before. The weights are the eigenvectors of the columns' covariance matrix.

- A **score** is a row's value on a component. A **loading** is the correlation between a column
  and a component, from −1 to 1.
- Standardised, every column counts equally, whatever its unit. A category is spread over its
  levels, and a number with gaps over its value and a mark for the gaps.
- PCA never looks at the target. What varies most need not be what predicts.
- It **mixes columns and drops none**: a new row needs all of them. To need fewer, select.
"""

    standardise: bool = option(
        True, "Standardise", "Otherwise the numbers in the largest units dominate."
    )

    def fit(self, data: Dataset, progress: Progress | None = None) -> Components:
        with running(progress):
            design, terms = design_matrix(data)
            balance = Balance.of(design, data, self.standardise)
            report(0.3)
            squares, axes = balance.principal_axes(terms)
            if not len(squares):
                raise DataError("No column varies in these rows, so there is nothing to project.")
            report(0.8)
            weights = balance.applied(axes.T).T
            return Components(**described("PC", data, design, terms, weights, squares))

    def seconds(self, data: Dataset) -> float:
        cells, side = len(data.y) * term_count(data), min(len(data.y), term_count(data))
        return 0.01 + (1.5e-8 + 3e-11 * side) * cells + 2e-10 * side**3
