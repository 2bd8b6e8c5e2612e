"""The contract: a Method runs on a Dataset and gives a Selection, which can be cut again."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from featsel_core.arrays import Floats, Ints, Mask, rounded
from featsel_core.data.dataset import Dataset, require_dataset
from featsel_core.messages import DataError, Notice, counted, listed
from featsel_core.models.discoveries import discoveries
from featsel_core.notebook import Parts, Shown
from featsel_core.options import Configured
from featsel_core.work import Progress, running

Family: TypeAlias = Literal["filter", "wrapper", "embedded"]
DEFAULT_FDR = 0.05
DEFAULT_TOP = 10
BY_CONVENTION = f"the top {DEFAULT_TOP} at most, which is a convention and not a test"


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """What a method finds. Arrays and positions follow `Dataset.names`.

    Without `kept`, tests are cut at DEFAULT_FDR and a bare score at DEFAULT_TOP.
    """

    measure: str  # what the score is, as an axis title
    score: Floats  # higher is better; NaN where it cannot be computed
    order_by: Floats | None = None  # higher first, if the ranks do not follow the score
    log_p: Floats | None = None  # natural logarithms of p-values
    kept: Mask | None = None
    rule: str = ""  # why those are kept, to follow "Kept:", as in "the best by BIC"
    columns: Mapping[str, ArrayLike] = field(default_factory=dict)  # more for the table
    unscored: Mapping[int, str] = field(default_factory=dict)  # why a score is NaN
    subsets: Mapping[int, Ints] = field(default_factory=dict)  # a search's subset at each size
    pinned: Sequence[str] = ()
    details: Any = None  # the typed path or history, for charts and further calls
    notices: Sequence[Notice] = ()


@dataclass(frozen=True, kw_only=True)
class Method(Configured, ABC):
    """A way to select columns: a frozen dataclass whose fields are made with `option`."""

    title: ClassVar[str]
    family: ClassVar[Family]
    summary: ClassVar[str]  # one plain sentence on what it asks of a column
    explanation: ClassVar[str]  # Markdown: the formula, the default cut and the pitfalls
    usual_cut: ClassVar[str] = "top"  # the argument of `keep` that a page offers first

    def run(self, data: Dataset, progress: Progress | None = None) -> "Selection":
        """Rank and cut the features. `progress` gets the share done, and cancels by raising."""
        require_dataset(data)
        with running(progress):
            return Selection.of(self, data, self.rank(data))

    @abstractmethod
    def rank(self, data: Dataset) -> Ranking:
        """Score every feature, or raise a DataError that names the method to use in its place."""

    def seconds(self, data: Dataset) -> float:
        """A rough estimate of the time that `run` takes on two cores."""
        return 5e-8 * data.x.size


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Shown):
    """A ranking of the features with a cut through it."""

    method: Method
    ranking: Ranking
    names: list[str]  # in name order, as all its arrays are
    users_order: Ints
    varies: Mask
    pinned: Mask
    score: Floats
    rank: Ints
    kept: Mask
    rule: str = ""
    cut: Mapping[str, Any] = field(default_factory=dict)  # what was passed to `keep`

    @classmethod
    def of(cls, method: Method, data: Dataset, ranking: Ranking) -> "Selection":
        pinned = np.zeros(len(data.names), dtype=bool)
        pinned[data.positions(ranking.pinned)] = True
        score = np.where(data.varies | pinned, ranking.score, np.nan)
        merit = score if ranking.order_by is None else ranking.order_by
        rank = np.empty(len(score), dtype=np.int64)
        order = np.lexsort((-rounded(score), -rounded(merit), np.isnan(score), ~pinned))
        rank[order] = np.arange(1, len(score) + 1)
        features = data.names, data.positions(data.features), data.varies, pinned
        uncut = cls(method, ranking, *features, score, rank, kept=pinned)
        if ranking.kept is not None:
            return uncut._with(np.asarray(ranking.kept, dtype=bool), ranking.rule)
        if ranking.log_p is not None:
            return uncut._with(*uncut._discoveries(DEFAULT_FDR))
        return uncut._with(rank <= DEFAULT_TOP, BY_CONVENTION)

    @property
    def selected(self) -> list[str]:
        """The kept columns, best first."""
        kept = np.flatnonzero(self.kept)
        return [self.names[j] for j in kept[np.argsort(self.rank[kept])]]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a feature, in the user's order."""
        columns: dict[str, Any] = {"score": self.score, "rank": self.rank, "selected": self.kept}
        if (log_p := self.ranking.log_p) is not None:
            columns |= {"p": np.exp(log_p), "log10_p": log_p / np.log(10)}
        columns |= self.ranking.columns
        if np.isnan(self.score).any():
            columns["note"] = [self._why_unscored(j) for j in range(len(self.names))]
        return pd.DataFrame(columns, pd.Index(self.names, name="column")).take(self.users_order)

    @property
    def details(self) -> Any:
        return self.ranking.details

    @property
    def notices(self) -> list[Notice]:
        return list(self.ranking.notices)

    @property
    def sentence(self) -> str:
        kept, total = self.selected, counted(len(self.names), "column")
        if not kept:
            return f"{self.method.title} keeps none of the {total}."
        how_many = "all" if 1 < len(kept) == len(self.names) else f"{len(kept):,} of"
        return f"{self.method.title} keeps {how_many} {total}: {listed(kept)}."

    def keep(
        self,
        *,
        top: int | None = None,
        threshold: float | None = None,
        share: float | None = None,
        fdr: float | None = None,
    ) -> "Selection":
        """Cut again without refitting. Give exactly one argument.

        For a search, `top=k` is the subset that it reached at size k.
        """
        rules: dict[str, tuple[Any, Callable[[Any], tuple[Mask, str]]]] = {
            "top": (top, self._top),
            "threshold": (threshold, self._threshold),
            "share": (share, self._share),
            "fdr": (fdr, self._discoveries),
        }
        cut = {name: value for name, (value, _) in rules.items() if value is not None}
        if len(cut) != 1:
            raise DataError("Give exactly one of top, threshold, share and fdr.")
        name = next(iter(cut))
        value, rule = rules[name]
        if not isinstance(value, Real) or math.isnan(value):
            raise DataError(f"{name} must be a number, not {value!r}.")
        return replace(self._with(*rule(value)), cut=cut)

    def again(self, data: Dataset) -> "Selection":
        """The same method and the same cut on other rows, such as one fold's."""
        result = self.method.run(data)
        return result.keep(**self.cut) if self.cut else result

    def shown(self) -> Parts:
        notes = (notice.message for notice in self.notices)
        return [f"{self.sentence} Kept: {self.rule}.", *notes, self.table.sort_values("rank")]

    def _top(self, top: int) -> tuple[Mask, str]:
        if top < 0 or top % 1 != 0:
            raise DataError(f"top must be a whole number, 0 or more, not {top!r}.")
        if top in self.ranking.subsets:
            subset = np.isin(np.arange(len(self.names)), self.ranking.subsets[top])
            return subset, f"the search's subset of size {top}"
        return self.rank <= top, f"the top {top}"

    def _threshold(self, threshold: float) -> tuple[Mask, str]:
        return self.score > threshold, f"those that score above {threshold:.4g}"

    def _share(self, share: float) -> tuple[Mask, str]:
        if not 0 <= share <= 1:
            raise DataError(f"share must be from 0 to 1, not {share!r}.")
        top = math.ceil(round(share * len(self.names), 9))
        return self._top(top)[0], f"the top {share:.0%}"

    def _discoveries(self, fdr: float) -> tuple[Mask, str]:
        if self.ranking.log_p is None:
            raise DataError(f"{self.method.title} gave no p-values. Cut by top or threshold.")
        if not 0 < fdr <= 1:
            raise DataError(f"fdr must be above 0 and at most 1, not {fdr!r}.")
        kept = discoveries(np.where(np.isnan(self.score), np.nan, self.ranking.log_p), fdr)
        return kept, f"those significant at a false discovery rate of {fdr:g}"

    def _with(self, kept: Mask, rule: str) -> "Selection":
        return replace(self, kept=(kept & ~np.isnan(self.score)) | self.pinned, rule=rule)

    def _why_unscored(self, j: int) -> str:
        if not np.isnan(self.score[j]):
            return ""
        otherwise = "It cannot be scored." if self.varies[j] else "It has one value only."
        return self.ranking.unscored.get(j, otherwise)
