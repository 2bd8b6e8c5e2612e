"""What the wrappers share: their options, the path of a search, and its cut."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from featsel_core.arrays import Floats, Ints, rounded
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError, Notice, counted
from featsel_core.models.cost import all_rows_option
from featsel_core.models.curve import Curve
from featsel_core.models.learners import MODELS
from featsel_core.models.scoring import guess, row_losses
from featsel_core.models.subsets.criteria import CRITERIA
from featsel_core.options import option
from featsel_core.selection import Family, Method, Ranking
from featsel_core.work import stage

SIZE = "Columns kept"
RULES = {"one_se": "The smallest within one standard error", "best": "The best"}


@dataclass(frozen=True, eq=False, kw_only=True)
class SearchPath:
    """The subset that a search reached at each size, and its error at the sizes that it tried.

    Sizes count the pinned columns, and start from those alone: the empty set, if there are none.
    """

    names: list[str]  # Dataset.names, which every position here refers to
    order: Ints  # the columns searched: pinned, then first to enter or last to leave
    curve: Curve  # its settings are the sizes tried, rising
    subsets: Mapping[int, Ints] = field(default_factory=dict)  # where not the start of `order`
    most: int | None = None  # larger sizes fit no better than chance allows, so no rule picks them
    good_enough: float = -np.inf  # lower errors are no better in practice

    @property
    def sizes(self) -> list[int]:
        return [int(size) for size in self.curve.settings]

    def subset(self, size: int) -> Ints:
        return self.subsets.get(size, self.order[:size])

    def columns(self, size: int) -> list[str]:
        return [self.names[j] for j in self.subset(size)]


@dataclass(frozen=True, kw_only=True)
class Wrapper(Method):
    """A method that fits a model to subsets of the columns."""

    family: ClassVar[Family] = "wrapper"

    pinned: tuple[str, ...] = option(
        (), "Always keep", "These columns stay in every subset that is tried.", columns=True
    )

    def searched(self, data: Dataset) -> tuple[Ints, Ints]:
        """The positions of the pinned columns, and of the others that vary."""
        pinned = np.unique(data.positions(self.pinned))
        return pinned, np.setdiff1d(np.flatnonzero(data.varies), pinned)


@dataclass(frozen=True, kw_only=True)
class Search(Wrapper):
    """A wrapper that passes through subsets of every size, and keeps one of them."""

    size: int | None = option(
        None,
        "Size to search for",
        "How many columns to keep. Automatic chooses from the error at each size.",
        span=(0, 100),
        limits=(0, 100_000),
    )
    rule: str = option(
        "one_se",
        "Size chosen by cross-validation",
        "Errors within one standard error of the best are too close to tell apart, "
        "so the smallest such subset is the safer choice.",
        choices=RULES,
    )
    all_rows: bool = all_rows_option()

    def searched(self, data: Dataset) -> tuple[Ints, Ints]:
        pinned, free = super().searched(data)
        if self.size is not None and self.size < len(pinned):
            raise DataError(
                f"{counted(len(pinned), 'column')} cannot be pinned in a subset of {self.size}. "
                "Keep more columns, or pin fewer."
            )
        return pinned, free

    def ranking(self, path: SearchPath, notices: Sequence[Notice] = ()) -> Ranking:
        """Cut `path` at the user's size or by the rule. Kept columns rank first."""
        size, rule = self._size(path)
        kept = np.zeros(len(path.names), dtype=bool)
        kept[path.subset(size)] = True
        order = path.order[np.argsort(~kept[path.order], kind="stable")]
        score, error = np.full((2, len(kept)), np.nan)
        score[order] = np.arange(len(order), 0, -1)
        for tried, mean in zip(path.sizes[::-1], path.curve.mean[::-1], strict=True):
            error[path.subset(tried)] = mean
        return Ranking(
            measure="Place in the search, counted from the last",
            score=score,
            kept=kept,
            rule=rule,
            columns={"error_at_its_size": error},
            subsets=path.subsets,
            pinned=self.pinned,
            details=path,
            notices=notices,
        )

    def _size(self, path: SearchPath) -> tuple[int, str]:
        if self.size is not None:
            size = min(self.size, len(path.order))
            return size, f"the search's subset of size {size}"
        whole = path.curve
        tried = max(1, sum(path.most is None or size <= path.most for size in path.sizes))
        curve = Curve(SIZE, whole.settings[:tried], whole.measure, whole.by_fold[:tried])
        if curve.by_fold.shape[1] == 1:
            at, rule = curve.best, f"the subset with the lowest {_in_a_sentence(curve.measure)}"
        elif self.rule == "best":
            at, rule = curve.best, "the subset with the lowest error"
        else:
            at = curve.within_one_error
            rule = "the smallest subset within one standard error of the lowest error"
            if np.any(perfect := curve.mean[:at] <= path.good_enough):
                at, rule = int(perfect.argmax()), "the smallest subset that is all but perfect"
        if whole.best >= tried:
            rule += ", among the sizes that do better than chance"
        return path.sizes[at], rule


@dataclass(frozen=True, kw_only=True)
class ModelSearch(Search):
    """A search that can be run with any of the models."""

    model: str | None = option(
        None,
        "Model",
        "Automatic is least squares for a number and logistic regression for classes.",
        choices=MODELS,
    )
    penalty: float = option(
        1.0,
        "Penalty",
        "How strongly ridge (λ), logistic regression and the SVM (1 / C) shrink their "
        "standardised coefficients. The other models have none.",
        span=(0.01, 1000.0),
        limits=(1e-4, 1e12),
        log=True,
    )


def criterion_option() -> Any:
    return option(
        "cv",
        "Judge by",
        "Cross-validation measures the error on rows held out. The others take the fit on all "
        "rows and charge for each column: AIC least, extended BIC most.",
        choices=CRITERIA,
    )


def elimination_sizes(largest: int, smallest: int, share: float) -> list[int]:
    """Falling sizes, each smaller than the last by `share` of it, and by one at least."""
    sizes = [largest]
    while sizes[-1] > smallest:
        sizes.append(max(sizes[-1] - max(1, int(share * sizes[-1])), smallest))
    return sizes


def eliminate(
    judge: Callable[[Ints], tuple[Floats, Floats | float]],
    pinned: Ints,
    free: Ints,
    sizes: Sequence[int],
) -> tuple[Ints, Floats]:
    """Drop the least important columns, down through `sizes`, which count the pinned ones.

    `judge` gets the columns left, as rising positions and perhaps none, and gives an importance
    for each and their error. Returns the order of a SearchPath and the errors by rising size.
    """
    order, errors = free.copy(), []
    work = np.cumsum([0, *sizes]) + np.arange(len(sizes) + 1)
    for step, size in enumerate(sizes):
        left = order[: size - len(pinned)]
        columns = np.sort(np.concatenate([pinned, left]))
        with stage(work[step] / work[-1], work[step + 1] / work[-1]):
            importance, error = judge(columns)
        merit = rounded(importance[np.searchsorted(columns, left)])
        left[:] = left[np.lexsort((left, -merit))]
        errors.append(error)
    return np.concatenate([pinned, order]), np.array(errors[::-1]).reshape(len(sizes), -1)


def perfect_loss(data: Dataset) -> float:
    """The log loss below which more columns only add certainty to answers that are right."""
    if not data.classes:
        return -np.inf
    return 0.005 * row_losses(data.y, guess(data, len(data.y))).mean()


def order_of_entry(subsets: Mapping[int, Ints], searched: Ints) -> tuple[Ints, Ints]:
    """The columns by the smallest of `subsets` that holds them, and those that none holds."""
    entries = np.concatenate([subsets[size] for size in sorted(subsets)])
    entered, first = np.unique(entries, return_index=True)
    return entered[np.argsort(first)], np.setdiff1d(searched, entered)


def _in_a_sentence(measure: str) -> str:
    return measure if measure[:2].isupper() else measure[0].lower() + measure[1:]
