"""The target: whether it is a class or a number, and which rows have one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsel_core.arrays import Floats
from featsel_core.data import names
from featsel_core.data.choices import Choices, Task
from featsel_core.data.columns import Columns
from featsel_core.data.features import Feature, encode
from featsel_core.data.findings import Finding, Remedy
from featsel_core.data.series import label
from featsel_core.messages import DataError, counted

MOST_NUMBERED_CLASSES = 10  # whole numbers with more values than this are taken as amounts
_MOST_CLASSES = 100  # unless their name or their even shares say that they are classes
_FEW = 20  # so many classes are plausible in a table of any size


@dataclass(frozen=True)
class Outcome:
    """How the target's cells become `Dataset.y`."""

    feature: Feature
    log_shift: float | None = None  # y is log(value + log_shift)

    @property
    def title(self) -> str:
        """What `y` is, such as "log(1 + price)"."""
        if self.log_shift is None:
            return self.feature.name
        return f"log({'1 + ' if self.log_shift else ''}{self.feature.name})"

    def encode(self, frame: pd.DataFrame) -> Floats:
        """The target of new rows; NaN for a gap, an unseen class or a value with no logarithm."""
        values = encode(frame, [self.feature])[:, 0]
        if self.log_shift is None:
            return values
        return np.log(np.where(values + self.log_shift > 0, values + self.log_shift, np.nan))

    def restore(self, y: Floats) -> Floats:
        """Numeric predictions in the target's own units."""
        return y if self.log_shift is None else np.exp(y) - self.log_shift


@dataclass(frozen=True, eq=False)
class Target:
    y: NDArray[Any]
    classes: tuple[Any, ...]
    outcome: Outcome
    findings: list[Finding]


def read_target(column: Columns, choices: Choices) -> Target:
    """From the target's cells in the rows that have one."""
    name, values = column.names[0], column.values[:, 0]
    if column.dates:
        raise DataError(f"{name} holds dates. Choose a number or a class as the target.")
    if column.low[0] == column.high[0]:
        raise DataError(
            f"{name} has the same value in every row, so there is nothing to predict. "
            "Choose another target."
        )
    findings: list[Finding] = []
    if column.labels:
        if choices.task == "regression":
            raise DataError(
                f"{name} holds labels, not numbers, so it cannot be a regression target. "
                "Choose classification, or another target."
            )
        task: Task = "classification"
    elif choices.task or name in choices.categorical:
        task = choices.task or "classification"
    else:
        task, findings = _guess_task(name, values)
    if task == "regression":
        return _amounts(Feature(name, codes=column.codes.get(0, ())), values, choices, findings)
    if choices.log_target:
        raise DataError(f"{name} is taken as classes, which have no logarithm. Choose regression.")
    return _classes(column, findings)


def _guess_task(name: str, values: Floats) -> tuple[Task, list[Finding]]:
    if len(pd.unique(values[: 4 * _MOST_CLASSES])) > _MOST_CLASSES:
        return "regression", []
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) == 2:
        return "classification", []
    numbered = levels[0] in (0, 1) and levels[-1] - levels[0] < len(levels)
    even = numbered and counts.min() >= max(5, counts.mean() / 3)  # amounts thin out at the ends
    most = _MOST_CLASSES if even or names.says_class(name) else MOST_NUMBERED_CLASSES
    if len(levels) > min(most, len(values) / 2) or (levels != np.rint(levels)).any():
        return "regression", []
    as_classes = names.says_class(name) or (
        not names.says_amount(name) and (numbered or len(levels) < 5)
    )
    taken, other = ("classes", "a number") if as_classes else ("a number", "classes")
    remedy = Remedy(
        f"Treat it as {other}", {"task": "regression" if as_classes else "classification"}
    )
    message = (
        f"{name} has {len(levels)} whole values, from {label(levels[0])} to {label(levels[-1])}, "
        f"which could be classes or amounts. It is treated as {taken}."
    )
    task: Task = "classification" if as_classes else "regression"
    return task, [Finding("task", (name,), message, (remedy,))]


def _amounts(feature: Feature, values: Floats, choices: Choices, found: list[Finding]) -> Target:
    if not choices.log_target:
        return Target(values, (), Outcome(feature), found)
    if values.min() < 0:
        raise DataError(
            f"{feature.name} has negative values, which have no logarithm. Use it as it is."
        )
    shift = float(values.min() == 0)
    outcome = Outcome(feature, shift)
    message = f"The target is {outcome.title}, so errors and effects are on that scale."
    logged = Finding(
        "log_target", (feature.name,), message, (Remedy("Undo", {"log_target": False}),)
    )
    return Target(np.log(values + shift), (), outcome, [*found, logged])


def _classes(column: Columns, findings: list[Finding]) -> Target:
    name = column.names[0]
    values = np.unique(column.values[:, 0])
    y = np.searchsorted(values, column.values[:, 0])
    if len(values) == len(y) or len(values) > max(_FEW, len(y) / 2):
        spread = f"{name} has {counted(len(values), 'different value')} in {counted(len(y), 'row')}"
        raise DataError(
            f"{spread}, so it looks like an identifier, not something to predict. "
            "Choose another target."
            if column.labels
            else f"{spread}, which is too many for classes. Choose regression."
        )
    if column.labels:
        ranks, labels = pd.factorize(column.labels[0][values.astype(np.int64)], sort=True)
        y, classes = ranks[y], tuple(labels.tolist())
    else:
        classes = tuple(int(value) if value.is_integer() else value for value in values.tolist())
    feature = Feature(name, tuple(map(label, classes)), column.codes.get(0, ()))
    return Target(y, classes, Outcome(feature), findings)
