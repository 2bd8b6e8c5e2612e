"""Cross-validating a walk: a fit that moves its coefficients a step at a time, by covariances."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design
from featsel_core.models.curve import Curve
from featsel_core.models.linear.moments import Moments, fold_moments
from featsel_core.models.linear.path import SQUARED_ERROR, held_out_error
from featsel_core.work import each


@dataclass(frozen=True, eq=False)
class Covariances:
    """Of some rows' terms with the target and, a term at a time, with each other."""

    rows: int
    with_target: Floats
    with_term: Callable[[int], Floats]

    @classmethod
    def of_moments(cls, moments: Moments) -> "Covariances":
        matrix = moments.scatter / moments.count
        return cls(moments.count, matrix[-1, :-1], matrix[:-1, :-1].__getitem__)

    @classmethod
    def of_rows(cls, z: Floats, y: Floats, rows: Ints) -> "Covariances":
        def with_terms(values: Floats) -> Floats:
            """One side is centred, with zeros for the other rows, so that z is not copied."""
            centred = np.zeros(len(z))
            centred[rows] = values[rows] - values[rows].mean()
            return centred @ z / len(rows)

        return cls(len(rows), with_terms(y), lambda term: with_terms(z[:, term]))


@dataclass(frozen=True, eq=False)
class Steps:
    """A walk's coefficients, held only for the terms that it moves."""

    terms: Ints
    weights: Floats  # stops by those terms

    def among(self, width: int) -> Floats:
        """Stops by all the terms."""
        weights = np.zeros((len(self.weights), width))
        weights[:, self.terms] = self.weights
        return weights


Walk: TypeAlias = Callable[[Covariances], Steps]


class Walks:
    """For one walk on all rows and one in each fold. A wide table has no room for moments."""

    def __init__(self, data: Dataset, design: Design) -> None:
        self.data, self.width = data, len(design.owner)
        self.long = self.width <= len(data.y)
        if self.long:
            self.moments = fold_moments(data.x, data.y, data.plan, design.matrix)
            self.whole = Covariances.of_moments(self.moments.total)
        else:
            self.z = design.matrix(data.x)
            self.whole = Covariances.of_rows(self.z, data.y, np.arange(len(data.y)))

    def curve(self, steps: Ints, walk: Walk) -> Curve:
        """The held-out error after each of `steps`. A walk that ends early stays where it is."""
        of_fold = self._by_moments if self.long else self._by_rows
        folds = each(partial(of_fold, walk), range(len(self.data.plan.splits)))
        by_fold = [errors[np.minimum(np.arange(len(steps)), len(errors) - 1)] for errors in folds]
        return Curve("Steps", steps.astype(float), SQUARED_ERROR, np.column_stack(by_fold))

    def _by_moments(self, walk: Walk, fold: int) -> Floats:
        seen, unseen = self.moments.folds[fold]
        weights = walk(Covariances.of_moments(seen)).among(self.width)
        return held_out_error(seen, unseen, weights[:, :, None])

    def _by_rows(self, walk: Walk, fold: int) -> Floats:
        (train, test), y = self.data.plan.splits[fold], self.data.y
        steps = walk(Covariances.of_rows(self.z, y, train))
        used = self.z[:, steps.terms]
        predicted = y[train].mean() + steps.weights @ (used[test] - used[train].mean(axis=0)).T
        return np.mean((predicted - y[test]) ** 2, axis=1)
