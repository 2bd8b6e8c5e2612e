"""One decision tree: the columns that it asks about, and whether they help on unseen rows."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from featsel_core.data.dataset import Dataset
from featsel_core.embedded.trees import (
    TreeMethod,
    TreeScores,
    criterion_option,
    depth_option,
    error_rise,
    impurity_measures,
    leaf_option,
)
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.growing import Limits, grow, steady_leaf
from featsel_core.models.trees.permutation import alongside, fold_shuffles, folds_needed
from featsel_core.models.trees.tree import MOST_BINS, Tree


@dataclass(frozen=True, kw_only=True)
class DecisionTree(TreeMethod):
    title = "Decision tree"
    summary = "Does one tree of yes-or-no questions need the column?"
    explanation = r"""
The tree splits the rows in two by the question that leaves the halves least mixed, then splits
each half, and so on. With class shares $p_k$, "mixed" is the **Gini impurity** $1 - \sum p_k^2$ or
the **entropy** $-\sum p_k \log_2 p_k$, whose fall is the information gain. For a numeric target it
is the variance. A category splits into two sets of levels, and gaps go where they fit best.

- **Permutation** ranks by default. A tree is grown without each fold, and each column is shuffled
  among that fold's rows. The score is how much worse the predictions get, and a column is kept if
  that is clearly above zero.
- **Impurity** is the column's share of all the impurity removed, and **splits** is how often the
  tree asks about it. Both flatter columns with many values, even pure noise.

One tree is easy to read but unsteady: a few other rows can give another tree, and of two similar
columns it uses one. A random forest gives a steadier ranking.
"""
    measures: ClassVar = {"permutation": "Permutation", "impurity": "Impurity", "splits": "Splits"}
    most_rows = 200_000

    criterion: str = criterion_option()
    max_depth: int | None = depth_option()
    min_leaf: int | None = leaf_option(
        "Automatic is a quarter of the square root of the rows. 1 grows the tree in full."
    )

    def fit(self, data: Dataset) -> TreeScores:
        coded, leaf = Coded.of(data, MOST_BINS), self.min_leaf or steady_leaf(len(data.y))
        fit = partial(grow, coded, limits=Limits(self.criterion, self.max_depth, leaf))
        shuffled = partial(fold_shuffles, data, coded, fit)
        whole, permutation = alongside(partial(fit, np.arange(len(data.y))), shuffled, data)
        by_feature = partial(whole.by_feature, len(data.names))
        return TreeScores(
            permutation=permutation,
            loss=error_rise(data),
            measures=impurity_measures(by_feature(whole.gain), by_feature()),
            learned=len(whole.tests) > 1,
            tree=Tree.of(whole, coded.bins, coded.in_own_units(whole.value)),
        )

    def seconds(self, data: Dataset) -> float:
        fits = 1 + len(folds_needed(data))
        cells = self.rows_used(data) * len(data.names)
        return 0.003 + 1.7e-8 * (1 + fits) * cells * (1 + len(data.classes) / 10)
