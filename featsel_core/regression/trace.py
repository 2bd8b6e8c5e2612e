"""Models that come as a sequence of fits, from no coefficients at all up to least squares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import Design
from featsel_core.models.curve import Curve
from featsel_core.models.moments import Moments, fold_moments
from featsel_core.models.path import SQUARED_ERROR, held_out_error
from featsel_core.regression.linear import Linear
from featsel_core.work import each


@dataclass(frozen=True, eq=False)
class Trace:
    """The standardised coefficients at each setting, the simplest fit first."""

    names: list[str]
    settings: Floats
    weights: Floats  # settings by terms

    @property
    def lengths(self) -> Floats:
        """The sum of the absolute coefficients, by which different traces can be compared."""
        return np.abs(self.weights).sum(axis=1)

    @property
    def entered(self) -> list[str]:
        """The terms in the order in which they leave zero."""
        moved = self.weights != 0
        order = np.argsort(moved.argmax(axis=0), kind="stable")
        return [self.names[term] for term in order if moved[:, term].any()]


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
    def of_rows(cls, centred: Floats, y: Floats) -> "Covariances":
        with_term = cache(lambda term: centred[:, term] @ centred / len(y))
        return cls(len(y), (y - y.mean()) @ centred / len(y), with_term)


Walk: TypeAlias = Callable[[Covariances], Floats]  # gives stops by terms


class Walks:
    """For one walk on all rows and one in each fold. A wide table has no room for moments."""

    def __init__(self, data: Dataset, z: Floats) -> None:
        self.data, self.z = data, z
        self.moments = fold_moments(z, data.y, data.plan) if z.shape[1] <= len(z) else None
        self.whole = (
            Covariances.of_moments(self.moments.total)
            if self.moments
            else Covariances.of_rows(z, data.y)
        )

    def curve(self, steps: Ints, walk: Walk) -> Curve:
        """The held-out error after each of `steps`. A walk that ends early stays where it is."""
        folds = each(partial(self._errors, walk), range(len(self.data.plan.splits)))
        by_fold = [errors[np.minimum(np.arange(len(steps)), len(errors) - 1)] for errors in folds]
        return Curve("Steps", steps.astype(float), SQUARED_ERROR, np.column_stack(by_fold))

    def _errors(self, walk: Walk, fold: int) -> Floats:
        if self.moments:
            seen, unseen = self.moments.folds[fold]
            return held_out_error(seen, unseen, walk(Covariances.of_moments(seen))[:, :, None])
        (train, test), y = self.data.plan.splits[fold], self.data.y
        centred = self.z - self.z[train].mean(axis=0)
        weights = walk(Covariances.of_rows(centred[train], y[train]))
        return np.mean((weights @ centred[test].T - (y[test] - y[train].mean())) ** 2, axis=1)


def centred_fit(design: Design, data: Dataset, weights: Floats) -> Linear:
    """On centred terms the unpenalised intercept is the target's mean."""
    return Linear(design, np.append(data.y.mean(), weights))
