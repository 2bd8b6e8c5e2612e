"""One model, fitted to subset after subset of the features, on all rows or within a fold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import design_of
from featsel_core.models.learners import SQUARES, TREES, Model, Solver, fit_model, linear_solver
from featsel_core.models.linear.importance import covariance_within, linear_importance, pairs_within
from featsel_core.models.linear.moments import FoldMoments, Moments, fold_moments
from featsel_core.models.linear.rows import LinearFit, RowsByBlock
from featsel_core.models.linear.squares import LEAST_PENALTY, solve_ridge
from featsel_core.models.scoring import guess, row_losses


def is_compact(rows: int, terms: int) -> bool:
    """Whether each fold's sums of squares take little room, or less than the table does."""
    return terms <= max(600, rows // 12)


class Trial(Protocol):
    """A set of training rows and, in a fold, the rows held out from them."""

    def fit(self, features: Ints, near: Any = None) -> Any:
        """`features` are rising positions. `near` is the fit of a like subset, to start from."""
        ...

    def importance(self, fit: Any) -> Floats:
        """One value for each feature in the fit."""
        ...

    def error(self, fit: Any) -> float:
        """In a fold, the mean held-out loss. On all rows, a linear model's summed loss."""
        ...


class Trials:
    """What the trials of one model on one dataset share."""

    def __init__(self, data: Dataset, model: str, penalty: float = 1.0) -> None:
        self.data, self.model, self.penalty = data, model, 0.0 if model == "ols" else penalty
        self.folds = range(len(data.plan.splits))
        self.design = design_of(data)
        self.widths = np.diff(self.design.starts)  # each feature's number of terms
        self.moments: FoldMoments | None = None
        self.compact = is_compact(len(data.y), len(self.design.owner))
        if model in SQUARES and self.compact:
            self.moments = fold_moments(data.x, data.y, data.plan, self.design.matrix)
        elif model not in TREES:
            self.rows = self._sorted_rows()  # now, or each thread would make its own

    @cached_property
    def rows(self) -> RowsByBlock:
        """Made only when asked for, if the model can do without."""
        return self._sorted_rows()

    def _sorted_rows(self) -> RowsByBlock:
        return RowsByBlock.of(self.design.matrix(self.data.x), self.data.y, self.data.plan)

    @cached_property
    def covariance(self) -> Floats:
        return covariance_within(self.rows.terms, self.design.owner)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        return pairs_within(self.design.owner)

    def columns(self, features: Ints) -> Ints:
        """The terms of `features`, rising."""
        wanted = np.zeros(len(self.widths), dtype=bool)
        wanted[features] = True
        return wanted[self.design.owner].nonzero()[0]

    def responses(self) -> Floats:
        """Rows by outputs, for least squares: the target, or an indicator for each class."""
        y = self.data.y
        return np.eye(len(self.data.classes))[y] if self.data.classes else y[:, None]

    def trial(self, fold: int | None) -> Trial:
        """Within a fold or, for None, on all rows. Trees copy the rows, so do not keep it."""
        if self.model in TREES:
            if fold is None:
                return _TreeTrial(self.model, self.data, self.data)
            return _TreeTrial(self.model, *map(self.data.take, self.data.plan.splits[fold]))
        if not self.moments:
            return self.on_rows(fold)
        if fold is None:
            return _MomentTrial(self, self.moments.total, self.moments.total.scatter)
        train, test = self.moments.folds[fold]
        return _MomentTrial(self, train, test.seen_from(train))

    def on_rows(self, fold: int | None) -> "RowTrial":
        rows, (held_out, left_out) = self.rows, self.rows.split(fold)
        solver = linear_solver(
            self.model, rows.terms, rows.y, len(self.data.classes), self.penalty, left_out
        )
        return RowTrial(self, solver, held_out)


@dataclass(frozen=True, eq=False)
class RowTrial:
    trials: Trials
    solver: Solver
    held_out: slice | None

    def fit(self, features: Ints, near: LinearFit | None = None) -> LinearFit:
        return self.solver.fit(self.trials.columns(features), near)

    def importance(self, fit: LinearFit) -> Floats:
        owner = self.trials.design.owner[fit.columns]
        if self.trials.widths[owner].max(initial=1) == 1:
            return np.sqrt(self._variance[fit.columns] * np.sum(fit.weights[1:] ** 2, axis=1))
        covariance = self._covariance[np.isin(self.trials.pairs[0], fit.columns, kind="table")]
        return linear_importance(fit.weights[1:], owner, covariance, self.solver.noise(fit))

    def error(self, fit: LinearFit) -> float:
        if self.held_out is None:
            return fit.loss
        terms, y = self.solver.terms[self.held_out], self.trials.rows.y[self.held_out]
        return row_losses(y, self.solver.predict(fit, terms)).mean()

    @cached_property
    def _covariance(self) -> Floats:
        """Of the training rows: that of all rows, less what the rows left out gave it."""
        whole, left_out = self.trials.covariance, self.solver.left_out
        if not left_out:
            return whole
        out, (a, b) = self.solver.terms[left_out.start : left_out.stop], self.trials.pairs
        odds = len(out) / self.solver.count
        shift, given = odds * out.mean(axis=0), covariance_within(out, self.trials.design.owner)
        return (1 + odds) * whole - odds * given - shift[a] * shift[b]

    @cached_property
    def _variance(self) -> Floats:
        return np.maximum(self._covariance[np.equal(*self.trials.pairs)], 0.0)


@dataclass(frozen=True, eq=False)
class _MomentTrial:
    trials: Trials
    train: Moments
    judge: Floats  # the error is this quadratic form in [slopes, −1]

    def fit(self, features: Ints, near: LinearFit | None = None) -> LinearFit:
        columns, scatter = self.trials.columns(features), self.train.scatter
        penalty, pull = max(self.trials.penalty, LEAST_PENALTY * self.train.count), scatter[-1]
        weights = np.zeros(len(columns) + 1)  # about the means there is no intercept
        weights[1:] = solve_ridge(scatter[columns].take(columns, axis=1), pull[columns], penalty)
        loss = pull[-1] - weights[1:] @ (pull[columns] + penalty * weights[1:])
        return LinearFit(columns, weights[:, None], max(loss, 0.0))

    def importance(self, fit: LinearFit) -> Floats:
        owner, rows = self.trials.design.owner[fit.columns], self.train.count
        if self.trials.widths[owner].max(initial=1) == 1:
            variance = self.train.scatter.diagonal()[fit.columns] / rows
            return np.sqrt(variance) * np.abs(fit.weights[1:, 0])
        a, b = pairs_within(owner)
        covariance = self.train.scatter[fit.columns[a], fit.columns[b]] / rows
        noise = fit.loss / (rows + self.trials.penalty) ** 2
        return linear_importance(fit.weights[1:], owner, covariance, noise)

    def error(self, fit: LinearFit) -> float:
        slopes = np.zeros(len(self.judge))
        slopes[fit.columns], slopes[-1] = fit.weights[1:, 0], -1.0
        return max(float(slopes @ self.judge @ slopes), 0.0)


@dataclass(frozen=True, eq=False)
class _TreeTrial:
    model: str
    train: Dataset
    test: Dataset

    def fit(self, features: Ints, near: object = None) -> tuple[Ints, Model | None]:
        names = [self.train.names[j] for j in features]
        return features, fit_model(self.model, self.train.only(names)) if names else None

    def importance(self, fit: tuple[Ints, Model | None]) -> Floats:
        return np.zeros(0) if fit[1] is None else fit[1].importance

    def error(self, fit: tuple[Ints, Model | None]) -> float:
        (features, model), y = fit, self.test.y
        guessed = model.predict(self.test.x[:, features]) if model else guess(self.train, len(y))
        return row_losses(y, guessed).mean()
