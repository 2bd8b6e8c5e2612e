"""One set of rows followed down the lasso's path, each penalty starting from the last fit."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.models.linear.logistic import probabilities
from featsel_core.models.linear.losses import CELLS_AT_ONCE, HALF_SQUARE, LOG_LOSS, to_slopes
from featsel_core.models.linear.moments import Moments
from featsel_core.models.linear.path import held_out_error
from featsel_core.models.linear.rows import LinearFit, Rows, RowsByBlock
from featsel_core.models.scoring import row_losses
from featsel_core.models.sparse.descent import descend, stiffness
from featsel_core.models.sparse.groups import Groups
from featsel_core.models.sparse.proximal import ProximalNewton
from featsel_core.work import report

_SPARE_GROUPS = 100  # at zero, but near enough to entering to be worth working on


@dataclass(frozen=True, eq=False)
class Stretch:
    """The fits at a few neighbouring penalties."""

    used: Ints  # the terms that may be away from zero
    coefficients: Floats  # penalties by those terms by outputs
    intercepts: Floats
    errors: Floats  # on the held-out rows, if there are any
    misses: Floats  # how far from optimal each fit was left, in the units of l1


class Fit(Protocol):
    def follow(self, l1: Floats, l2: Floats, tolerances: Floats) -> Stretch:
        """Go on through these penalties, missing each optimum by no more than its tolerance."""
        ...

    def pulls(self) -> Floats:
        """For each group at zero, the l1 below which the present fit would let it in."""
        ...


class MomentFit:
    """Least squares from sums of squares alone."""

    def __init__(self, train: Moments, test: Moments, groups: Groups) -> None:
        self.train, self.test, self.groups = train, test, groups
        self.gram = train.scatter[None, :-1, :-1] / train.count
        self.stiff = stiffness(self.gram, groups.starts)
        self.gradient = -train.scatter[-1:, :-1] / train.count
        self.beta = np.zeros_like(self.gradient)

    def follow(self, l1: Floats, l2: Floats, tolerances: Floats) -> Stretch:
        fits, misses = np.empty((len(l1), self.beta.size, 1)), np.empty(len(l1))
        state = (self.beta, self.gradient, self.groups.starts, self.groups.weights)
        for at, aim in enumerate(np.column_stack([l1, l2, tolerances]).tolist()):
            misses[at] = descend(self.gram, 1.0, self.stiff, *state, *aim)
            fits[at] = self.beta.T
            report(at / len(l1))
        intercepts = self.train.mean[-1] - self.train.mean[:-1] @ fits
        errors = held_out_error(self.train, self.test, fits)
        return Stretch(np.arange(self.beta.size), fits, intercepts, errors, misses)

    def pulls(self) -> Floats:
        return self.groups.norms(self.gradient.T) / self.groups.weights


class RowFit:
    """From the rows, for classes and for wide tables, with a working set of the groups."""

    def __init__(self, rows: RowsByBlock, fold: int | None, classes: int, groups: Groups) -> None:
        self.held_out, left_out = rows.split(fold)
        self.rows, self.groups = Rows(rows.terms, rows.y, left_out=left_out), groups
        self.loss = LOG_LOSS if classes else HALF_SQUARE
        intercepts = _empty_model(self.rows.training(rows.y), classes)
        empty = LinearFit(np.arange(0), intercepts[None], np.nan)
        self._work_on(empty, self._pulls(empty))

    def follow(self, l1: Floats, l2: Floats, tolerances: Floats) -> Stretch:
        fits, misses = [], np.empty(len(l1))
        for at, aim in enumerate(np.column_stack([l1, l2, tolerances]).tolist()):
            report(at / len(l1))
            misses[at] = self.solver.solve(*aim)
            while len(self.waiting):
                pulls = self.pulls()
                if pulls[self.waiting].max() <= l1[at] + tolerances[at] + misses[at]:
                    break
                self._work_on(self._fit, pulls)
                misses[at] = self.solver.solve(*aim)
            fits.append((self.solver.columns, self.solver.beta))
        used = np.unique(np.concatenate([columns for columns, _ in fits]))
        weights = np.zeros((len(fits), len(self.solver.beta), len(used) + 1))
        for row, (columns, beta) in zip(weights, fits, strict=True):
            row[:, 0], row[:, 1 + used.searchsorted(columns)] = beta[:, 0], beta[:, 1:]
        errors = self._held_out_errors(used, weights)
        return Stretch(used, weights[..., 1:].mT, weights[..., 0], errors, misses)

    def pulls(self) -> Floats:
        return self._pulls(self._fit)

    @property
    def _fit(self) -> LinearFit:
        return LinearFit(self.solver.columns, self.solver.beta.T, self.solver.value)

    def _pulls(self, fit: LinearFit) -> Floats:
        rows, slopes = self.rows, np.ascontiguousarray(fit.scores(self.rows.terms).T)
        to_slopes(self.loss, rows.y, slopes)
        slopes[:, rows.left_out.start : rows.left_out.stop] = 0.0
        return self.groups.norms(rows.terms.T @ slopes.T) / (rows.count * self.groups.weights)

    def _work_on(self, fit: LinearFit, pulls: Floats) -> None:
        """Keep the groups that are away from zero, and add those that are nearest to leaving it."""
        groups, slopes = self.groups, np.zeros((self.groups.starts[-1], fit.weights.shape[1]))
        slopes[fit.columns] = fit.weights[1:]
        working = groups.norms(slopes) > 0
        waiting = np.flatnonzero(~working)
        if len(waiting) > _SPARE_GROUPS:
            waiting = waiting[np.argpartition(-pulls[waiting], _SPARE_GROUPS)[:_SPARE_GROUPS]]
        working[waiting] = True
        self.waiting, columns = np.flatnonzero(~working), np.flatnonzero(working[groups.owner])
        beta = np.vstack([fit.weights[0], slopes[columns]]).T.copy()
        starts = np.cumsum(np.concatenate([[0, 1], groups.sizes[working]]))
        weights = np.append(0.0, groups.weights[working])
        self.solver = ProximalNewton(self.rows, columns, self.loss, beta, starts, weights)

    def _held_out_errors(self, used: Ints, weights: Floats) -> Floats:
        """The mean loss of each of `weights`, which is fits by outputs by terms."""
        fits, outputs, _ = weights.shape
        if self.held_out is None:
            return np.empty(0)
        rows = Rows(self.rows.terms[self.held_out], self.rows.y[self.held_out])
        stacked, total = np.concatenate(weights.swapaxes(0, 1)), np.zeros(fits)
        for terms, y in rows.pieces(used, CELLS_AT_ONCE // len(stacked) + 1):
            scores, truth = (stacked @ terms).reshape(outputs, -1).T, np.tile(y, fits)
            if self.loss == LOG_LOSS:
                losses = row_losses(truth.astype(np.int64), probabilities(scores))
            else:
                losses = row_losses(truth, scores[:, 0])
            total += losses.reshape(fits, -1).sum(axis=1)
        return total / rows.count


def _empty_model(y: Floats, classes: int) -> Floats:
    """The intercepts that predict the mean, or the classes' shares."""
    if not classes:
        return y.mean(keepdims=True)
    logs = np.log(np.maximum(np.bincount(y.astype(np.int64), minlength=classes) / len(y), 1e-12))
    return logs if classes > 2 else np.diff(logs)
