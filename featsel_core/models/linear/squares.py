"""Least squares and ridge on any subset of the terms: ‖y − b₀ − Xb‖² + penalty · ‖b‖²."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from featsel_core.arrays import Floats, Ints
from featsel_core.models.linear.rows import LinearFit, Rows
from featsel_core.models.linear.spectrum import principal_axes

# Least squares is ridge with this penalty a row. It changes no digit that a ranking shows, and
# gives the shortest solution where terms are constant, copies, or more than the rows.
LEAST_PENALTY = 1e-10


@dataclass(frozen=True, eq=False)
class Squares(Rows):
    penalty: float = 0.0

    def fit(self, columns: Ints, near: LinearFit | None = None) -> LinearFit:
        """The solution is direct, so `near` is not needed."""
        terms, y, centre = self.terms, self.y.copy(), np.zeros(len(columns))
        if self.left_out or len(columns) < terms.shape[1]:
            terms = terms[:, columns]
            centre = self._centre(terms) if self.left_out else centre
        mean, penalty = self._centre(y), max(self.penalty, LEAST_PENALTY * self.count)
        if len(columns) < self.count:
            slopes = solve_ridge(terms.T @ terms, y @ terms, penalty)
        else:
            slopes = solve_ridge(terms @ terms.T, y, penalty) @ terms
        residuals, weights = y - terms @ slopes, np.append(mean - centre @ slopes, slopes)
        return LinearFit(columns, weights[:, None], float(residuals @ residuals))

    def predict(self, fit: LinearFit, terms: Floats) -> Floats:
        return fit.scores(terms)[:, 0]

    def noise(self, fit: LinearFit) -> float:
        return fit.loss / (self.count + self.penalty) ** 2

    def _centre(self, values: Floats) -> Floats:
        """Take away the training rows' mean, which it returns. Zeros leave out the other rows."""
        left_out = values[self.left_out.start : self.left_out.stop]
        left_out.fill(0.0)
        mean = values.sum(axis=0) / self.count
        values -= mean
        left_out.fill(0.0)
        return mean


def solve_ridge(gram: Floats, right: Floats, penalty: float) -> Floats:
    """(gram + penalty · I)⁻¹ right, by Cholesky. It overwrites `gram`."""
    if not len(gram):
        return right
    gram.flat[:: len(gram) + 1] += penalty
    return dposv(gram.T, right, lower=True, overwrite_a=True)[1]


def added_squares(
    terms: Floats, starts: Ints, inside: Ints, responses: Floats
) -> tuple[Floats, float]:
    """The sum of squares that each feature would add to the terms `inside`, and what they leave.

    Terms and responses (rows by outputs) are centred. No matrix of terms by terms is formed.
    """
    squares, axes = principal_axes(basis := terms[:, inside])
    basis = basis @ (axes / np.sqrt(squares))
    left = responses - basis @ (basis.T @ responses)
    along, pull = basis.T @ terms, terms.T @ left
    norms = np.einsum("ij,ij->j", terms, terms)
    ridge = LEAST_PENALTY * (norms.max(initial=0.0) or 1.0)
    novel = np.maximum(norms - np.einsum("ij,ij->j", along, along), 0.0) + ridge
    gains = (np.sum(pull**2, axis=1) / novel)[starts[:-1]]
    for feature in np.flatnonzero(np.diff(starts) > 1):
        own = slice(starts[feature], starts[feature + 1])
        gram = terms[:, own].T @ terms[:, own] - along[:, own].T @ along[:, own]
        gains[feature] = np.vdot(pull[own], solve_ridge(gram, pull[own], ridge))
    return gains, float(np.vdot(left, left))
