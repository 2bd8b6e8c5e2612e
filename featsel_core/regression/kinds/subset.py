"""Least squares on the columns that a search picks."""

from dataclasses import dataclass

from featsel_core.data.dataset import Dataset
from featsel_core.models.subsets.criteria import CRITERIA
from featsel_core.options import option
from featsel_core.regression.kinds.least_squares import LeastSquares
from featsel_core.regression.model import Model
from featsel_core.regression.regressor import SPOILED, Regressor
from featsel_core.selection import Method
from featsel_core.wrappers.best_subset import BestSubset
from featsel_core.wrappers.stepwise import DIRECTIONS, Stepwise


@dataclass(frozen=True, kw_only=True)
class Subset(Regressor):
    title = "Subset"
    summary = "Searches for the few columns that are worth having, and fits a line to those."
    explanation = """
A search finds a good subset of each size: *forward* adds the most helpful column each time,
*backward* drops the least missed, and *best subset* is exact. The size is chosen by
cross-validation or by a criterion that charges for each column, and least squares is fitted on
those columns alone. The Wrapper page shows the search step by step.

P-values are withheld: columns picked for fitting these rows would pass a test on the same rows
even if they were noise.
"""
    dial = "size"

    size: int | None = option(None, "Number of columns", span=(0, 100), limits=(0, 100_000))
    search: str = option("forward", "Search", choices=DIRECTIONS | {"best": "Best subset"})
    criterion: str = option("cv", "Judge by", choices=CRITERIA)

    @property
    def method(self) -> Method:
        if self.search == "best":
            return BestSubset(size=self.size, criterion=self.criterion)
        return Stepwise(size=self.size, criterion=self.criterion, direction=self.search)

    def learn(self, data: Dataset) -> Model:
        selection = self.method.run(data)
        narrow = data.only(selection.selected)
        fitted = LeastSquares().train(narrow).without_inference(SPOILED)
        return self.model(
            narrow,
            fitted.rule,
            chosen={"size": len(narrow.names)},
            notices=[notice for notice in fitted.notices if notice.kind != "logged"],
            curve=selection.details.curve,
        )

    def seconds(self, data: Dataset) -> float:
        return super().seconds(data) + self.method.seconds(data)
