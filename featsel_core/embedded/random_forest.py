"""A random forest, with permutation importance beside impurity and split counts."""

from dataclasses import dataclass
from typing import ClassVar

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
from featsel_core.models.trees.forest import (
    enough_trees,
    forest_seconds,
    judge_forest,
    trees_option,
)
from featsel_core.models.trees.groves import Settings
from featsel_core.options import option

LEAST_TREES = 200


@dataclass(frozen=True, kw_only=True)
class RandomForest(TreeMethod):
    title = "Random forest"
    summary = "Do hundreds of trees predict worse when the column is shuffled?"
    explanation = r"""
Each tree grows on rows drawn at random with replacement, and each of its splits chooses among a
few random columns. The third of the rows that a tree never saw are its **out-of-bag** rows.

- **Permutation**, the mean decrease in accuracy, ranks by default:
  $\frac{1}{T}\sum_t (e_t^{\text{shuffled}} - e_t)$, where $e_t$ is tree $t$'s error on its
  out-of-bag rows. A column is kept if this is clearly above zero, allowing for the number of
  columns. With groups, time or folds of your own, held-out folds stand in for out-of-bag rows.
- **Impurity**, the mean decrease in impurity, is the column's share of what all splits do to
  separate the target. **Splits** counts them. Both come from the rows that the trees were grown
  on, so a column of noise with many values scores well.

A forest sees curves and columns that matter only together. Columns that repeat each other share
their importance, and all are kept: forest elimination looks for a small set.
"""
    measures: ClassVar = {"permutation": "Permutation", "impurity": "Impurity", "splits": "Splits"}
    most_rows = 50_000

    trees: int | None = trees_option(
        f"More give steadier scores. Automatic is {LEAST_TREES}, and more on a very wide table."
    )
    criterion: str = criterion_option()
    tried: int | None = option(
        None,
        "Columns tried at a split",
        "Automatic is the square root of the number of columns.",
        span=(1, 1000),
        limits=(1, 100_000),
    )
    max_depth: int | None = depth_option()
    min_leaf: int | None = leaf_option("Automatic is 1, or 3 for a numeric target.")

    def fit(self, data: Dataset) -> TreeScores:
        settings = Settings(
            self._trees(data), self.criterion, self.max_depth, self.min_leaf, self.tried
        )
        verdict = judge_forest(data, Coded.of(data), settings)
        return TreeScores(
            permutation=verdict.permutation,
            loss=error_rise(data),
            measures=impurity_measures(verdict.gain, verdict.splits),
            learned=bool(verdict.splits.any()),
        )

    def seconds(self, data: Dataset) -> float:
        features = self.tried**2 if self.tried else len(data.names)
        return forest_seconds(self.rows_used(data), features, len(data.classes), self._trees(data))

    def _trees(self, data: Dataset) -> int:
        return self.trees or enough_trees(len(data.y), len(data.names), LEAST_TREES)
