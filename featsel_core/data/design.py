"""The design matrix: features as the standardised terms that linear models need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING, Feature

MOST_LEVELS = 100  # rarer levels than these share one term
VALUE, GAP, RARE = -1, -2, -3  # what a term holds when it does not mark one level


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
        terms = _raw_terms(x, self.owner, self.holds, self.reference)
        return _standardise(terms, self.mean, self.scale)


def design_matrix(data: Dataset) -> tuple[Design, Floats]:
    """The design learnt from `data`, and its matrix: each term has mean 0 and variance 1 or 0."""
    reference = np.zeros(len(data.schema), dtype=np.int64)
    layout = [[VALUE, GAP] if gaps else [VALUE] for gaps in data.gaps]
    for j in np.flatnonzero(data.level_counts):
        counts = np.bincount(data.x[:, j].astype(np.int64))
        common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        reference[j] = common[0]
        rare = [RARE] if len(common) > MOST_LEVELS else []
        layout[j] = [*np.sort(common[1:MOST_LEVELS]), *rare] or [common[0]]
    owner = np.repeat(np.arange(len(layout)), np.array([len(t) for t in layout], dtype=np.int64))
    holds = np.array([term for terms in layout for term in terms], dtype=np.int64)

    terms = _raw_terms(data.x, owner, holds, reference)
    low, high = np.fmin.reduce(terms, axis=0), np.fmax.reduce(terms, axis=0)
    mean = terms.mean(axis=0)
    for term in np.flatnonzero(np.isnan(mean) & (low < high)):
        mean[term] = np.nanmean(terms[:, term])
    mean = np.where(low < high, mean, np.nan_to_num(low))  # so that a constant gives exact zeros
    _standardise(terms, mean, None)
    scale = np.sqrt(np.einsum("ij,ij->j", terms, terms) / len(terms))
    scale[scale == 0] = 1.0
    terms /= scale
    return Design(data.schema, owner, holds, reference, mean, scale), terms


def _raw_terms(x: Floats, owner: Ints, holds: Ints, reference: Ints) -> Floats:
    terms = x.T[owner].T
    for term in np.flatnonzero(holds != VALUE):
        column, feature = terms[:, term], owner[term]
        unknown = np.isnan(column)
        if holds[term] == GAP:
            column[:] = unknown
            continue
        if holds[term] == RARE:
            column[:] = ~np.isin(column, [reference[feature], *holds[owner == feature]])
        else:
            column[:] = column == holds[term]
        column[unknown] = np.nan
    return terms


def _standardise(terms: Floats, mean: Floats, scale: Floats | None) -> Floats:
    terms -= mean
    if scale is not None:
        terms /= scale
    for term in np.flatnonzero(np.isnan(terms.sum(axis=0))):
        np.nan_to_num(terms[:, term], copy=False)
    return terms
