"""Newton's method for a linear model on any subset of the terms, warm-started from another.

Steps between exact Hessians are quasi-Newton, and a neighbouring subset's fit hands over its
inverse Hessian, so most fits in a search take a few passes over the rows and no Hessian at all.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import ClassVar, cast

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.models.quasi_newton import BLOCK, INTERCEPT_PENALTY, descend, objective
from featsel_core.models.spectrum import principal_axes
from featsel_core.work import report

_MOST_HESSIANS = 50
_LARGEST_HESSIAN = 1500  # past this many weights, limited-memory steps are quicker
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class LinearFit:
    columns: Ints  # the terms in use, rising
    weights: Floats  # the intercept and then each of those terms, by outputs
    loss: float  # summed over the training rows, without the penalty
    inverse_hessian: Floats | None = None

    def scores(self, terms: Floats) -> Floats:
        """Rows by outputs, from rows by all terms."""
        if 4 * len(self.columns) < terms.shape[1]:
            return terms[:, self.columns] @ self.weights[1:] + self.weights[0]
        spread = np.zeros((terms.shape[1], self.weights.shape[1]))  # cheaper than copying terms
        spread[self.columns] = self.weights[1:]
        return terms @ spread + self.weights[0]


@dataclass(frozen=True, eq=False)
class Rows:
    """What a linear model is fitted to. Folds share the arrays, each leaving a stretch out."""

    terms: Floats  # rows by terms, column-major, centred on all rows
    y: Floats
    left_out: range = field(default=range(0), kw_only=True)

    def training(self, values: Floats) -> Floats:
        """The part of `values`, which has an entry for each row, that is not left out."""
        if not self.left_out:
            return values
        return np.delete(values, slice(self.left_out.start, self.left_out.stop), axis=0)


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
    def curvatures(self, y: Floats, scores: Floats) -> Iterator[tuple[int, int, Floats]]:
        """For pairs of outputs a ≤ b, each row's second derivative of the loss."""

    @abstractmethod
    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        """Values, or rows by classes of probabilities."""

    @abstractmethod
    def noise(self, fit: LinearFit) -> float:
        """The variance that a term of pure noise would contribute to the scores."""

    def fit(self, columns: Ints, near: LinearFit | None = None) -> LinearFit:
        if len(columns) > len(self.y):
            return self._fit_in_the_dual(columns)
        weights, inverse = self._start(columns, near)
        penalty = float(self.penalty)
        problem = (self.terms.T, columns, self._blocks(BLOCK), self.y, self.loss, penalty)
        if weights.size > _LARGEST_HESSIAN:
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
            value, weights = found.fun, found.x.reshape(weights.shape)
        else:
            for _ in range(_MOST_HESSIANS):
                if inverse is None:
                    inverse = cast(Floats, np.linalg.inv(self._hessian(columns, weights)))
                steps = 12 + weights.size // 10  # about the cost of a Hessian
                value, settled = descend(weights.ravel(), inverse, steps, *problem)
                if settled:
                    break
                inverse = None
        loss = value - penalty / 2 * float(np.vdot(weights[1:], weights[1:]))
        return LinearFit(columns, weights, loss, inverse)

    def _fit_in_the_dual(self, columns: Ints) -> LinearFit:
        """The penalty confines the weights to the span of the rows, which has few dimensions."""
        terms = self.terms if len(columns) == self.terms.shape[1] else self.terms[:, columns]
        axes = principal_axes(terms)[1]
        turned = replace(self, terms=(axes.T @ terms.T).T).fit(np.arange(axes.shape[1]))
        weights = np.vstack([turned.weights[0], axes @ turned.weights[1:]])
        return LinearFit(columns, weights, turned.loss)

    def _start(self, columns: Ints, near: LinearFit | None) -> tuple[Floats, Floats | None]:
        """Weights and an inverse Hessian to start from: those of `near`, adjusted."""
        weights = np.zeros((len(columns) + 1, self.outputs))
        if near is None or len(near.columns) > len(self.y):
            weights[0] = self.intercepts()
            return weights, None
        wanted = np.zeros(self.terms.shape[1], dtype=bool)
        wanted[columns] = True
        stays = np.concatenate([[True], wanted[near.columns]]).repeat(self.outputs)
        wanted[near.columns] = False
        had = np.concatenate([[True], ~wanted[columns]]).repeat(self.outputs)
        old, inverse = near.weights.ravel(), near.inverse_hessian
        if inverse is None or weights.size > _LARGEST_HESSIAN:
            weights.ravel()[had] = old[stays]
            return weights, None
        if not stays.all():  # the minimum of the quadratic, with the dropped weights held at 0
            cross = inverse[~stays]
            shift = np.linalg.solve(cross[:, ~stays], cross[:, stays])
            old = old[stays] - old[~stays] @ shift
            inverse = inverse[stays][:, stays] - cross[:, stays].T @ shift
        weights.ravel()[had] = old
        if had.all():
            return weights, inverse.copy()
        # A new term's curvature is of the order of the loss that is left.
        grown = np.eye(len(had)) / (near.loss / (3 * self.outputs) + self.penalty)
        grown[had[:, None] & had] = inverse.ravel()
        return weights, grown

    def _blocks(self, size: int) -> Ints:
        return _blocks(len(self.y), self.left_out, size)

    def _hessian(self, columns: Ints, weights: Floats) -> Floats:
        hessian = np.zeros(weights.shape * 2)
        for rows in map(slice, *self._blocks(_ROWS_AT_ONCE).T):
            report(0.0)
            terms = np.ones((len(weights), len(self.y[rows])))
            terms[1:] = self.terms.T[columns, rows]
            for a, b, curvature in self.curvatures(self.y[rows], terms.T @ weights):
                scaled = terms * np.sqrt(np.abs(curvature))
                block = scaled @ scaled.T
                if a == b:
                    hessian[:, a, :, a] += block
                else:  # outputs only ever compete
                    hessian[:, a, :, b] -= block
                    hessian[:, b, :, a] -= block
        penalties = np.repeat([INTERCEPT_PENALTY] + [self.penalty] * len(columns), self.outputs)
        return hessian.reshape(weights.size, -1) + np.diag(penalties)


@lru_cache
def _blocks(rows: int, left_out: range, size: int) -> Ints:
    """The start and the end of each stretch of up to `size` training rows."""
    sides = [(0, left_out.start), (left_out.stop, rows)]
    return np.array([(at, min(at + size, b)) for a, b in sides for at in range(a, b, size)])
