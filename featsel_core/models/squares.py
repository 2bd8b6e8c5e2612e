"""Least squares and ridge on any subset of the terms, from sums of squares."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from featsel_core.arrays import Floats, Ints
from featsel_core.models.moments import Moments
from featsel_core.models.newton import LinearFit

# Least squares is ridge with this penalty a row. It changes no digit that a ranking shows, and
# gives the shortest solution where terms are constant, copies, or more than the rows.
LEAST_PENALTY = 1e-10


@dataclass(frozen=True, eq=False)
class Squares:
    """Minimises ‖y − b₀ − Xb‖² + penalty · ‖b‖²."""

    rows: Moments | Floats  # of [terms, y]; a wide table keeps the rows themselves
    penalty: float = 0.0

    @property
    def count(self) -> int:
        return self.rows.count if isinstance(self.rows, Moments) else len(self.rows)

    def fit(self, columns: Ints, near: LinearFit | None = None) -> LinearFit:
        """The solution is direct, so `near` is not needed."""
        penalty = max(self.penalty, LEAST_PENALTY * self.count)
        both = np.append(columns, -1)
        if isinstance(self.rows, Moments):
            mean, scatter = self.rows.mean[both], self.rows.scatter[both][:, both]
        else:
            rows = self.rows[:, both]
            mean = rows.mean(axis=0)
            rows -= mean
            if len(columns) >= len(rows):
                terms, y = rows[:, :-1], rows[:, -1]
                dual = _solve(terms @ terms.T, y, penalty)
                return _fit(columns, mean, dual @ terms, penalty**2 * (dual @ dual))
            scatter = rows.T @ rows
        slopes = _solve(scatter[:-1, :-1], scatter[:-1, -1], penalty)
        loss = scatter[-1, -1] - slopes @ (scatter[:-1, -1] + penalty * slopes)
        return _fit(columns, mean, slopes, loss)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        return fit.scores(terms)[:, 0]

    def noise(self, fit: LinearFit) -> float:
        return fit.loss / (self.count + self.penalty) ** 2


def _solve(gram: Floats, right: Floats, penalty: float) -> Floats:
    if not len(right):
        return right
    return dposv(gram + penalty * np.eye(len(gram)), right)[1]


def _fit(columns: Ints, mean: Floats, slopes: Floats, loss: float) -> LinearFit:
    weights = np.concatenate([[mean[-1] - mean[:-1] @ slopes], slopes])
    return LinearFit(columns, weights[:, None], max(float(loss), 0.0))
