"""A table's columns side by side as numbers, so that checks run on all of them at once."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.choices import Choices
from featsel_core.data.ranges import ranges_of
from featsel_core.data.series import (
    LARGEST,
    NUMBER_KINDS,
    as_labels,
    dates_of,
    days,
    numbers_of,
    understood,
)
from featsel_core.messages import DataError, Notice

_LONG = 10_000  # rows, from which a call to pandas for each column costs less than a second copy


@dataclass(eq=False)
class Columns:
    """`values` holds numbers, positions in a column's `labels`, or days since 1970."""

    names: list[str]
    values: Floats  # column-major, with NaN for a gap
    labels: dict[int, pd.Index]
    dates: dict[int, pd.Series]
    notices: list[Notice]
    low: Floats
    high: Floats
    gaps: Ints
    codes: dict[int, tuple[float, ...]] = field(default_factory=dict)  # those made gaps
    aside: dict[int, Floats] = field(default_factory=dict)  # see `set_aside`

    @classmethod
    def of(cls, frame: pd.DataFrame, names: list[str], places: Ints, choices: Choices) -> "Columns":
        """A copy of the columns with these `names`, which are at these `places` in `frame`.

        Copy-on-write would not keep shared memory from edits through `Series.array`, or through
        the NumPy array on which a frame was built.
        """
        dtypes = frame.dtypes.to_numpy()[places].tolist()
        plain = np.array([dtype.kind in NUMBER_KINDS for dtype in dtypes])
        plain[[names.index(name) for name in choices.date_parts if name in names]] = False
        source = _numbers(frame, places[plain])
        labels, dates, notices = {}, {}, []
        for j in np.flatnonzero(~plain).tolist():
            column, said = _as_chosen(frame[names[j]], choices)
            notices += said
            if column.dtype.kind == "M":
                dates[j] = dates_of(column)
                cells = days(dates[j])
            elif column.dtype.kind in NUMBER_KINDS:
                cells = column.to_numpy(float, na_value=np.nan)
            else:
                codes, labels[j] = pd.factorize(column)
                cells = np.where(codes < 0, np.nan, codes)
            source = source if isinstance(source, list) else list(source)
            source.insert(j, cells)
        values = np.empty((len(frame), len(names)), order="F")
        columns = cls(names, values, labels, dates, notices, *ranges_of(values, source))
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

    def positions(self, names: Collection[str]) -> list[int]:
        """Of those `names` that are here."""
        return [j for j, name in enumerate(self.names) if name in names] if names else []

    def cells(self, j: int) -> Floats:
        return self.aside.get(j, self.values[:, j])

    def set_aside(self, j: int) -> Floats:
        """Keep a copy of column j for `cells` to give, so that `values` may be overwritten."""
        self.aside[j] = self.values[:, j].copy()
        return self.aside[j]

    def filled(self, j: int) -> Floats:
        values = self.cells(j)
        return values[~np.isnan(values)]

    def blank(self, j: int, cells: Mask) -> None:
        """Make gaps of some cells of column j."""
        self.values[cells, j] = np.nan
        (self.low[j],), (self.high[j],), (self.gaps[j],) = ranges_of(self.values[:, j, None])

    def take(self, rows: Ints) -> "Columns":
        """Some of the rows, which are in rising order."""
        if len(rows) == len(self.values):
            return self
        dates = {j: column.iloc[rows] for j, column in self.dates.items()}
        values = self.values.T.take(rows, axis=1).T
        low, high, gaps = ranges_of(values)
        return replace(self, values=values, dates=dates, low=low, high=high, gaps=gaps)

    def _drop_infinities(self) -> None:
        for j in np.flatnonzero((self.low < -LARGEST) | (self.high > LARGEST)).tolist():
            self.blank(j, np.abs(self.values[:, j]) > LARGEST)
            message = f"{self.names[j]} has infinite values, which are treated as gaps."
            self.notices.append(Notice("infinite", (self.names[j],), message))


def _numbers(frame: pd.DataFrame, places: Ints) -> Floats | list[Floats]:
    """Columns by rows, in the frame's own memory where pandas allows."""
    if len(frame) < _LONG and len(places) > 1:
        return frame.take(places, axis=1).to_numpy(float).T
    return [frame[name].to_numpy(float) for name in frame.columns[places].tolist()]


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
