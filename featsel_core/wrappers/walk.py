"""A stepwise search under way: where it stands, the steps it took and the best of each size."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints, rounded
from featsel_core.models.learners import TREES
from featsel_core.models.linear.importance import beyond_chance
from featsel_core.models.linear.squares import added_squares
from featsel_core.models.subsets.criteria import Criterion
from featsel_core.models.subsets.neighbours import Refitted, Swept
from featsel_core.models.subsets.trials import Trials

ADD, DROP = 1, -1
PATIENCE = 4  # sizes past the best after which nothing better is expected


@dataclass(frozen=True, eq=False)
class Step:
    """One column added or dropped, and every candidate that was tried for it."""

    change: int  # ADD or DROP
    before: Ints  # the subset
    error_before: Floats  # by fold
    candidates: Ints
    errors: Floats  # candidates by folds; one column for an information criterion
    taken: int  # a position in `candidates`

    @property
    def moved(self) -> int:
        return int(self.candidates[self.taken])

    @property
    def after(self) -> Ints:
        if self.change == ADD:
            return np.sort(np.append(self.before, self.moved))
        return self.before[self.before != self.moved]


class Walk:
    """`validated` judges by held-out error, and otherwise by `criterion` on all rows.

    A step tries all its candidates if they can be swept, and else the `shortlist` most promising.
    """

    def __init__(
        self, trials: Trials, criterion: Criterion, validated: bool, start: Ints, shortlist: int
    ) -> None:
        self.trials, self.criterion, self.validated = trials, criterion, validated
        folds: list[int | None] = list(trials.folds) if validated else [None]
        moments = trials.moments
        self.neighbours = Swept(trials, moments, validated) if moments else Refitted(trials, folds)
        self.shortlist = len(trials.widths) if moments else shortlist
        self.shortened = False  # whether any step left candidates untried
        self._tree_importance: Floats | None = None
        error = np.array([trial.error(trial.fit(start)) for trial in map(trials.trial, folds)])
        self.subset = start
        self.error = error if validated else np.array([criterion.value(error[0], start)])
        self.steps: list[Step] = []
        self.best: dict[int, tuple[Ints, Floats]] = {}  # by size: the subset and its errors
        self._priced: dict[int, float] = {}
        self._remember()

    def look(self, candidates: Ints, change: int) -> Step:
        """The best step among `candidates`, not yet taken. Ties favour the earlier name."""
        if len(candidates) > self.shortlist:
            self.shortened = True
            candidates = np.sort(self.by_promise(candidates, change)[: self.shortlist])
        errors = self.neighbours.errors(self.subset, candidates, change)
        if not self.validated:
            errors = self.criterion.after(errors[:, 0], self.subset, candidates, change)[:, None]
        means = errors.mean(axis=1)
        tied = np.flatnonzero(means <= means.min() + self._rounding)
        taken = int(tied[0] if change == ADD else tied[-1])
        return Step(change, self.subset, self.error, candidates, errors, taken)

    def take(self, step: Step) -> None:
        self.subset, self.error = step.after, step.errors[step.taken]
        self.steps.append(step)
        self._remember()

    def improves(self, size: int, error: Floats) -> bool:
        """Whether `error` is lower than any seen at this size."""
        if size not in self.best:
            return True
        return bool(error.mean() < self.best[size][1].mean() - 100 * self._rounding)

    def best_size(self, priced: bool) -> int:
        """The size at the first lasting minimum; if `priced`, after allowing for luck."""
        values = self._priced if priced else {k: e.mean() for k, (_, e) in self.best.items()}
        best = min(values)
        for size in sorted(values):
            if size <= best + PATIENCE and values[size] < values[best]:
                best = size
        return best

    def by_promise(self, candidates: Ints, change: int) -> Ints:
        """`candidates`, the likeliest to be taken first, from one fit on all rows."""
        trials = self.trials
        if trials.model in TREES:
            if self._tree_importance is None:
                whole = trials.trial(None)
                self._tree_importance = whole.importance(whole.fit(np.arange(len(trials.widths))))
            worth = self._tree_importance[candidates]
        elif change == DROP:
            whole = trials.trial(None)
            worth = whole.importance(whole.fit(self.subset))[self.subset.searchsorted(candidates)]
        else:
            worth = self._score_tests()[candidates]
        return candidates[np.argsort(-change * rounded(worth), kind="stable")]

    def _score_tests(self) -> Floats:
        """How much of the present model's errors each feature explains, beyond its price."""
        trials, whole = self.trials, self.trials.on_rows(None)
        fit, terms = whole.fit(self.subset), trials.rows.terms
        responses = trials.responses()[trials.rows.order]
        errors = responses - whole.solver.predict(fit, terms).reshape(responses.shape)
        errors -= errors.mean(axis=0)
        gains, left = added_squares(terms, trials.design.starts, fit.columns, errors)
        noise = left / len(errors)
        if self.validated:
            return beyond_chance(gains, trials.widths, noise)
        outputs = max(responses.shape[1] - 1, 1)
        return gains * outputs - noise * self.criterion.costs

    def _remember(self) -> None:
        size, mean = len(self.subset), self.error.mean()
        if self.improves(size, self.error):
            self.best[size] = self.subset, self.error
            summed = mean * self.criterion.rows
            self._priced[size] = (
                self.criterion.value(summed, self.subset) if self.validated else mean
            )

    @property
    def _rounding(self) -> float:
        """Errors closer than this are equal."""
        if not self.validated:
            return 1e-9 * self.criterion.rows
        return 1e-9 * self.error.mean() + (self.criterion.floor or 0.0) / self.criterion.rows / 100
