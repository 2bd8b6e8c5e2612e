"""Ridge regression at every penalty from one eigendecomposition a fold.

It minimises ‖y − b₀ − Xb‖² + λ‖b‖², which is scikit-learn's scaling.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from featsel_core.arrays import Floats, Ints
from featsel_core.data.folds import FoldPlan
from featsel_core.models.curve import Curve
from featsel_core.models.linear.moments import (
    Expand,
    FoldMoments,
    Moments,
    as_they_are,
    fold_moments,
)
from featsel_core.models.linear.path import PENALTY, SQUARED_ERROR, Path, held_out_error
from featsel_core.models.linear.spectrum import principal_axes, spectrum
from featsel_core.work import parallel, stage

PENALTIES = 100


@dataclass(frozen=True, eq=False)
class RidgeSolver:
    """One set of rows, turned onto its principal axes, where each penalty is a division."""

    squares: Floats  # the sum of squares along each axis
    axes: Floats  # terms by axes
    pull: Floats  # axes by outputs: the cross-products with the responses

    @classmethod
    def of(cls, scatter: Floats, outputs: int = 1) -> "RidgeSolver":
        """From the centred cross-products of [terms, responses], as in `Moments.scatter`."""
        squares, axes = spectrum(scatter[:-outputs, :-outputs])
        return cls(squares, axes, axes.T @ scatter[:-outputs, -outputs:])

    @classmethod
    def of_rows(cls, terms: Floats, responses: Floats) -> "RidgeSolver":
        """From centred terms, which may outnumber the rows."""
        squares, axes = principal_axes(terms)
        return cls(squares, axes, axes.T @ (terms.T @ responses.reshape(len(terms), -1)))

    def coefficients(self, penalties: Floats) -> Floats:
        """Penalties by terms by outputs. A penalty of 0 gives the shortest least-squares fit."""
        turned = self.pull / (self.squares + penalties[:, None])[:, :, None]
        return _turn(self.axes, turned)

    def degrees_of_freedom(self, penalties: Floats) -> Floats:
        return np.sum(self.squares / (self.squares + penalties[:, None]), axis=1)


@dataclass(frozen=True, eq=False)
class Span:
    """A wide table's principal axes, kept as mixes of its rows: written out they cost far more."""

    rows: Floats  # centred
    mixes: Floats  # rows by axes

    def of_terms(self, terms: Ints) -> Floats:
        """Some of the terms by axes."""
        return self.rows[:, terms].T @ self.mixes


@dataclass(frozen=True, eq=False)
class RidgeFolds:
    """Ridge on all rows and on each fold's training rows, ready for any penalty."""

    moments: FoldMoments  # of the terms or, in a wide table, of their principal components
    span: Span | None  # in a wide table
    centre: Floats
    total: RidgeSolver
    folds: list[RidgeSolver]

    @classmethod
    def of(
        cls, x: Floats, responses: Floats, plan: FoldPlan, expand: Expand = as_they_are
    ) -> "RidgeFolds":
        width = expand(x[:1]).shape[1]
        with stage(0.0, 0.6):
            if width > len(x):  # every fold's solution lies in the span of the rows
                centre, span, components = _components(expand(x))
                moments = fold_moments(components, responses, plan)
            else:
                moments, span = fold_moments(x, responses, plan, expand), None
                centre = moments.total.mean[:width]

        def solver(rows: Moments) -> RidgeSolver:
            return RidgeSolver.of(rows.scatter, responses.size // len(x))

        with stage(0.6, 1.0):
            total, *folds = parallel(solver, [moments.total, *(t for t, _ in moments.folds)])
        return cls(moments, span, centre, total, folds)

    def penalties(self) -> Floats:
        """From one that leaves next to nothing of the fit to one that takes next to nothing."""
        squares = self.total.squares if len(self.total.squares) else np.ones(1)
        weakest = max(squares[-1] * 1e-3, squares[0] * 1e-8)
        return np.geomspace(squares[0] * 1e3, weakest, PENALTIES)

    def coefficients(self, solver: RidgeSolver, penalties: Floats) -> Floats:
        """Those of `total` or of one of `folds`, on the original terms."""
        return self.on_terms(solver.coefficients(penalties))

    def on_terms(self, fitted: Floats) -> Floats:
        """From a solver's coefficients, as fits by its terms by outputs, to the original terms'."""
        return _turn(self.span.rows.T, _turn(self.span.mixes, fitted)) if self.span else fitted

    def curve(self, penalties: Floats) -> Curve:
        errors = [
            held_out_error(train, test, solver.coefficients(penalties))
            for solver, (train, test) in zip(self.folds, self.moments.folds, strict=True)
        ]
        return Curve(PENALTY, penalties, SQUARED_ERROR, np.column_stack(errors))

    def path(self, penalties: Floats) -> Path:
        coefficients = self.coefficients(self.total, penalties)
        means = self.moments.total.mean[-coefficients.shape[2] :]
        return Path(coefficients, means - self.centre @ coefficients, self.curve(penalties))

    def noise(self, solver: RidgeSolver, rows: Moments, penalties: Floats) -> Floats:
        """The variance that one more standardised term, of pure noise, would contribute."""
        left = rows.count * held_out_error(rows, rows, solver.coefficients(penalties))
        room = penalties + rows.count - 1 - solver.degrees_of_freedom(penalties)
        return left / np.maximum(room, 1e-3) ** 2  # an exact fit leaves rounding over rounding

    def nested_errors(self, fold: int, order: Ints, penalty: float) -> Floats:
        """A fold's held-out error with none of the terms in `order`, the first, the first two...

        One Cholesky factor solves them all, since its leading part is the factor of a leading part.
        """
        (train, test), outputs = self.moments.folds[fold], self.total.pull.shape[1]
        products, side = test.seen_from(train), slice(-outputs)
        chosen = self.span.of_terms(order) if self.span else np.eye(len(self.centre))[order]
        gram = chosen @ train.scatter[side, side] @ chosen.T
        gram.flat[:: len(gram) + 1] += penalty
        factor = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        whiten = solve_triangular(factor, chosen, lower=True, check_finite=False)
        fitted = whiten @ train.scatter[side, -outputs:]
        pairs = whiten @ products[side, side] @ whiten.T * (fitted @ fitted.T)
        gains = np.sum(fitted * (whiten @ products[side, -outputs:]), axis=1)
        changes = 2 * np.tril(pairs).sum(axis=1) - pairs.diagonal() - 2 * gains
        return np.trace(products[-outputs:, -outputs:]) + np.cumsum(np.append(0.0, changes))


def _components(terms: Floats) -> tuple[Floats, Span, Floats]:
    """The mean of wide `terms`, which it overwrites, their principal axes and the rows on those."""
    centre = terms.mean(axis=0)
    terms -= centre
    squares, vectors = spectrum(terms @ terms.T)
    return centre, Span(terms, vectors / np.sqrt(squares)), vectors * np.sqrt(squares)


def _turn(axes: Floats, coefficients: Floats) -> Floats:
    """From coefficients on the axes to coefficients on the terms, in one matrix product."""
    return np.tensordot(coefficients, axes, (1, 1)).transpose(0, 2, 1)
