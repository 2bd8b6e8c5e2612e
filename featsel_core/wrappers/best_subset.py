"""Best subset selection: the best of all subsets at each size."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.messages import DataError, Notice
from featsel_core.models.cost import fit_seconds, rows_for_search
from featsel_core.models.curve import Curve
from featsel_core.models.learners import model_for
from featsel_core.models.scoring import loss_name
from featsel_core.models.subsets.branch_and_bound import MOST_FEATURES, TooManyNodes
from featsel_core.models.subsets.criteria import CRITERIA, LIKELIHOOD_PENALTY, Criterion
from featsel_core.models.subsets.exact import ExactProblem
from featsel_core.models.subsets.trials import Trials, is_compact
from featsel_core.options import option
from featsel_core.selection import Ranking
from featsel_core.work import parallel, report, stage
from featsel_core.wrappers.search import (
    SIZE,
    Search,
    SearchPath,
    criterion_option,
    order_of_entry,
    perfect_loss,
)

MOST_NODES = 20_000_000  # some seconds of one search, past which it is narrowed
ALWAYS_EXACT = 18  # so few columns cannot take long


@dataclass(frozen=True, eq=False, kw_only=True)
class BestSubsetPath(SearchPath):
    """With forward stepwise by the same measure of fit beside it, size for size."""

    forward: Ints  # its order of entry, the pinned columns first
    explained: Floats  # R² on all rows of the best subset at each of `sizes`
    explained_forward: Floats

    def forward_columns(self, size: int) -> list[str]:
        return [self.names[j] for j in self.forward[:size]]

    def beside_forward(self) -> pd.DataFrame:
        """A row a size: the two fits, and the columns on which the two subsets differ."""
        pairs = [({*self.columns(size)}, {*self.forward_columns(size)}) for size in self.sizes]
        columns = {
            "best R²": self.explained,
            "forward R²": self.explained_forward,
            "only in best": [", ".join(sorted(best - forward)) for best, forward in pairs],
            "only in forward": [", ".join(sorted(forward - best)) for best, forward in pairs],
        }
        return pd.DataFrame(columns, pd.Index(self.sizes, name="size"))


@dataclass(frozen=True, kw_only=True)
class BestSubset(Search):
    title: ClassVar[str] = "Best subset"
    summary: ClassVar[str] = "Finds, for each size, the very best of all sets of that many columns."
    explanation: ClassVar[str] = r"""
Of all $\binom{p}{k}$ ways to pick $k$ of $p$ columns, this finds the one with the least squared
error, for every $k$. Branch and bound makes that possible: dropping a column never improves the
fit, so once a set fits worse than a smaller one already found, none of its parts need be tried.
A category pays for each of its levels, so that many levels earn nothing.

To choose the size, the whole search is done again inside each fold and scored on the rows held
out, and the smallest size within one standard error of the lowest error is kept. AIC and BIC need
one search only, and keep their lowest point.

For classes the search is exact for least squares on the classes' indicators, which for two classes
is linear discriminant analysis. Logistic regression then scores each size.

**Pitfalls**
- The best fit to these rows is not the best on new ones. With weak signals, stepwise or the lasso
  often predict as well or better.
- The best set of one size need not hold the best set of the size before.
- The time can double with every few columns, so a wide table is first narrowed by forward steps.
  The answer is then exact only among the columns that were left.
"""

    criterion: str = criterion_option()
    widest: int | None = option(
        None,
        "Most columns to search",
        "A wider table is first narrowed by forward steps. Automatic searches up to 40 columns "
        "whole (30 with many classes or levels), and narrows to 25 or 18 if there are more or the "
        "search proves slow. A number set here is searched whole, which can take hours.",
        span=(5, MOST_FEATURES),
        limits=(1, MOST_FEATURES),
    )

    def rank(self, data: Dataset) -> Ranking:
        data, notices = rows_for_search(model_for(None, data), data, self.all_rows)
        pinned, free = self.searched(data)
        most = self._reach(data, len(pinned), len(free))
        while True:
            try:
                return self._rank_among(most, data, notices)
            except TooManyNodes:
                most = 25 if most > 25 else ALWAYS_EXACT

    def _rank_among(self, most: int, data: Dataset, notices: list[Notice]) -> Ranking:
        """Exact among the `most` free columns that forward steps take."""
        most_nodes = np.inf if self.widest or most <= ALWAYS_EXACT else MOST_NODES
        (pinned, free), validated = self.searched(data), self.criterion == "cv"
        with stage(0.0, 0.1):
            trials = Trials(data, model_for(None, data), 1.0 if validated else LIKELIHOOD_PENALTY)
            criterion = Criterion.of(self.criterion, trials, pinned, free)
            prices = 2.0 * max(len(data.classes) - 1, 1) * trials.widths
            problem = ExactProblem(trials, pinned, free, prices if validated else criterion.costs)
        if self.size is not None and len(pinned) + most < min(self.size, len(pinned) + len(free)):
            raise DataError(
                f"An exact search of this table can reach {len(pinned) + most} columns at most. "
                "Keep fewer, raise the most columns to search (widest=), or use Stepwise."
            )

        def search(fold: int | None) -> tuple[list[Ints], Floats]:
            rows = problem.rows(fold)
            with stage(0.0, 0.2):
                pool = problem.forward(rows, most)[0] if most < len(free) else free
            with stage(0.2, 0.8):
                subsets = problem.best(rows, np.sort(pool), most_nodes)
            with stage(0.8, 1.0):
                needless = validated and fold is None
                return subsets, np.empty(0) if needless else _errors(trials, fold, subsets)

        with stage(0.1, 0.95):
            (subsets, losses), *folds = parallel(
                search, [None, *trials.folds][: None if validated else 1]
            )
        if validated:
            measure, errors = loss_name(data), np.column_stack([errors for _, errors in folds])
        else:
            measure = CRITERIA[self.criterion]
            errors = np.array([*map(criterion.value, losses, subsets)])[:, None]
        with stage(0.95, 1.0):
            rows = problem.rows(None)
            forward, rest = problem.forward(rows, most)
        forward, by_size = np.append(pinned, forward), {len(subset): subset for subset in subsets}
        path = BestSubsetPath(
            names=data.names,
            order=np.append(order_of_entry(by_size, forward)[0], rest),
            curve=Curve(SIZE, np.array(list(by_size), dtype=float), measure, errors),
            subsets=by_size,
            most=None if validated else len(data.y) // 2,
            good_enough=perfect_loss(data) if validated else -np.inf,
            forward=forward,
            explained=np.array([problem.share_explained(rows, subset) for subset in subsets]),
            explained_forward=np.array(
                [problem.share_explained(rows, forward[:k]) for k in by_size]
            ),
        )
        return self.ranking(path, [*notices, *criterion.notices, *_caveats(data, len(free), most)])

    def seconds(self, data: Dataset) -> float:
        data = rows_for_search(model_for(None, data), data, self.all_rows)[0]
        reach, terms = self._reach(data, 0, len(data.names)), term_count(data)
        runs = (len(data.plan.splits) + 1) / 1.7 if self.criterion == "cv" else 1
        width = terms / (len(data.names) or 1)
        outputs = max(len(data.classes) - 1, 1)
        blur = np.clip(100 * outputs / len(data.y), 1, 10)  # with few rows, all columns look alike
        search = 1.3e-6 * 1.28**reach * width**2 * outputs * blur
        fits = reach * fit_seconds("logistic", data, reach / 2) if data.classes else 0.0
        compact = is_compact(len(data.y), terms)
        forward = reach * (5e-8 * terms**2 if compact else 2e-9 * data.x.size)
        return 5e-9 * len(data.y) * terms + runs * (0.001 + search + fits + forward)

    def _reach(self, data: Dataset, pinned: int, free: int) -> int:
        """How many of the free columns to search exactly."""
        terms = term_count(data)
        # Bounds cut little with many classes or levels, and nothing if a subset fits every row.
        hard = len(data.classes) > 2 or terms > 2.5 * len(data.names)
        saturated = terms >= min(len(train) for train, _ in data.plan.splits) - 1 and free > 15
        if free <= (self.widest or (30 if hard else 40)) and not saturated:
            return free
        return min(self.widest or 25, free, max(len(data.y) // 3 - pinned, 5))


def _errors(trials: Trials, fold: int | None, subsets: list[Ints]) -> Floats:
    trial, fit, errors = trials.trial(fold), None, list[float]()
    for subset in subsets:
        report(len(errors) / len(subsets))
        fit = trial.fit(subset, fit)
        errors.append(trial.error(fit))
    return np.array(errors)


def _caveats(data: Dataset, free: int, searched: int) -> list[Notice]:
    notices = []
    if searched < free:
        message = (
            f"{free:,} columns are too many for an exact search of this table. Forward steps "
            f"chose {searched}, and each subset is the best among those only."
        )
        notices.append(Notice("narrowed", (), message))
    if data.classes:
        message = (
            "For classes, “best” means best for least squares, which is close to logistic "
            "regression but not the same. Logistic regression gives the error shown."
        )
        notices.append(Notice("least_squares_on_classes", (), message))
    return notices
