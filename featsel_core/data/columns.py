"""A table's columns side by side as numbers, so that checks run on all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.choices import Choices
from featsel_core.data.series import LARGEST, NUMBER_KINDS, dates_of, days, numbers_of, understood
from featsel_core.data.values import as_labels
from featsel_core.messages import DataError, Notice


@dataclass(eq=False)
class Columns:
    """`values` holds numbers, positions in a column's `labels`, or days since 1970."""

    names: list[str]
    values: Floats  # column-major, with NaN for a gap
    labels: dict[int, pd.Index]
    dates: dict[int, pd.Series]
    notices: list[Notice]
    codes: dict[int, tuple[float, ...]] = field(default_factory=dict)  # those made gaps
    low: Floats = field(init=False)
    high: Floats = field(init=False)

    def __post_init__(self) -> None:
        self.low = np.fmin.reduce(self.values, axis=0)
        self.high = np.fmax.reduce(self.values, axis=0)

    @classmethod
    def of(cls, frame: pd.DataFrame, names: Sequence[str], choices: Choices) -> "Columns":
        places = frame.columns.get_indexer(names)
        plain = np.array([dtype.kind in NUMBER_KINDS for dtype in frame.dtypes.to_numpy()[places]])
        plain[[j for j, name in enumerate(names) if name in choices.date_parts]] = False
        numbers = frame.iloc[:, places[plain]].to_numpy(float)
        if plain.all():
            values = np.require(numbers, requirements=["F", "W"])
        else:
            values = np.empty((len(frame), len(names)), order="F")
            values[:, plain] = numbers
        labels, dates, notices = {}, {}, []
        for j in np.flatnonzero(~plain).tolist():
            column, said = _as_chosen(frame[names[j]], choices)
            notices += said
            if column.dtype.kind == "M":
                dates[j] = dates_of(column)
                values[:, j] = days(dates[j])
            elif column.dtype.kind in NUMBER_KINDS:
                values[:, j] = column.to_numpy(float, na_value=np.nan)
            else:
                cells, labels[j] = pd.factorize(column)
                values[:, j] = np.where(cells < 0, np.nan, cells)
        columns = cls(list(names), values, labels, dates, notices)
        columns._drop_infinities()
        return columns

    @property
    def numbers(self) -> Mask:
        """Which columns hold numbers."""
        numbers = np.ones(len(self.names), dtype=bool)
        numbers[[*self.labels, *self.dates]] = False
        return numbers

    @property
    def whole_ends(self) -> Mask:
        """Which columns may hold whole numbers only, going by their least and greatest."""
        return self.numbers & (self.low == np.rint(self.low)) & (self.high == np.rint(self.high))

    def filled(self, j: int) -> Floats:
        values = self.values[:, j]
        return values[~np.isnan(values)]

    def blank(self, j: int, cells: Mask) -> None:
        """Make gaps of some cells of column j."""
        values = self.values[:, j]
        values[cells] = np.nan
        self.low[j], self.high[j] = np.fmin.reduce(values), np.fmax.reduce(values)

    def take(self, rows: Ints) -> "Columns":
        """Some of the rows, which are in rising order."""
        if len(rows) == len(self.values):
            return self
        dates = {j: column.iloc[rows] for j, column in self.dates.items()}
        return replace(self, values=self.values.T.take(rows, axis=1).T, dates=dates)

    def _drop_infinities(self) -> None:
        for j in np.flatnonzero((self.low < -LARGEST) | (self.high > LARGEST)).tolist():
            self.blank(j, np.abs(self.values[:, j]) > LARGEST)
            message = f"{self.names[j]} has infinite values, which are treated as gaps."
            self.notices.append(Notice("infinite", (self.names[j],), message))


def _as_chosen(given: pd.Series, choices: Choices) -> tuple[pd.Series, list[Notice]]:
    name = given.name
    if name in choices.date_parts:
        return _some(dates_of(given), name, "dates"), []
    if name in choices.numeric:
        return _some(pd.Series(numbers_of(given)), name, "numbers"), []
    column, notices = understood(given)
    if name in choices.categorical and column.dtype.kind in NUMBER_KINDS + "M":
        return given.astype(object) if given.dtype.kind == "M" else as_labels(given), []
    return column, notices


def _some(column: pd.Series, name: object, kind: str) -> pd.Series:
    if column.isna().all():
        raise DataError(f"{name} holds no {kind}. Use it as a category, or leave it out.")
    return column
