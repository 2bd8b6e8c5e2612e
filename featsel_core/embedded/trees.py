"""What the tree methods share: permutation ranks by default, and other measures stand beside it."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from featsel_core.arrays import Floats, rounded
from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import sampled
from featsel_core.messages import Notice
from featsel_core.models.trees.boosting import Boosting
from featsel_core.models.trees.permutation import Importance
from featsel_core.models.trees.tree import Tree
from featsel_core.options import Option, option
from featsel_core.selection import BY_CONVENTION, DEFAULT_TOP, Family, Method, Ranking, Selection

CRITERIA = {"gini": "Gini impurity", "entropy": "Information gain"}
NOTHING_LEARNED = Notice(
    "nothing_learned",
    (),
    "Nothing was learned: the trees never split, so every score is 0. There may be too few rows "
    "for these settings, or no column that parts them.",
)
NOTHING_CLEAR = Notice(
    "nothing_clear",
    (),
    "Shuffling no single column clearly worsens the predictions. Either none helps, or the rows "
    "are too few to tell which of so many do.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeScores:
    """The `details` of a tree method. Arrays follow `Dataset.names`."""

    permutation: Importance
    loss: str  # what `permutation` measures, as an axis title
    measures: Mapping[str, Floats]  # the others, by their columns in the table
    learned: bool  # whether any tree fitted to all the rows has a split
    tree: Tree | None = None
    boosting: Boosting | None = None


@dataclass(frozen=True, kw_only=True)
class TreeMethod(Method):
    family: ClassVar[Family] = "embedded"
    measures: ClassVar[Mapping[str, str]]  # what `rank_by` may be, with titles
    most_rows: ClassVar[int]

    rank_by: str = "permutation"  # no option, since `ranked_by` changes it without a refit
    all_rows: bool = option(False, "Use all rows", "Otherwise a very long table is sampled.")

    def __post_init__(self) -> None:
        super().__post_init__()
        Option("Rank by", choices=self.measures).check("rank_by", self.rank_by)

    @abstractmethod
    def fit(self, data: Dataset) -> TreeScores: ...

    def rows_used(self, data: Dataset) -> int:
        return len(data.y) if self.all_rows else min(len(data.y), self.most_rows)

    def rank(self, data: Dataset) -> Ranking:
        rows, notices = sampled(data, self.rows_used(data))
        scores = self.fit(rows)
        if not scores.learned:  # whatever a fold's trees made of it
            zeros = np.zeros(len(data.names))
            scores = replace(scores, permutation=Importance(zeros, zeros, 0))
            notices.append(NOTHING_LEARNED)
        elif not scores.permutation.clear().any():
            notices.append(NOTHING_CLEAR)
        return self.ranking(scores, notices)

    def ranking(self, scores: TreeScores, notices: Sequence[Notice]) -> Ranking:
        shuffled = scores.permutation
        columns = {"permutation": shuffled.mean, "standard_error": shuffled.standard_error}
        columns |= scores.measures
        score = columns[self.rank_by]
        if self.rank_by == "permutation":
            measure, kept = scores.loss, shuffled.clear()
            rule = "those whose shuffling clearly worsens the predictions for unseen rows"
        else:
            measure = self.measures[self.rank_by]
            places = np.argsort(-rounded(score), kind="stable")
            kept = (np.argsort(places) < DEFAULT_TOP) & (score > 0)
            rule = BY_CONVENTION
        return Ranking(
            measure=measure,
            score=score,
            kept=kept,
            rule=rule,
            columns=columns,
            details=scores,
            notices=notices,
        )


def criterion_option() -> Any:
    about = "How mixed the classes in a branch count as. A numeric target splits by variance."
    return option("gini", "Split by", about, choices=CRITERIA)


def depth_option() -> Any:
    about = "The most questions in a row. Automatic sets no limit."
    return option(None, "Depth", about, span=(1, 30), limits=(1, 10_000))


def leaf_option(about: str) -> Any:
    return option(None, "Fewest rows in a leaf", about, span=(1, 1000), limits=(1, 10**9))


def ranked_by(result: Selection, data: Dataset, measure: str) -> Selection:
    """A tree method's `result` on `data`, ranked by another of its measures without refitting."""
    assert isinstance(result.method, TreeMethod), "only tree methods have several measures"
    method = replace(result.method, rank_by=measure)
    return Selection.of(method, data, method.ranking(result.details, result.notices))


def impurity_measures(gain: Floats, splits: Floats) -> dict[str, Floats]:
    """Each feature's share of the impurity that the trees remove, and its number of splits."""
    return {"impurity": gain / (gain.sum() or 1.0), "splits": splits}


def error_rise(data: Dataset) -> str:
    if data.classes:
        return "Fall in accuracy when shuffled"
    return "Rise in mean squared error when shuffled"
