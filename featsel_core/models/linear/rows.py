"""What the linear solvers take and give: rows that the folds share, and a fit to some terms."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.folds import FoldPlan
from featsel_core.work import report


@dataclass(frozen=True, eq=False)
class Rows:
    """What a linear model is fitted to. Folds share the arrays, each leaving a stretch out."""

    terms: Floats  # rows by terms, column-major, centred on all rows
    y: Floats  # a number, or a class's position
    left_out: range = field(default=range(0), kw_only=True)

    @property
    def count(self) -> int:
        return len(self.y) - len(self.left_out)

    def training(self, values: Floats, out: Floats | None = None) -> Floats:
        """A copy of the part of `values`, which has an entry for each row, that is not left out."""
        parts = [values[: self.left_out.start], values[self.left_out.stop :]]
        return np.concatenate(parts, out=out)

    def stretches(self, size: int) -> Ints:
        """The start and the end of each stretch of up to `size` training rows."""
        return _stretches(len(self.y), self.left_out, size)

    def pieces(self, columns: Ints, size: int) -> Iterator[tuple[Floats, Floats]]:
        """For each stretch, a term of ones and then `columns`, by its rows; and its `y`."""
        for start, end in self.stretches(size).tolist():
            report(0.0)  # so that a cancel lands
            terms = np.empty((len(columns) + 1, end - start))
            terms[0], terms[1:] = 1.0, self.terms.T[columns, start:end]
            yield terms, self.y[start:end]


@dataclass(frozen=True, eq=False)
class RowsByBlock:
    """The rows with each fold's together, so that no fold needs a copy of them."""

    order: Ints  # the row that is at each place
    terms: Floats
    y: Floats
    ends: list[int]  # block b of the plan lies from ends[b] up to ends[b + 1]
    past_only: bool

    @classmethod
    def of(cls, terms: Floats, y: Floats, plan: FoldPlan) -> "RowsByBlock":
        """It takes over `terms`, and sorts them in place."""
        order, ends = np.argsort(plan.block, kind="stable"), np.bincount(plan.block).cumsum()
        for some in np.array_split(terms.T, 16):
            some[:] = some.take(order, axis=1)
        return cls(order, terms, y[order], [0, *ends.tolist()], plan.kind == "time")

    def split(self, fold: int | None) -> tuple[slice | None, range]:
        """The rows that a fold holds out, and all those that it does not train on."""
        if fold is None:
            return None, range(0)
        start, end = self.ends[fold + self.past_only :][:2]
        return slice(start, end), range(start, len(self.y) if self.past_only else end)


@dataclass(frozen=True, eq=False)
class LinearFit:
    columns: Ints  # the terms in use, rising
    weights: Floats  # the intercept and then each of those terms, by outputs
    loss: float  # summed over the training rows, without the penalty
    inverse_hessian: Floats | None = None  # in blocks, for a neighbouring subset to start from
    age: int = 0  # the steps taken since that was formed

    def scores(self, terms: Floats) -> Floats:
        """Rows by outputs, column-major, from rows by all terms."""
        if 4 * len(self.columns) < terms.shape[1]:
            return (self.weights[1:].T @ terms.T[self.columns]).T + self.weights[0]
        spread = np.zeros((self.weights.shape[1], terms.shape[1]))  # cheaper than copying terms
        spread[:, self.columns] = self.weights[1:].T
        return (spread @ terms.T).T + self.weights[0]


@lru_cache
def _stretches(rows: int, left_out: range, size: int) -> Ints:
    sides = [(0, left_out.start), (left_out.stop, rows)]
    return np.array([(at, min(at + size, b)) for a, b in sides for at in range(a, b, size)])
