"""The design matrix: features as the standardised terms that linear models need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING, Feature

MOST_LEVELS = 100  # rarer levels than these share one term
VALUE, GAP, RARE = -1, -2, -3  # what a term holds when it does not mark one level
_CELLS_AT_ONCE = 100_000  # few enough to stay in the cache


@dataclass(frozen=True, eq=False)
class Design:
    """How each term comes from its feature, learnt from training rows alone.

    A number gives its value, with gaps at the mean, and a second term that marks the gaps if it
    has any. A category gives a term for each level but the commonest. A feature's terms are
    adjacent, and every feature has at least one, which is all zeros if the feature is constant.
    """

    schema: tuple[Feature, ...]
    owner: Ints  # each term's feature
    holds: Ints  # a level's position, or VALUE, GAP or RARE
    reference: Ints  # each feature's commonest level, which has no term
    mean: Floats
    scale: Floats

    @cached_property
    def starts(self) -> Ints:
        """Feature j has the terms from starts[j] up to starts[j + 1]."""
        return np.searchsorted(self.owner, np.arange(len(self.schema) + 1))

    @cached_property
    def terms(self) -> list[str]:
        """Each term's name, such as "Age", "Age = (missing)" or "Sex = female"."""
        special = {GAP: MISSING, RARE: "(rare levels)"}
        features = (self.schema[j] for j in self.owner)
        return [
            f.name if holds == VALUE else f"{f.name} = {special.get(holds) or f.levels[holds]}"
            for f, holds in zip(features, self.holds.tolist(), strict=True)
        ]

    def matrix(self, x: Floats) -> Floats:
        """Rows by terms, column-major. A level that the Dataset never had counts as average."""
        terms = x.T[self.owner].T
        for term in np.flatnonzero(self.holds != VALUE).tolist():
            self._mark(terms[:, term], term)
        terms -= self.mean
        terms /= self.scale
        for term in np.flatnonzero(np.isnan(terms.sum(axis=0))).tolist():
            np.putmask(terms[:, term], np.isnan(terms[:, term]), 0.0)
        return terms

    def _mark(self, column: Floats, term: int) -> None:
        """Turn a feature's values into the 0 or 1 of one of its terms."""
        unknown, feature = np.isnan(column), self.owner[term]
        if self.holds[term] == GAP:
            column[:] = unknown
            return
        if self.holds[term] == RARE:
            common = [self.reference[feature], *self.holds[self.owner == feature]]
            column[:] = ~np.isin(column, common)
        else:
            column[:] = column == self.holds[term]
        column[unknown] = np.nan


def design_of(data: Dataset) -> Design:
    """The design learnt from `data`, without the matrix, which can be many times the table."""
    rows, reference = len(data.y), np.zeros(len(data.schema), dtype=np.int64)
    # For each feature, what its terms hold and how many rows they mark.
    layout = [{VALUE: 0, GAP: gaps} if gaps else {VALUE: 0} for gaps in data.gaps.tolist()]
    for j in np.flatnonzero(data.level_counts):
        counts = np.bincount(data.x[:, j].astype(np.int64))
        common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        reference[j] = common[0]
        marked = np.sort(common[1:MOST_LEVELS]) if len(common) > 1 else common
        layout[j] = {level: counts[level] for level in marked}
        if len(common) > MOST_LEVELS:
            layout[j][RARE] = counts[common[MOST_LEVELS:]].sum()
    owner = np.repeat(np.arange(len(layout)), np.array([len(t) for t in layout], dtype=np.int64))
    holds = np.array([term for terms in layout for term in terms], dtype=np.int64)

    mean = np.array([count for terms in layout for count in terms.values()]) / rows
    variance, numbers = mean * (1 - mean), np.flatnonzero(holds == VALUE)
    step = max(1, _CELLS_AT_ONCE // rows)
    for start in range(0, len(numbers), step):
        some = numbers[start : start + step]
        mean[some], variance[some] = _moments(data.x.T[owner[some]], data.gaps[owner[some]])
    scale = np.sqrt(np.where(variance > 0, variance, 1.0))
    return Design(data.schema, owner, holds, reference, mean, scale)


def design_matrix(data: Dataset) -> tuple[Design, Floats]:
    """The design learnt from `data`, and its matrix: each term has mean 0 and variance 1 or 0."""
    design = design_of(data)
    return design, design.matrix(data.x)


def _moments(columns: Floats, gaps: Ints) -> tuple[Floats, Floats]:
    """The mean of each of `columns`, which it overwrites, and the variance with gaps at that."""
    rows, filled = columns.shape[1], ~np.isnan(columns) if gaps.any() else True
    origin = np.nan_to_num(np.fmin.reduce(columns, axis=1))  # so that a constant gives exact zeros
    columns -= origin[:, None]
    if gaps.any():
        np.fmax(columns, 0.0, out=columns)
    shift = columns.sum(axis=1) / np.maximum(rows - gaps, 1)
    columns -= shift[:, None] * filled
    return origin + shift, np.einsum("ij,ij->i", columns, columns) / rows
