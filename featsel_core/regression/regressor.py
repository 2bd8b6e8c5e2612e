"""The contract: a Regressor is a kind of model with its settings, and fitting gives a Model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from featsel_core.data.dataset import Dataset, require_dataset
from featsel_core.data.design import design_of, term_count
from featsel_core.messages import DataError, Notice
from featsel_core.options import Configured
from featsel_core.regression.linear import Linear
from featsel_core.regression.model import Model
from featsel_core.regression.saving.rules import Rule
from featsel_core.selection import Selection
from featsel_core.work import Progress, running

SPOILED = (
    "Standard errors and p-values are withheld. The columns were selected on these same rows, "
    "which makes them look more significant than they are."
)
_LOGGED = (
    "The model is fitted to the logarithm of {0}, so a coefficient of 0.01 means about 1% more. "
    "Predictions are turned back into the units of {0}. They are typical values, a little below "
    "the average, so their sum runs low."
)


@dataclass(frozen=True, kw_only=True)
class Regressor(Configured, ABC):
    """A frozen dataclass whose fields are made with `option`."""

    title: ClassVar[str]
    summary: ClassVar[str]  # one plain sentence on how it predicts
    explanation: ClassVar[str]  # Markdown: the formula, the defaults and the pitfalls
    dial: ClassVar[str]  # the option that sets how closely it follows its rows
    dial_restrains: ClassVar[bool] = False  # whether a larger value makes the fit stiffer

    def fit(
        self, data: Dataset, progress: Progress | None = None, *, after: Selection | None = None
    ) -> Model:
        """Fit on all rows. With `after`, use only the columns that it selected."""
        require_numbers(data)
        with running(progress):
            if after is None:
                return self.train(data)
            return self.train(data.only(after.selected)).without_inference(SPOILED)

    def train(self, data: Dataset) -> Model:
        """Like `learn`, for any rows: with nothing to learn from, the model is the mean."""
        if data.varies.any() and np.ptp(data.y) > 0:
            return self.learn(data)
        design = design_of(data)
        weights = np.append(data.y.mean(), np.zeros(len(design.terms)))
        notice = Notice("no_columns", (), "There is no column to use, so it predicts the mean.")
        return self.model(data, Linear(design, weights), notices=[notice])

    @abstractmethod
    def learn(self, data: Dataset) -> Model:
        """Fit, where the target and at least one feature vary."""

    def seconds(self, data: Dataset) -> float:
        """A rough estimate of the time that fitting takes on two cores."""
        return 0.003 + solving_seconds(len(data.y), term_count(data))

    def turned(self, value: Any) -> Self:
        """The same with another value of its dial."""
        return replace(self, **{self.dial: value})

    def model(
        self,
        data: Dataset,
        rule: Rule,
        *,
        chosen: dict[str, Any] | None = None,
        notices: Sequence[Notice] = (),
        **learnt: Any,
    ) -> Model:
        """For `learn` to return. `chosen` has the settings that were taken from the data."""
        settings = {name: getattr(self, name) for name in self.options()} | (chosen or {})
        if data.outcome.log_shift is not None:
            notices = [*notices, Notice("logged", (data.target,), _LOGGED.format(data.target))]
        return Model(
            title=self.title,
            settings={name: np.array(value).item() for name, value in settings.items()},
            outcome=data.outcome,
            schema=data.schema,
            rule=rule,
            notices=tuple(notices),
            **learnt,
        )


def require_numbers(data: Dataset) -> None:
    require_dataset(data)
    if data.classes:
        raise DataError(
            f"Regression predicts a number, and {data.target} is taken as classes. Choose a "
            "numeric target or, if its values are amounts, set the task to regression."
        )


def number_count(data: Dataset) -> int:
    return int(np.sum(data.level_counts == 0))


def solving_seconds(rows: int, terms: int) -> float:
    share = 0.3 if terms <= rows else 1.0  # a long table goes in small blocks, on both cores
    return share * rows * terms * (1.6e-8 + 1.2e-10 * min(rows, terms))
