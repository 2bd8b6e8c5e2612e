"""Stepwise selection: add or drop one column at a time."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from featsel_core.arrays import Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.messages import DataError, Notice
from featsel_core.models.cost import fit_seconds, rows_for_search
from featsel_core.models.curve import Curve
from featsel_core.models.learners import SQUARES, TREES, model_for
from featsel_core.models.scoring import loss_name
from featsel_core.models.subsets.criteria import CRITERIA, LIKELIHOOD_PENALTY, Criterion, is_wide
from featsel_core.models.subsets.trials import Trials, is_compact
from featsel_core.options import option
from featsel_core.selection import Ranking
from featsel_core.work import stage
from featsel_core.wrappers.search import (
    SIZE,
    ModelSearch,
    SearchPath,
    criterion_option,
    order_of_entry,
    perfect_loss,
)
from featsel_core.wrappers.walk import ADD, DROP, PATIENCE, Step, Walk

DIRECTIONS = {"forward": "Forward", "backward": "Backward", "both": "Both ways"}
MOST_BACKWARD_TERMS = 600
_USUAL_STEPS = 14  # of a search that stops early, for estimates of time and progress


@dataclass(frozen=True, eq=False, kw_only=True)
class StepwisePath(SearchPath):
    steps: list[Step]
    fold_rows: Ints  # how many rows each fold holds out

    def candidates(self, step: int, *, summed: bool = False) -> pd.DataFrame:
        """Every candidate's error at a step (from 0), best first: by fold, then the mean.

        `summed` adds the error over a fold's rows, which for a number is the sum of squares.
        An information criterion has no folds, and gives one column.
        """
        at = self.steps[step]
        index = pd.Index([self.names[j] for j in at.candidates], name="column")
        if at.errors.shape[1] == 1:
            table = pd.DataFrame({self.curve.measure: at.errors[:, 0]}, index)
        else:
            folds = [f"fold {number + 1}" for number in range(len(self.fold_rows))]
            errors = at.errors * self.fold_rows if summed else at.errors
            table = pd.DataFrame(errors, index, folds).assign(mean=errors.mean(axis=1))
        others = np.arange(len(index)) != at.taken
        return table.iloc[np.lexsort((at.errors.mean(axis=1), others))]


@dataclass(frozen=True, kw_only=True)
class Stepwise(ModelSearch):
    title: ClassVar[str] = "Stepwise"
    summary: ClassVar[str] = "Adds, or drops, the one column that helps most, again and again."
    explanation: ClassVar[str] = r"""
**Forward** starts from no column, tries each one that is still out, and adds the one that gives
the lowest error. **Backward** starts from all and drops the one that is missed least. **Both
ways** goes forward, and after each step drops a column whenever that beats the best subset seen
at the smaller size.

The error is that on held-out folds (**cross-validation**), or the misfit on all $n$ rows plus a
price for each of the $d$ coefficients:

$$
\text{AIC} = D + 2d \qquad \text{BIC} = D + d\log n \qquad
\text{extended BIC} = \text{BIC} + 2\log\binom{p}{k}
$$

$D$ is $n\log(\text{mean squared error})$ or, for classes, twice the summed log loss. Extended BIC
also pays for having chosen $k$ columns out of $p$, so it stays sound on wide tables. These three
keep their lowest point. Cross-validation keeps the smallest subset within one standard error of
the lowest, among the sizes that gain more than the luckiest of that many subsets would.

**Pitfalls**
- The same folds choose the columns and score them, so the curve flatters. Compare gives an honest
  score.
- One step at a time can miss the best subset, and columns that only help together.
- Of two columns that say the same, one enters and the other then looks useless.
- P-values from a model fitted to the chosen columns are too small.
"""

    direction: str = option("forward", "Direction", choices=DIRECTIONS)
    criterion: str = criterion_option()

    def rank(self, data: Dataset) -> Ranking:
        model = model_for(self.model, data)
        data, notices = rows_for_search(model, data, self.all_rows)
        pinned, free = self.searched(data)
        validated, everything = self.criterion == "cv", np.union1d(pinned, free)
        penalty = self.penalty if validated or model != "logistic" else LIKELIHOOD_PENALTY
        with stage(0.0, 0.05):
            trials = Trials(data, model, penalty)
            if self.direction == "backward":
                _check_backward(trials.widths[everything].sum(), data)
            criterion = Criterion.of(self.criterion, trials, pinned, free)
            start = everything if self.direction == "backward" else pinned
            walk = Walk(trials, criterion, validated, start, self._shortlist(model))
        # The luck in a search's own curve is allowed for, unless its very lowest point is wanted.
        priced = validated and (self.rule == "one_se" or is_wide(len(free), len(data.y)))
        with stage(0.05, 1.0):
            if self.direction == "backward":
                _go_backward(walk, free)
            else:
                self._go_forward(walk, pinned, free, priced)

        sizes = sorted(walk.best)
        subsets = {size: walk.best[size][0] for size in sizes}
        order, unreached = order_of_entry(subsets, everything)
        errors = np.array([walk.best[size][1] for size in sizes])
        measure = loss_name(data) if validated else CRITERIA[self.criterion]
        path = StepwisePath(
            names=data.names,
            order=np.append(order, walk.by_promise(unreached, ADD)) if len(unreached) else order,
            curve=Curve(SIZE, np.array(sizes, dtype=float), measure, errors),
            subsets=subsets,
            most=walk.best_size(priced) if priced else None if validated else len(data.y) // 2,
            good_enough=perfect_loss(data) if validated else -np.inf,
            steps=walk.steps,
            fold_rows=np.array([len(test) for _, test in data.plan.splits]),
        )
        notices += [*criterion.notices, *_shortcuts(walk, sizes[-1], everything)]
        return self.ranking(path, notices)

    def seconds(self, data: Dataset) -> float:
        model = self.model or model_for(None, data)
        data = rows_for_search(model, data, self.all_rows)[0]
        features, terms = len(data.names), term_count(data)
        steps = features if self.direction == "backward" else self._length(data, model)
        if self.direction == "backward" and terms > min(MOST_BACKWARD_TERMS, len(data.y)):
            return 0.0  # it is refused
        folds = len(data.plan.splits) if self.criterion == "cv" else 1
        passes = 2 if self.direction == "both" else 1
        if model in SQUARES and is_compact(len(data.y), terms):
            sweeps = terms**2 * (features + terms * steps / max(features, 1))
            return 5e-9 * len(data.y) * terms + passes * steps * (2e-4 + 4e-11 * folds * sweeps)
        fits = passes * steps * min(features - steps / 2, self._shortlist(model)) * folds
        shortlists = steps * (1e-3 + 2e-9 * data.x.size)
        return (shortlists + fits * fit_seconds(model, data, steps / 2)) / min(folds, 1.7)

    def _shortlist(self, model: str) -> int:
        return 20 if model in TREES else 10 if self.criterion == "ebic" else 50

    def _goes_all_the_way(self, data: Dataset, model: str) -> bool:
        """Whether the path to all columns is so cheap that it is worth having."""
        features, terms = len(data.names), term_count(data)
        if model in SQUARES:
            return features <= (20 if self.criterion == "ebic" else 100)
        if model in TREES or self.criterion == "ebic" or self.size is not None:
            return False
        work = len(data.y) * max(len(data.classes) - 1, 1) * features * terms
        return features <= self._shortlist(model) and work <= 1e7

    def _length(self, data: Dataset, model: str) -> int:
        """How many steps forward to expect."""
        if self._goes_all_the_way(data, model):
            return len(data.names)
        return min(len(data.names), _USUAL_STEPS if self.size is None else self.size)

    def _go_forward(self, walk: Walk, pinned: Ints, free: Ints, priced: bool) -> None:
        data, model = walk.trials.data, walk.trials.model
        to_the_end, expected = self._goes_all_the_way(data, model), self._length(data, model)
        outside = np.zeros(len(data.names), dtype=bool)
        while len(walk.subset) < len(pinned) + len(free):
            size = len(walk.subset)
            if not to_the_end:
                last = walk.best_size(priced) + PATIENCE if self.size is None else self.size
                if size >= last:
                    return
                expected = max(expected, last)
            outside[free], outside[walk.subset] = True, False
            with stage(size / expected, (size + 1) / expected):
                walk.take(walk.look(np.flatnonzero(outside), ADD))
                if self.direction == "both":
                    _step_back(walk, pinned)


def _go_backward(walk: Walk, free: Ints) -> None:
    for left in range(len(free), 0, -1):
        with stage(1 - (left / len(free)) ** 2, 1 - ((left - 1) / len(free)) ** 2):
            walk.take(walk.look(np.intersect1d(walk.subset, free), DROP))


def _step_back(walk: Walk, pinned: Ints) -> None:
    """Drop columns for as long as that gives the best subset yet of the smaller size."""
    staying = np.append(pinned, walk.steps[-1].moved)
    while len(walk.subset) > len(pinned) + 2:
        step = walk.look(np.setdiff1d(walk.subset, staying), DROP)
        if not walk.improves(len(walk.subset) - 1, step.errors[step.taken]):
            return
        walk.take(step)


def _check_backward(terms: int, data: Dataset) -> None:
    if terms >= len(data.y) - 1:
        problem = f"which {len(data.y):,} rows cannot determine"
    elif terms > MOST_BACKWARD_TERMS:
        problem = "too many to drop one by one"
    else:
        return
    raise DataError(
        f"A backward search starts from all {terms:,} coefficients, {problem}. "
        'Search forward (direction="forward"), or use RFE.'
    )


def _shortcuts(walk: Walk, reached: int, searched: Ints) -> list[Notice]:
    notices = []
    if walk.shortened:
        message = (
            f"Each step tried the {walk.shortlist} columns that a quick test found most "
            "promising, and not every column."
        )
        notices.append(Notice("shortlist", (), message))
    if reached < len(searched):
        message = (
            f"The search stopped at size {reached:,}. The other columns are ranked by their "
            "promise as the next step; set “Size to search for” in the settings to search further."
        )
        notices.append(Notice("stopped_early", (), message))
    return notices
