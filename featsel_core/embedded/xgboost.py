"""XGBoost's own measures of importance, with held-out permutation to referee them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from featsel_core.arrays import sample
from featsel_core.data.dataset import Dataset
from featsel_core.embedded.trees import TreeMethod, TreeScores, error_rise
from featsel_core.messages import DataError, Notice
from featsel_core.models.scoring import output_count
from featsel_core.models.trees.boosting import Settings, boost, boosted_shuffles, is_scanned
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.permutation import alongside, folds_needed
from featsel_core.options import option
from featsel_core.selection import Ranking, Selection

MOST_LOOKED_AT = 100  # columns, for an estimate of the time


@dataclass(frozen=True, kw_only=True)
class XGBoost(TreeMethod):
    title = "XGBoost"
    summary = "Do boosted trees use the column, and does that help on rows they never saw?"
    explanation = r"""
XGBoost adds small trees one after another, each correcting the errors left so far. With $G$ and $H$
the sums of the loss's first and second derivatives over a branch's rows, a split gains

$$\frac{G_L^2}{H_L + 1} + \frac{G_R^2}{H_R + 1} - \frac{(G_L + G_R)^2}{H_L + H_R + 1}$$

- **Weight** counts the splits on the column. **Gain** is their mean gain; **total gain**, the sum.
- **Cover** is their mean $H$: the rows that a split sorts, less those whose class is already sure.
- **SHAP** is how far the column moves a row's prediction, on average over up to 2,000 rows.
- **Permutation** ranks by default. The model is fitted without each fold, and each column is
  shuffled among that fold's rows. A column is kept if the predictions get clearly worse.

The first five describe what the model did, right or wrong, so they disagree, and they flatter
columns with many values. Only permutation asks whether it helped. Of two columns that repeat each
other, the model may use one and give the other nothing.
"""
    measures: ClassVar = {
        "permutation": "Permutation",
        "weight": "Weight",
        "gain": "Gain",
        "cover": "Cover",
        "total_gain": "Total gain",
        "shap": "SHAP",
    }
    most_rows = 200_000

    max_depth: int = option(
        Settings.max_depth,
        "Depth",
        "The most questions in a row in each tree.",
        span=(1, 12),
        limits=(1, 100),
    )
    rounds: int = option(
        Settings.rounds,
        "Rounds",
        "How many trees are added.",
        span=(1, 1000),
        limits=(1, 100_000),
        log=True,
    )
    learning_rate: float = option(
        Settings.learning_rate,
        "Learning rate",
        "The share of each tree's correction that is applied.",
        span=(0.01, 1.0),
        limits=(1e-6, 1.0),
        log=True,
    )
    base_score: float | None = option(
        None,
        "Starting guess",
        "The prediction before any tree: a value of the target or, with two classes, the "
        "probability of the second. Automatic is the average.",
        span=(-1e15, 1e15),
    )

    bins: int = option(
        255,
        "Bins",
        "A number is cut into this many ranges before the trees see it. Fewer are quicker.",
        span=(2, 255),
        limits=(2, 255),
    )

    def fit(self, data: Dataset) -> TreeScores:
        if data.classes and self.base_score is not None and not 0 < self.base_score < 1:
            raise DataError(
                f"The starting guess (base_score) for classes is a probability, not "
                f"{self.base_score:g}. Give one between 0 and 1, or leave it automatic."
            )
        coded = Coded.of(data, self.bins)
        settings = Settings(self.max_depth, self.rounds, self.learning_rate, self.base_score)
        in_fold = partial(boosted_shuffles, data, coded, settings)
        model, permutation = alongside(partial(boost, data, coded, settings), in_fold, data)
        by_feature = partial(model.nodes.by_feature, len(data.names))
        weight, total_gain = by_feature(), by_feature(model.nodes.gain) * coded.scale**2
        return TreeScores(
            permutation=permutation,
            loss="Rise in log loss when shuffled" if data.classes else error_rise(data),
            measures={
                "weight": weight,
                "gain": total_gain / np.maximum(weight, 1),
                "cover": by_feature(model.nodes.cover) / np.maximum(weight, 1),
                "total_gain": total_gain,
            },
            learned=bool(weight.any()),
            boosting=model,
        )

    def ranking(self, scores: TreeScores, notices: Sequence[Notice]) -> Ranking:
        return super().ranking(_with_shap(scores) if self.rank_by == "shap" else scores, notices)

    def seconds(self, data: Dataset) -> float:
        trees = self.rounds * output_count(data)
        rows, features = self.rows_used(data), len(data.names)
        # A node of one class is not split again, so trees on classes are far smaller.
        splits = min(0.7 * 2**self.max_depth, rows / (30 if data.classes else 10))
        if is_scanned(data, self.bins):
            a_tree = 1e-8 * rows * features * min(self.max_depth, np.log2(1 + 2 * splits))
        else:
            a_tree = 1e-4 + 3e-10 * rows * (features + 50) * self.max_depth
            a_tree += 9e-9 * _bins_searched(data, self.bins) * splits
        both_ways = 1.5 if data.gaps.any() else 1.0  # gaps are tried on either side of a cut
        return trees * a_tree * both_ways * (1 + len(folds_needed(data))) / 2


def _bins_searched(data: Dataset, most: int) -> float:
    """About how many a node goes through, judged by the distinct values in a sample."""
    rows, columns = sample(len(data.y), 2 * most), sample(len(data.names), MOST_LOOKED_AT)
    rising, levels = np.sort(data.x[np.ix_(rows, columns)], axis=0), data.level_counts[columns]
    distinct = np.minimum(1 + np.count_nonzero(rising[1:] > rising[:-1], axis=0), most)
    # Every node sorts a category's levels, which costs as much as many more bins.
    return np.where(levels, levels + 70, distinct).sum() * max(len(data.names) / MOST_LOOKED_AT, 1)


def with_shap(result: Selection, data: Dataset) -> Selection:
    """XGBoost's `result` on `data` with the same cut, and mean absolute SHAP values as "shap"."""
    assert isinstance(result.method, XGBoost), "only XGBoost has SHAP values"
    ranking = result.method.ranking(_with_shap(result.details), result.notices)
    fuller = Selection.of(result.method, data, ranking)
    return fuller.keep(**result.cut) if result.cut else fuller


def _with_shap(scores: TreeScores) -> TreeScores:
    if "shap" in scores.measures or scores.boosting is None:
        return scores
    return replace(scores, measures={**scores.measures, "shap": scores.boosting.shap()})
