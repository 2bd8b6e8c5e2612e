"""One set of rows followed down the lasso's path, each penalty starting from the last fit."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.models.descent import Bowl, assess, descend, stiffness
from featsel_core.models.groups import Groups
from featsel_core.models.losses import evaluate, softmax_gram, weighted_gram
from featsel_core.models.moments import Moments
from featsel_core.models.path import held_out_error
from featsel_core.work import report

_SPARE_GROUPS = 100  # at zero, but near enough to entering to be worth working on
_MOST_STEPS = 200
_MOST_COUPLED = 1200  # coefficients; with more, the classes share one curvature


@dataclass(frozen=True, eq=False)
class Stretch:
    """The fits at a few neighbouring penalties."""

    used: Ints  # the terms that may be away from zero
    coefficients: Floats  # penalties by those terms by outputs
    intercepts: Floats
    errors: Floats  # on the held-out rows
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
        self.gram = train.scatter[:-1, :-1] / train.count
        self.stiff = stiffness(self.gram, groups.starts)
        self.gradient = -train.scatter[-1:, :-1] / train.count
        self.beta = np.zeros_like(self.gradient)

    def follow(self, l1: Floats, l2: Floats, tolerances: Floats) -> Stretch:
        fits, misses = np.empty((len(l1), len(self.gram), 1)), np.empty(len(l1))
        state = (self.beta, self.gradient, self.groups.starts, self.groups.weights)
        for at, aim in enumerate(zip(l1, l2, tolerances, strict=True)):
            misses[at] = descend(self.gram, 1.0, self.stiff, *state, *aim)
            fits[at] = self.beta.T
            report(at / len(l1))
        intercepts = self.train.mean[-1] - self.train.mean[:-1] @ fits
        errors = held_out_error(self.train, self.test, fits)
        return Stretch(np.arange(len(self.gram)), fits, intercepts, errors, misses)

    def pulls(self) -> Floats:
        return self.groups.norms(self.gradient.T) / self.groups.weights


class RowFit:
    """Proximal Newton steps on a working set of groups, for classes and for wide tables.

    The curvature is formed again only when the steps lost to its age have cost as much; until
    then it is rescaled to what the last step met. Rows are weighed, so no fold copies the table.
    """

    def __init__(
        self,
        terms: Floats,
        responses: Floats,
        logistic: bool,
        groups: Groups,
        split: tuple[Ints, Ints],
    ) -> None:
        self.columns, self.responses, self.logistic = terms.T, responses, logistic
        self.groups, self.training, self.held_out = groups, *np.zeros((2, len(terms)))
        self.training[split[0]], self.held_out[split[1]] = 1 / len(split[0]), 1 / len(split[1])
        self.residuals, self.curvature = np.empty_like(responses), np.empty(len(terms))
        self.working = np.zeros(len(groups.sizes), dtype=bool)
        self.used = np.empty(0, dtype=np.int64)
        self.beta = _empty_model(responses @ self.training, logistic)[:, None]
        self.loss, self.error, self.gradient = self._evaluate(self.beta)
        self._work_on(self.pulls())

    def follow(self, l1: Floats, l2: Floats, tolerances: Floats) -> Stretch:
        fits, (errors, misses) = [], np.empty((2, len(l1)))
        for at, aim in enumerate(zip(l1, l2, tolerances, strict=True)):
            report(at / len(l1))
            misses[at] = self._solve(*aim)
            while not self.working.all():
                pulls = self.pulls()
                if pulls[~self.working].max() <= l1[at] + tolerances[at] + misses[at]:
                    break
                self._work_on(pulls)
                misses[at] = self._solve(*aim)
            errors[at] = self.error
            fits.append((self.used, self.beta))
        used = np.unique(np.concatenate([terms for terms, _ in fits]))
        coefficients = np.zeros((len(fits), len(used), len(self.beta)))
        for row, (terms, beta) in zip(coefficients, fits, strict=True):
            row[np.searchsorted(used, terms)] = beta.T[:-1]
        intercepts = np.array([beta[:, -1] for _, beta in fits])
        return Stretch(used, coefficients, intercepts, errors, misses)

    def pulls(self) -> Floats:
        return self.groups.norms(self.columns @ self.residuals.T) / self.groups.weights

    def _work_on(self, pulls: Floats) -> None:
        """Keep the groups that are away from zero, and add those that are nearest to leaving it."""
        groups, beta = self.groups, np.zeros((len(self.beta), len(self.columns) + 1))
        beta[:, np.append(self.used, -1)] = self.beta
        working = groups.norms(beta.T[:-1]) > 0
        waiting = np.flatnonzero(~working)
        if len(waiting) > _SPARE_GROUPS:
            waiting = waiting[np.argpartition(-pulls[waiting], _SPARE_GROUPS)[:_SPARE_GROUPS]]
        working[waiting] = True
        self.working, self.used = working, np.flatnonzero(working[groups.owner])
        self.starts = np.cumsum(np.concatenate([[0], groups.sizes[working], [1]]))
        self.weights = np.append(groups.weights[working], 0.0)
        self.beta = beta.take(np.append(self.used, -1), axis=1)
        self.loss, self.error, self.gradient = self._evaluate(self.beta)
        self._shape_bowl()

    def _solve(self, l1: float, l2: float, tolerance: float) -> float:
        penalty = (self.starts, self.weights, l1, l2)
        cost, miss = assess(self.beta, self.gradient, *penalty)
        recent = [self.loss + cost]
        for _ in range(_MOST_STEPS):
            if miss <= tolerance:
                break
            report(0.0)
            if self.lost_steps > self.bowl.cost:
                self._shape_bowl()
            inner = max(tolerance / 2, miss / 50 if self.logistic else 0.0)
            beta, expected = self.bowl.minimum(self.beta, self.gradient, l1, l2, inner)
            loss, error, gradient = self._evaluate(beta)
            cost, new_miss = assess(beta, gradient, *penalty)
            if loss + cost > max(recent[-5:]) * (1 + 1e-12):
                self.bowl.scale *= 3  # the step overshot
                self._evaluate(self.beta)
                continue
            step = beta - self.beta
            met, foreseen = (np.vdot(step, slope - self.gradient) for slope in (gradient, expected))
            if met > 0 and foreseen > 0:
                self.bowl.scale *= max(float(met / foreseen), 0.1)
            self.beta, self.gradient, self.loss, self.error = beta, gradient, loss, error
            self.lost_steps += new_miss > tolerance
            recent.append(loss + cost)
            miss = new_miss
        return miss

    def _evaluate(self, beta: Floats) -> tuple[float, float, Floats]:
        """The loss, the held-out error and the gradient; it also sets the rows' residuals."""
        gradient = np.empty_like(beta)
        model = (self.columns, self.used, beta, self.responses, self.logistic)
        filled = (gradient, self.residuals, self.curvature)
        return *evaluate(*model, self.training, self.held_out, *filled), gradient

    def _shape_bowl(self) -> None:
        outputs, size = self.beta.shape
        if outputs > 1 and outputs * size <= min(_MOST_COUPLED, len(self.curvature)):
            shares = self.residuals + self.responses * self.training
            gram = softmax_gram(self.columns, self.used, shares)
        else:
            gram = weighted_gram(self.columns, self.used, self.curvature / max(outputs - 1, 1))
        self.bowl, self.lost_steps = Bowl(gram, self.starts, self.weights, outputs), 0


def _empty_model(means: Floats, logistic: bool) -> Floats:
    """The intercepts that predict the mean, or the classes' shares."""
    if not logistic:
        return means
    shares = np.clip(means, 1e-12, 1 - 1e-12)
    return np.log(shares / (1 - shares) if len(shares) == 1 else shares)
