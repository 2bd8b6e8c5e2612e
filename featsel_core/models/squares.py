"""Least squares and ridge on any subset of the terms: ‖y − b₀ − Xb‖² + penalty · ‖b‖²."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from featsel_core.arrays import Floats, Ints
from featsel_core.models.newton import LinearFit, Rows

# Least squares is ridge with this penalty a row. It changes no digit that a ranking shows, and
# gives the shortest solution where terms are constant, copies, or more than the rows.
LEAST_PENALTY = 1e-10


@dataclass(frozen=True, eq=False)
class Squares(Rows):
    penalty: float = 0.0

    def fit(self, columns: Ints, near: LinearFit | None = None) -> LinearFit:
        """The solution is direct, so `near` is not needed."""
        terms = self.terms if len(columns) == self.terms.shape[1] else self.terms[:, columns]
        terms, y, centre = self.training(terms), self.training(self.y), np.zeros(len(columns))
        if self.left_out:
            centre = terms.mean(axis=0)
            terms -= centre
        mean, penalty = y.mean(), max(self.penalty, LEAST_PENALTY * len(y))
        if len(columns) < len(y):
            slopes = solve_ridge(terms.T @ terms, (y - mean) @ terms, penalty)
        else:
            slopes = solve_ridge(terms @ terms.T, y - mean, penalty) @ terms
        residuals, weights = y - mean - terms @ slopes, np.append(mean - centre @ slopes, slopes)
        return LinearFit(columns, weights[:, None], residuals @ residuals)

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        return fit.scores(terms)[:, 0]

    def noise(self, fit: LinearFit) -> float:
        return fit.loss / (len(self.y) - len(self.left_out) + self.penalty) ** 2


def solve_ridge(gram: Floats, right: Floats, penalty: float) -> Floats:
    """(gram + penalty · I)⁻¹ right, by Cholesky. It overwrites `gram`."""
    if not len(gram):
        return right
    gram.flat[:: len(gram) + 1] += penalty
    return dposv(gram.T, right, lower=True, overwrite_a=True)[1]
