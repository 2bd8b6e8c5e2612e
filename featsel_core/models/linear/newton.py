"""Newton's method for a linear model on any subset of the terms, warm-started from another.

Steps between Hessians are quasi-Newton, and a neighbouring subset's fit hands over its inverse
Hessian, so most fits in a search take a few passes over the rows and no Hessian at all. Each
output has its own: the curvature between classes would save few steps and cost far more.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, cast

import numpy as np

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.models.linear.losses import curvature, over
from featsel_core.models.linear.quasi_newton import INTERCEPT_PENALTY, descend, objective
from featsel_core.models.linear.rows import LinearFit, Rows
from featsel_core.models.linear.spectrum import principal_axes
from featsel_core.work import report

_MOST_HESSIANS = 50
_LARGEST_HESSIAN = 1500  # past this many terms, steps without one are quicker


@dataclass(frozen=True, eq=False)
class Newton(Rows, ABC):
    """Minimises a loss summed over the rows plus penalty / 2 · ‖weights‖²; `penalty` is 1 / C."""

    classes: int
    penalty: float = 1.0
    loss: ClassVar[int]

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    @abstractmethod
    def intercepts(self) -> Floats:
        """The best fit on no term at all, or near it."""

    @abstractmethod
    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        """Values, or rows by classes of probabilities."""

    @abstractmethod
    def noise(self, fit: LinearFit) -> float:
        """The variance that a term of pure noise would contribute to the scores."""

    def fit(self, columns: Ints, near: LinearFit | None = None) -> LinearFit:
        if len(columns) <= len(self.y):
            return self._fit(columns, near)
        terms = self.terms if len(columns) == self.terms.shape[1] else self.terms[:, columns]
        return replace(self.fit_along(principal_axes(terms)[1], terms), columns=columns)

    def fit_along(self, axes: Floats, terms: Floats, start: Floats | None = None) -> LinearFit:
        """The fit to `terms`, which vary along a few `axes` only, from the weights `start`.

        The penalty confines the weights to those axes, so the answer is the same.
        """
        columns, near = np.arange(axes.shape[1]), None
        if start is not None:
            near = LinearFit(columns, np.vstack([start[0], axes.T @ start[1:]]), np.nan)
        turned = replace(self, terms=(axes.T @ terms.T).T)._fit(columns, near)
        weights = np.vstack([turned.weights[0], axes @ turned.weights[1:]])
        return LinearFit(np.arange(len(axes)), weights, turned.loss)

    def _fit(self, columns: Ints, near: LinearFit | None) -> LinearFit:
        weights, inverse = self._start(columns, near)
        problem = (float(self.penalty), *over(self, columns, self.loss))
        most_steps = 16 + len(columns) // 10  # about the cost of a Hessian
        age = near.age if near else 0
        if len(columns) > _LARGEST_HESSIAN:
            value, weights = _without_a_hessian(weights, problem)
        else:
            for _ in range(_MOST_HESSIANS):
                if inverse is None or age > 2 * most_steps:
                    inverse, age = self._inverse_hessian(columns, weights), 0
                value, steps = descend(weights.ravel(), inverse, most_steps, *problem)
                age += steps
                if steps < most_steps:
                    break
                inverse = None
        slopes = weights[:, 1:].ravel()
        loss = value - self.penalty / 2 * float(slopes @ slopes)
        return LinearFit(columns, weights.T, loss, inverse, age)

    def _start(self, columns: Ints, near: LinearFit | None) -> tuple[Floats, Floats | None]:
        """Weights (outputs by terms) and an inverse Hessian to start from: `near`'s, adjusted."""
        size = len(columns) + 1
        weights = np.zeros((self.outputs, size))
        if near is None or len(near.columns) > len(self.y):
            weights[:, 0] = self.intercepts()
            return weights, None
        place = np.full(self.terms.shape[1], -1)
        place[columns] = np.arange(1, size)
        place = np.concatenate([[0], place[near.columns]])  # of each old weight, or −1
        old, inverse, stays = near.weights.T, near.inverse_hessian, place >= 0
        if inverse is None or len(columns) > _LARGEST_HESSIAN:
            weights[:, place[stays]] = old[:, stays]
            return weights, None
        if not stays.all():
            place, (old, inverse) = place[stays], _held_at_zero(old, inverse, stays)
        weights[:, place] = old
        if len(place) == size:
            return weights, inverse
        # A new term's curvature is of the order of the loss that is left.
        grown = np.zeros((len(inverse), size * size))
        grown[:, :: size + 1] = 1 / (near.loss / (3 * self.outputs) + self.penalty)
        grown[:, place[:, None] * size + place] = inverse
        return weights, grown.reshape(-1, size, size)

    def _inverse_hessian(self, columns: Ints, weights: Floats) -> Floats:
        hessian = curvature(self, columns, self.loss, weights)
        hessian += np.diag([INTERCEPT_PENALTY] + [self.penalty] * len(columns))
        return cast(Floats, np.linalg.inv(hessian))


def _held_at_zero(weights: Floats, inverse: Floats, stays: Mask) -> tuple[Floats, Floats]:
    """The minimum of the quadratic without some of the terms, and its inverse Hessian."""
    kept, dropped = stays.nonzero()[0], (~stays).nonzero()[0]
    cross = inverse.take(dropped, axis=1)
    pivot, cross = cross.take(dropped, axis=2), cross.take(kept, axis=2)
    shift = cross / pivot if len(dropped) == 1 else np.linalg.solve(pivot, cross)
    moved = weights.take(kept, axis=1) - (weights.take(dropped, axis=1)[:, None] @ shift)[:, 0]
    return moved, inverse.take(kept, axis=1).take(kept, axis=2) - cross.mT @ shift


def _without_a_hessian(weights: Floats, problem: tuple[object, ...]) -> tuple[float, Floats]:
    from scipy.optimize import minimize

    found = minimize(
        objective,
        weights.ravel(),
        problem,
        "L-BFGS-B",
        jac=True,
        tol=1e-9,
        callback=lambda _: report(0.0),
    )
    return found.fun, found.x.reshape(weights.shape)
