"""The errors of all the subsets that lie one column away from a given one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.models.learners import TREES
from featsel_core.models.linear.moments import FoldMoments
from featsel_core.models.linear.rows import LinearFit
from featsel_core.models.linear.squares import LEAST_PENALTY
from featsel_core.models.subsets.trials import Trials
from featsel_core.work import each, parallel, threads


class Refitted:
    """For any model: one fit a neighbour, started from the fit of the subset itself."""

    def __init__(self, trials: Trials, folds: Sequence[int | None]) -> None:
        self.trials, self.folds = trials, folds
        self._last: dict[int | None, Any] = {}

    def errors(self, subset: Ints, moved: Ints, change: int) -> Floats:
        """Rows for `moved`, each added (change 1) or dropped (−1), by folds."""

        def in_fold(task: tuple[int | None, Ints]) -> list[float]:
            fold, share = task
            trial, near = self.trials.trial(fold), self._last.get(fold)
            if self.trials.model in ("logistic", "svm"):
                # An exact Hessian here saves more steps in the neighbours than it costs.
                start = replace(near, inverse_hessian=None) if isinstance(near, LinearFit) else None
                near = self._last[fold] = trial.fit(subset, start)

            def error(feature: int) -> float:
                features = np.append(subset, feature) if change > 0 else subset[subset != feature]
                return trial.error(trial.fit(np.sort(features), near))

            return each(error, share.tolist())

        # Trees start from nothing, so a fold's can be shared out, and no core waits for the last.
        shares = np.array_split(moved, threads() if self.trials.model in TREES else 1)
        errors = parallel(in_fold, product(self.folds, shares))
        return np.concatenate(errors).reshape(len(self.folds), -1).T


class Swept:
    """For least squares and ridge: all neighbours in all folds at once, from sums of squares.

    Each is one sweep away from the subset's own solution. That is solved afresh at every step, so
    rounding does not build up along a path through collinear columns.
    """

    def __init__(self, trials: Trials, moments: FoldMoments, validated: bool) -> None:
        self.trials = trials
        training = [train for train, _ in moments.folds] if validated else [moments.total]
        self.gram = np.array([rows.scatter for rows in training])
        for gram, rows in zip(self.gram, training, strict=True):
            gram.flat[:: len(gram) + 1] += max(trials.penalty, LEAST_PENALTY * rows.count)
        self.judge = moments.total.scatter[None]
        if validated:
            self.judge = np.array([test.seen_from(train) for train, test in moments.folds])

    def errors(self, subset: Ints, moved: Ints, change: int) -> Floats:
        """Rows for `moved`, each added (change 1) or dropped (−1), by folds."""
        inside, widths = self.trials.columns(subset), self.trials.widths[moved]
        wanted = np.append(self.trials.columns(moved), self.gram.shape[1] - 1)  # and the target
        right = self.gram[:, inside[:, None], wanted]
        if change < 0:  # those columns of the inverse, in place of their cross-products
            right[..., :-1] = inside[:, None] == wanted[:-1]
        solved = np.linalg.solve(self.gram[:, inside[:, None], inside], right).mT
        slopes = np.zeros((len(self.gram), len(moved), self.gram.shape[1]))
        slopes[..., -1] = -1.0
        for width in np.unique(widths):
            which = np.flatnonzero(widths == width)[:, None]
            terms = self.trials.design.starts[moved[which]] + np.arange(width)
            place = wanted.searchsorted(terms)
            lean = solved[:, place]  # folds, features, their terms, the subset's terms
            if change > 0:
                own = right.mT[:, place]
                pivot = self.gram[:, terms[:, :, None], terms[:, None]] - own @ lean.mT
                pull = self.gram[:, terms, -1:] - own @ solved[:, None, -1, :, None]
            else:
                within = np.searchsorted(inside, terms)
                pivot = solved[:, place[:, :, None], within[:, None]]
                pull = solved[:, -1, within, None]
            step = pull / pivot if width == 1 else np.linalg.solve(pivot, pull)
            slopes[:, which, inside] = solved[:, None, -1] - (step.mT @ lean)[:, :, 0]
            slopes[:, which, terms] = step[..., 0] if change > 0 else 0.0
        return np.maximum(np.vecdot(slopes @ self.judge, slopes), 0.0).T
