"""Projections, which mix all the columns into a few new axes."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, rounded
from featsel_core.data.blocks import summed_over_rows
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design
from featsel_core.data.features import encode
from featsel_core.data.series import named
from featsel_core.messages import DataError
from featsel_core.notebook import Parts, Shown

LEADING = 10  # the axes whose scores and loadings are kept at hand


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
