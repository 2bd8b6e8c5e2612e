"""Which methods take part."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np

from featsel_core import registry
from featsel_core.compare.judges import suits_boosting
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.messages import DataError, listed
from featsel_core.options import option
from featsel_core.selection import Method, Ranking, Selection

Wanted: TypeAlias = Method | type[Method] | Selection | str | Sequence[str]
SMALL_CELLS = 30_000  # up to here a wrapper around an SVM takes little longer than the rest


@dataclass(frozen=True, kw_only=True)
class OwnColumns(Method):
    """A fixed list, so that it can be judged like any method's choice."""

    title: ClassVar[str] = "Your own list"
    family: ClassVar = "own"  # type: ignore[assignment]  # it is on no family's page

    columns: tuple[str, ...] = option((), "Columns", columns=True)

    def rank(self, data: Dataset) -> Ranking:
        score = np.full(len(data.names), np.nan)
        score[data.positions(self.columns)] = np.arange(len(self.columns), 0, -1)
        return Ranking(measure="Place", score=score, kept=score > 0, rule="those on your list")


@dataclass(frozen=True)
class Member:
    """A method, with its own cut or with that of a Selection made earlier."""

    given: Method | Selection

    @property
    def method(self) -> Method:
        return self.given.method if isinstance(self.given, Selection) else self.given

    @property
    def call(self) -> str:
        cut = self.given.cut if isinstance(self.given, Selection) else {}
        return " ".join([repr(self.method), *(f"{key}={value}" for key, value in cut.items())])

    @property
    def argument(self) -> Wanted:
        """What to put in `methods` for this member."""
        return list(self.given.columns) if isinstance(self.given, OwnColumns) else self.given

    @property
    def columns_named(self) -> list[str]:
        """The columns that its options name, which no screening may take from it."""
        options = [key for key, described in self.method.options().items() if described.columns]
        return [name for key in options for name in getattr(self.method, key)]

    def select(self, data: Dataset) -> Selection:
        return self.given.again(data) if isinstance(self.given, Selection) else self.given.run(data)


def default_methods(data: Dataset) -> dict[str, Method]:
    """The methods that suit this table, by their names in the registry."""
    boosting = registry.XGBoost(max_depth=4, rounds=50, learning_rate=0.2, bins=32)
    methods = [
        registry.Correlation(),
        registry.MutualInformation(),
        registry.ReliefF(),
        registry.Stepwise(direction="both", criterion="ebic"),
        *([registry.RFE(model="svm")] if _is_small(data) else []),
        registry.Lasso(),
        registry.RandomForest(),
        *([boosting] if suits_boosting(data) else []),
    ]
    return {type(method).__name__: method for method in methods}


def reason_for_default(data: Dataset) -> str:
    wrappers = (
        "The table is small, so two wrappers can search it, one of them around a support vector "
        "machine (SVM), a model that has no selection of its own."
        if _is_small(data)
        else "The table is large, so the only wrapper is a quick stepwise search."
    )
    linear = "logistic" if data.classes else "linear"
    return (
        "Three filters look for straight lines, for any shape, and for columns that work together. "
        f"{wrappers} Embedded methods select as they fit, which suits {linear} models and "
        "tables of any size: the lasso for steady effects, and trees for the rest."
    )


def panel_of(data: Dataset, wanted: Sequence[Wanted] | None) -> dict[str, Member]:
    """Members by their titles, or by their calls where two share a title."""
    if wanted is None:
        wanted = list(default_methods(data).values())
    if not isinstance(wanted, list | tuple) or not wanted:
        raise DataError("methods must be a list of one method or more, such as [fs.Lasso()].")
    members = {member.call: member for member in (_member(data, one) for one in wanted)}
    titles = Counter(member.method.title for member in members.values())
    panel: dict[str, Member] = {}
    for call, member in members.items():
        title = member.method.title
        if titles[title] == 1:
            panel[title] = member
        else:
            own = isinstance(member.method, OwnColumns)
            panel[f"{title}: {listed(member.columns_named, most=10**6)}" if own else call] = member
    return panel


def _member(data: Dataset, wanted: Wanted) -> Member:
    if isinstance(wanted, str):
        if wanted not in registry.METHODS:
            raise DataError(
                f"There is no method {wanted!r}. The choices are "
                f"{listed(list(registry.METHODS), most=30)}. Columns of your own go in a list."
            )
        wanted = registry.METHODS[wanted]
    if isinstance(wanted, type) and issubclass(wanted, Method):
        wanted = wanted()
    if isinstance(wanted, Method | Selection):
        member = Member(wanted)
    elif isinstance(wanted, list | tuple):
        member = Member(OwnColumns(columns=tuple(dict.fromkeys(wanted))))
    else:
        raise DataError(f"{wanted!r} is not a method, a selection or a list of columns.")
    data.positions(member.columns_named)
    return member


def _is_small(data: Dataset) -> bool:
    return len(data.y) * term_count(data) * max(len(data.classes) - 1, 1) <= SMALL_CELLS
