"""The design matrix: features as the standardised terms that linear models need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.blocks import by_block, in_one_pass
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING, Feature
from featsel_core.kernel import kernel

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
        if x.shape[1] != len(self.schema):  # the kernel would read beyond its end
            raise ValueError(f"The design has {len(self.schema)} features, not {x.shape[1]}.")
        columns = np.ascontiguousarray(x.T, dtype=float)
        terms = np.empty((len(self.owner), len(x)))
        about = (self.owner, self.holds, self.reference, self.mean, self.scale)
        in_one_pass(lambda some: _fill(terms, some.start, some.stop, columns, *about), terms.T)
        return terms.T


def design_of(data: Dataset) -> Design:
    """The design learnt from `data`, without the matrix, which can be many times the table."""
    moments = by_block(column_moments, data.x)
    return Design(data.schema, *_layout(np.ascontiguousarray(data.x.T), data.level_counts, moments))


def design_matrix(data: Dataset) -> tuple[Design, Floats]:
    """The design learnt from `data`, and its matrix: each term has mean 0 and variance 1 or 0."""
    design = design_of(data)
    return design, design.matrix(data.x)


@kernel
def column_moments(columns: Floats) -> Floats:
    """For each column, the number of filled rows, their mean and their sum of squares about it."""
    found = np.zeros((len(columns), 3))
    for j in range(len(columns)):
        column = columns[j]
        origin = first_filled(column)
        count = total = squares = 0.0
        for i in range(len(column)):
            value = 0.0 if np.isnan(column[i]) else column[i] - origin
            count += 0.0 if np.isnan(column[i]) else 1.0
            total += value
            squares += value * value
        shift = total / max(count, 1.0)
        found[j, 0], found[j, 1] = count, origin + shift
        found[j, 2] = max(squares - total * shift, 0.0)
    return found


@kernel
def first_filled(column: Floats) -> float:
    """Sums are taken about this, which keeps their digits and gives a constant exact zeros."""
    for value in column:
        if not np.isnan(value):
            return value
    return 0.0


@kernel
def _layout(
    columns: Floats, level_counts: Ints, moments: Floats
) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """The arrays of a Design, in its order."""
    rows, reference = columns.shape[1], np.zeros(len(columns), np.int64)
    terms = [(0, 0, 0.0) for _ in range(0)]  # each one's feature, what it holds and its mean
    for j in range(len(columns)):
        if level_counts[j]:
            counts = np.zeros(level_counts[j], np.int64)
            for level in columns[j]:
                counts[int(level)] += 1
            reference[j] = counts.argmax()
            rare = _drop_rare(counts)
            for level in range(len(counts)):
                if counts[level] and (level != reference[j] or counts[level] == rows):
                    terms.append((j, level, counts[level] / rows))
            if rare:
                terms.append((j, RARE, rare / rows))
        else:
            terms.append((j, VALUE, moments[j, 1]))
            if moments[j, 0] < rows:
                terms.append((j, GAP, (rows - moments[j, 0]) / rows))
    owner, holds = np.empty(len(terms), np.int64), np.empty(len(terms), np.int64)
    mean, scale = np.empty(len(terms)), np.empty(len(terms))
    for t in range(len(terms)):
        owner[t], holds[t], mean[t] = terms[t]
        variance = moments[owner[t], 2] / rows if holds[t] == VALUE else mean[t] * (1 - mean[t])
        scale[t] = np.sqrt(variance) if variance > 0 else 1.0
    return owner, holds, reference, mean, scale


@kernel
def _drop_rare(counts: Ints) -> int:
    """Zero the counts of all but the MOST_LEVELS commonest levels, and give the rows lost."""
    if len(counts) <= MOST_LEVELS:
        return 0
    lost = counts.copy()
    for _ in range(MOST_LEVELS):
        lost[lost.argmax()] = 0
    for level in range(len(counts)):
        counts[level] -= lost[level]
    return lost.sum()


@kernel
def _fill(
    terms: Floats,
    start: int,
    stop: int,
    columns: Floats,
    owner: Ints,
    holds: Ints,
    reference: Ints,
    mean: Floats,
    scale: Floats,
) -> None:
    """Write the terms from `start` up to `stop`, as terms by rows."""
    for t in range(start, stop):
        column, term, level = columns[owner[t]], terms[t], holds[t]
        centre, spread = mean[t], scale[t]
        yes, no = (1 - centre) / spread, -centre / spread
        if level == VALUE:
            for i in range(len(term)):
                value = (column[i] - centre) / spread
                term[i] = 0.0 if np.isnan(value) else value
        elif level == GAP:
            for i in range(len(term)):
                term[i] = yes if np.isnan(column[i]) else no
        elif level == RARE:
            for i in range(len(term)):
                term[i] = 0.0 if np.isnan(column[i]) else yes
            for other in range(len(owner)):
                if owner[other] == owner[t]:
                    common = reference[owner[t]] if other == t else holds[other]
                    for i in range(len(term)):
                        term[i] = no if column[i] == common else term[i]
        else:
            for i in range(len(term)):
                value = yes if column[i] == level else no
                term[i] = 0.0 if np.isnan(column[i]) else value


def term_count(data: Dataset) -> int:
    """About how many terms the design matrix has, without making it."""
    return int(np.clip(data.level_counts - 1, 1, MOST_LEVELS).sum() + np.count_nonzero(data.gaps))
