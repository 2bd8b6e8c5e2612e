"""Recursive feature elimination: fit, drop the least important, and fit again."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.messages import Notice
from featsel_core.models.cost import fit_seconds, rows_for_search
from featsel_core.models.curve import Curve
from featsel_core.models.learners import SQUARES, TREES, model_for
from featsel_core.models.linear.squares import LEAST_PENALTY
from featsel_core.models.scoring import loss_name, output_count
from featsel_core.models.subsets.trials import Trial, Trials, is_compact
from featsel_core.options import option
from featsel_core.selection import Ranking
from featsel_core.work import each, parallel, stage
from featsel_core.wrappers.search import (
    SIZE,
    ModelSearch,
    SearchPath,
    eliminate,
    elimination_sizes,
    perfect_loss,
)

USUAL_STEP = 0.2
ONE_BY_ONE = 100  # the size below which a linear model drops single columns, unless told
MOST_INFLATION = 10  # of a coefficient's variance, by its likeness to other columns


@dataclass(frozen=True, kw_only=True)
class RFE(ModelSearch):
    title: ClassVar[str] = "Recursive feature elimination"
    summary: ClassVar[str] = (
        "Fits a model, drops the column that it leans on least, and repeats until none is left."
    )
    explanation: ClassVar[str] = r"""
A model is fitted to all the columns, the least important is dropped, and the model is fitted again.
The later a column goes, the higher it ranks. In a linear model a column's importance is the
standard deviation of what it adds to the prediction, $|\beta_j|\,s_j$ for a number; in a forest or
XGBoost it is how much the error on unseen rows grows when the column is shuffled.

To choose the size, the whole elimination is done again inside each fold, and each subset is scored
on the rows that the fold holds out. The default keeps the smallest size whose error is within one
standard error of the lowest.

Above 100 columns, and with tree models throughout, a fifth of those left goes at each step.

**Pitfalls**
- Least squares gives large, opposite coefficients to columns that say nearly the same, so its order
  changes from sample to sample. Ridge shares the credit, and the automatic model turns to it
  on such tables. *Stability* shows the two side by side.
- A column that is dropped never comes back.
- A linear model sees straight-line effects only. For curves and interactions use a forest.
- The lowest point of the curve was picked for being lowest. Compare gives an honest score.
"""

    step: float | None = option(
        None,
        "Share dropped at each step",
        "0 drops one column at a time. Automatic drops a fifth while over 100 are left.",
        span=(0.0, 0.9),
    )

    def rank(self, data: Dataset) -> Ranking:
        model = model_for(self.model, data)
        data, notices = rows_for_search(model, data, self.all_rows)
        pinned, free = self.searched(data)
        sizes = self.sizes(model, len(pinned) + len(free), len(pinned))
        with stage(0.0, 0.1):
            trials = Trials(data, model, self.penalty)
            notices += _steady(trials) if self.model is None and model == "ols" else []

        def run(fold: int | None) -> tuple[Ints, Floats]:
            return elimination(trials.trial(fold), pinned, free, sizes, scored=fold is not None)

        with stage(0.1, 1.0):  # fits from sums of squares are too small to gain from threads
            (order, _), *folds = (each if trials.moments else parallel)(run, [None, *trials.folds])
        errors = np.hstack([errors for _, errors in folds])
        curve = Curve(SIZE, np.array(sizes[::-1], dtype=float), loss_name(data), errors)
        path = SearchPath(
            names=data.names, order=order, curve=curve, good_enough=perfect_loss(data)
        )
        return self.ranking(path, notices)

    def sizes(self, model: str, largest: int, smallest: int) -> list[int]:
        """The sizes to pass through, falling. The user's size is among them."""
        sizes = elimination_sizes(largest, smallest, USUAL_STEP if self.step is None else self.step)
        if self.step is None and model not in TREES:
            sizes += range(smallest, min(largest, ONE_BY_ONE) + 1)
        if self.size is not None:
            sizes.append(min(self.size, largest))
        return sorted(set(sizes), reverse=True)

    def seconds(self, data: Dataset) -> float:
        model, runs = self.model or model_for(None, data), len(data.plan.splits) + 1
        data = rows_for_search(model, data, self.all_rows)[0]
        sizes = self.sizes(model, len(data.names), 0)
        if model in TREES:
            return runs * sum(fit_seconds(model, data, size) for size in sizes)  # with importance
        rows, terms = len(data.y), term_count(data)
        if model in SQUARES and is_compact(rows, terms):
            return 0.001 + 5e-9 * rows * terms + runs * len(sizes) * (4e-5 + 2.5e-9 * terms**2)
        dual = 7e-10 * rows * output_count(data)
        products = rows * terms * (dual if terms > rows else 1e-10 * terms)
        fits = sum(1e-4 + fit_seconds(model, data, size) for size in sizes)
        return runs / 2 * (products + fits) * (1.4 if model == "svm" else 1.0)


def _steady(trials: Trials) -> list[Notice]:
    """Turn least squares into ridge if some coefficients could grow large by cancelling."""
    rows, terms = len(trials.data.y), len(trials.design.owner)
    if trials.moments and terms < rows:
        correlation = trials.moments.total.scatter[:-1, :-1] / rows
        inflation = np.linalg.inv(correlation + LEAST_PENALTY * np.eye(terms)).diagonal()
        if np.all(inflation * correlation.diagonal() <= MOST_INFLATION):
            return []
    trials.model, trials.penalty = "ridge", float(min(terms, max(rows // 10, 1)))
    message = (
        "Some columns nearly repeat others, which would mislead least squares, so the model is "
        f"ridge with a penalty of {trials.penalty:,g}."
    )
    return [Notice("ridge_in_place", (), message)]


def elimination(
    trial: Trial, pinned: Ints, free: Ints, sizes: list[int], scored: bool = False
) -> tuple[Ints, Floats]:
    """The order of one elimination and, if `scored`, its held-out error by rising size."""
    fit: Any = None

    def judge(features: Ints) -> tuple[Floats, float]:
        nonlocal fit
        fit = trial.fit(features, fit)
        return trial.importance(fit), trial.error(fit) if scored else np.nan

    return eliminate(judge, pinned, free, sizes)
