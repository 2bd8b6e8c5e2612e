"""Projections, which mix all the columns into a few new axes; and the first of them, PCA."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, rounded
from featsel_core.data.blocks import summed_over_rows
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import GAP, VALUE, Design, design_matrix
from featsel_core.data.features import encode
from featsel_core.data.series import named
from featsel_core.messages import DataError, counted
from featsel_core.models.learners import term_count
from featsel_core.models.spectrum import principal_axes, spectrum
from featsel_core.notebook import Parts, Shown
from featsel_core.options import Configured, option
from featsel_core.work import Progress, report, running

LEADING = 10  # the axes whose scores and loadings are kept at hand
USUAL_SHARE = 0.9


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Projection(Shown):
    """New axes, the most telling first, each a weighted sum of the standardised terms."""

    design: Design
    shares: pd.Series  # of the spread that each axis holds, by the axis's name
    weights: pd.DataFrame  # terms by axes
    loadings: pd.DataFrame  # terms by leading axes: their correlations
    scores: pd.DataFrame  # the Dataset's rows by leading axes

    @property
    @abstractmethod
    def sentence(self) -> str: ...

    def shown(self) -> Parts:
        return [self.sentence, pd.DataFrame({"share": self.shares, "cumulative": self.cumulative})]

    @property
    def cumulative(self) -> pd.Series:
        return self.shares.cumsum()

    def needed_for(self, share: float) -> int:
        """The fewest axes that hold this share between them."""
        return min(int(np.searchsorted(self.cumulative, share - 1e-12)) + 1, len(self.shares))

    def transform(self, frame: pd.DataFrame, axes: int | None = None) -> pd.DataFrame:
        """Any rows that have the columns, on the first `axes` axes or on all."""
        return self._project(encode(named(frame), self.design.schema), axes).set_axis(frame.index)

    def table(self, data: Dataset, axes: int | None = None) -> pd.DataFrame:
        """The rows in use on the new axes, beside their target and the columns not mixed in."""
        mixed = set(data.source_columns(data.names))
        others = data.frame[[name for name in data.frame if name not in mixed]].iloc[data.rows]
        projected = self._project(data.x, axes).set_axis(others.index)
        return named(pd.concat([others, projected], axis=1))

    def _project(self, x: Floats, axes: int | None) -> pd.DataFrame:
        if axes is not None and not 1 <= axes <= len(self.shares):
            raise DataError(f"axes must be from 1 to {len(self.shares):,}, not {axes!r}.")
        weights = self.weights.iloc[:, :axes]
        return pd.DataFrame(self.design.matrix(x) @ weights.to_numpy(), columns=weights.columns)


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


@dataclass(frozen=True, eq=False)
class Balance:
    """A symmetric change of the standardised terms that gives each feature a variance of 1.

    A category becomes plain marks for all its levels, the reference too, so that no rare level is
    blown up. A number shares its variance with its gaps in proportion to their rows.
    """

    scale: Floats
    blocks: list[tuple[slice, Floats]]  # for the categories with several terms

    @classmethod
    def of(cls, design: Design, data: Dataset, standardise: bool = True) -> "Balance":
        gaps = data.gaps[design.owner] / len(data.y)
        scale = np.sqrt(np.where(design.holds == GAP, gaps, 1 - gaps))
        if not standardise:
            scale = np.where(design.holds == VALUE, design.scale, scale)
        blocks = []
        for j in np.flatnonzero((data.level_counts > 0) & (np.diff(design.starts) > 1)):
            own = slice(design.starts[j], design.starts[j + 1])
            deviation, share = design.scale[own], design.mean[own]
            total = deviation @ deviation + share.sum() * (1 - share.sum())
            # The reference level's mark is minus the sum of the others.
            values, vectors = np.linalg.eigh(np.diag(deviation**2) + np.outer(deviation, deviation))
            blocks.append((own, (vectors * np.sqrt(values / total)) @ vectors.T))
        return cls(scale, blocks)

    def applied(self, terms: Floats) -> Floats:
        balanced = terms * self.scale if np.any(self.scale != 1) or self.blocks else terms
        for own, mixing in self.blocks:
            balanced[:, own] = terms[:, own] @ mixing
        return balanced

    def principal_axes(self, terms: Floats) -> tuple[Floats, Floats]:
        """Of the balanced terms, of which a long table needs no copy."""
        if terms.shape[1] > len(terms):
            return principal_axes(self.applied(terms))
        gram = summed_over_rows(lambda rows: terms[rows].T @ terms[rows], terms)
        return spectrum(self.applied(self.applied(gram).T))


def described(
    prefix: str, data: Dataset, design: Design, terms: Floats, weights: Floats, spread: Floats
) -> dict[str, Any]:
    """The fields of a Projection. Each axis is turned so that its largest weight is positive."""
    weights = weights * [np.sign(axis[np.argmax(rounded(np.abs(axis)))]) for axis in weights.T]
    leading = weights[:, :LEADING].T.copy()
    scores = np.empty((len(leading), len(terms)))

    def project(rows: slice) -> Floats:
        return np.matmul(leading, terms[rows].T, out=scores[:, rows]) @ terms[rows]

    products = summed_over_rows(project, terms).T
    loadings = products / np.sqrt(len(terms) * np.einsum("ij,ij->i", scores, scores))
    axes, names = [f"{prefix}{k + 1}" for k in range(len(spread))], pd.Index(design.terms)
    return {
        "design": design,
        "shares": pd.Series(spread / spread.sum(), axes, name="share"),
        "weights": pd.DataFrame(weights, names, axes, copy=False),
        "loadings": pd.DataFrame(loadings, names, axes[:LEADING]),
        "scores": pd.DataFrame(scores.T, data.frame.index[data.rows], axes[:LEADING], copy=False),
    }
