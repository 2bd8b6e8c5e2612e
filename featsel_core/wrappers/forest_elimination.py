"""Backward elimination by a random forest's out-of-bag importance and error."""

from dataclasses import dataclass

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.cost import rows_for_search
from featsel_core.models.curve import Curve
from featsel_core.models.scoring import guess
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.forest import (
    enough_trees,
    forest_seconds,
    judge_forest,
    trees_option,
)
from featsel_core.models.trees.groves import Settings, out_of_bag
from featsel_core.models.trees.growing import steady_leaf
from featsel_core.models.trees.permutation import MOST_BLOCKS
from featsel_core.options import option
from featsel_core.selection import Ranking
from featsel_core.wrappers.search import (
    RULES,
    SIZE,
    Search,
    SearchPath,
    eliminate,
    elimination_sizes,
)

LEAST_TREES = 200


@dataclass(frozen=True, kw_only=True)
class ForestElimination(Search):
    title = "Forest elimination"
    summary = "Drops a random forest's weakest columns, again and again, and keeps the best set."
    explanation = r"""
1. Grow a random forest. Rank the columns by how much shuffling each one worsens the trees'
   predictions for their **out-of-bag** rows, those that they never saw.
2. Drop a share of the columns, the weakest, and grow a new forest. Repeat down to the fewest asked.
3. Keep the set with the lowest out-of-bag error: the mean of $(y - \hat y)^2$ or, for classes, the
   Brier score $\sum_k (y_k - \hat p_k)^2$, which also counts how sure the forest was.

With groups, time or folds of your own, held-out folds stand in for out-of-bag rows.

The same rows choose the columns and measure the error, so the curve flatters small sets, greatly
so on a wide table. Only the first forest had no choice made for it. Unless that one clearly beats
guessing, no more columns are kept than it found clearly useful. Compare gives an honest score.
"""

    rule: str = option(
        "best",
        "Size chosen by its error",
        "Errors within one standard error of the best are too close to tell apart.",
        choices=RULES,
    )
    share: float = option(
        0.2,
        "Share dropped at each step",
        "At least one column goes.",
        span=(0.0, 0.9),
        limits=(0, 1),
    )
    smallest: int = option(
        1,
        "Fewest columns to try",
        "No column at all is always tried too.",
        span=(1, 50),
        limits=(1, 100_000),
    )
    trees: int | None = trees_option(
        f"In each forest. Automatic is {LEAST_TREES}, and more while the table is very wide."
    )

    def rank(self, data: Dataset) -> Ranking:
        pinned, free = self.searched(data)
        data, notices = rows_for_search("forest", data, self.all_rows)
        coded, sizes = Coded.of(data), self._sizes(len(pinned), len(free))
        guessed = np.array(
            [
                _error(data.y[test], guess(data.take(train), len(test)))
                for train, test in data.plan.splits
            ]
        )
        clear = np.zeros(len(data.names), dtype=bool)  # in the first forest

        def judge(columns: Ints) -> tuple[Floats, Floats]:
            if not len(columns):
                return np.zeros(0), guessed
            settings = Settings(self._trees(data, len(columns)), min_leaf=steady_leaf(len(data.y)))
            first = len(columns) == sizes[0]  # the only one whose standard errors are needed
            blocks = MOST_BLOCKS if first else 1
            left = coded if len(columns) == len(data.names) else coded.only(columns)
            verdict = judge_forest(data, left, settings, predict=True, blocks=blocks)
            if first:
                clear[columns] = verdict.permutation.clear()
            errors = [
                _error(data.y[test], verdict.predictions[test]) for _, test in data.plan.splits
            ]
            return verdict.permutation.mean, np.array(errors)

        order, errors = eliminate(judge, pinned, free, sizes)
        rows = "out-of-bag rows" if out_of_bag(data) else Curve.rows
        measure = "Brier score" if data.classes else "Mean squared error"
        curve = Curve(SIZE, np.array(sizes[::-1], dtype=float), measure, errors, rows=rows)
        beats_guessing = _clearly_lower(errors[-1], errors[0])
        most = None if beats_guessing else len(pinned) + int(clear[free].sum())
        return self.ranking(
            SearchPath(names=data.names, order=order, curve=curve, most=most), notices
        )

    def seconds(self, data: Dataset) -> float:
        sizes, classes = self._sizes(0, len(data.names)), len(data.classes)
        rows = len(rows_for_search("forest", data, self.all_rows)[0].y)
        leaf = steady_leaf(rows)
        return sum(forest_seconds(rows, k, classes, self._trees(data, k), leaf) for k in sizes)

    def _trees(self, data: Dataset, features: int) -> int:
        return self.trees or enough_trees(len(data.y), features, LEAST_TREES)

    def _sizes(self, pinned: int, free: int) -> list[int]:
        """Falling, through the size asked for if there is one, to the pinned columns alone."""
        sizes = elimination_sizes(pinned + free, max(self.smallest, pinned), self.share)
        return sorted({*sizes, pinned, min(self.size or pinned, sizes[0])}, reverse=True)


def _error(y: Floats, predicted: Floats) -> float:
    """The mean squared error, of the probabilities if there are classes."""
    actual = y if predicted.ndim == 1 else y[:, None] == np.arange(predicted.shape[1])
    return float(np.sum((actual - predicted) ** 2) / len(y))


def _clearly_lower(errors: Floats, others: Floats) -> bool:
    """By three standard errors of the difference across folds."""
    gain = Curve(SIZE, np.zeros(1), "", (others - errors)[None])
    return len(errors) > 2 and bool(gain.mean[0] > 3 * gain.standard_error[0])
