"""A feature: one of the user's columns, and how its values become numbers."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats
from featsel_core.data.series import (
    NUMBER_KINDS,
    as_labels,
    as_text,
    dates_of,
    label,
    named,
    numbers_of,
)
from featsel_core.messages import DataError, listed

if TYPE_CHECKING:
    from featsel_core.data.reading import Table

MISSING = "(missing)"
RARE = "(rare)"  # the level that stands for all those too rare to learn from

DATE_PARTS: dict[str, Callable[[Any], pd.Series]] = {
    "year": lambda date: date.year,
    "month": lambda date: date.month_name(),
    "day": lambda date: date.day,
    "weekday": lambda date: date.day_name(),
    "hour": lambda date: date.hour,
}


class Feature(NamedTuple):
    """A number, or a category with its `levels`. Every field can be written as JSON."""

    name: str
    levels: tuple[str, ...] = ()
    codes: tuple[float, ...] = ()  # numbers that stand for a gap
    date: str = ""  # the column of which this is a part
    part: str = ""  # which of DATE_PARTS

    @property
    def source(self) -> str:
        """The table's column that the values come from."""
        return self.date or self.name

    def encode(self, frame: pd.DataFrame) -> Floats:
        """Values, with NaN for a gap; or positions in `levels`, with NaN for an unseen level.

        Where rare levels are pooled, an unseen level is one of them.
        """
        column = frame[self.source]
        if self.part:
            column = DATE_PARTS[self.part](dates_of(column).dt)
        if self.levels and not self.codes and column.dtype.kind not in NUMBER_KINDS:
            return self._positions(column)
        values = numbers_of(column)
        values[np.isin(values, self.codes)] = np.nan
        return self._positions(pd.Series(values)) if self.levels else values

    def _positions(self, column: pd.Series) -> Floats:
        """A cell that matches no level exactly may match one loosely, or as a number."""
        exact = {level: float(place) for place, level in enumerate(self.levels)}
        gap, unseen = exact.get(MISSING, np.nan), exact.get(RARE, np.nan)
        cells, values = pd.factorize(as_text(column) if column.dtype == object else column)
        written = [label(value) for value in values.tolist()]
        if strange := [text for text in written if text not in exact]:
            loose = {_essence(level): place for level, place in exact.items()}
            tidied = zip(strange, as_labels(pd.Series(strange)), strict=True)
            exact |= {
                text: gap if pd.isna(tidy) else exact.get(tidy, loose.get(_essence(tidy), unseen))
                for text, tidy in tidied
            }
        return np.array([*(exact[text] for text in written), gap])[cells]


def _essence(text: str) -> str:
    words = " ".join(text.casefold().split())
    try:
        return repr(float({"true": "1", "false": "0"}.get(words, words)))
    except ValueError:
        return words


def encode(frame: pd.DataFrame, features: Sequence[Feature]) -> Floats:
    """Rows by features, column-major. Columns are matched by name."""
    frame = with_columns(frame, [feature.source for feature in features])
    x = np.empty((len(frame), len(features)), order="F")
    for j, feature in enumerate(features):
        x[:, j] = feature.encode(frame)
    return x


def with_columns(frame: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    """`frame` with the `wanted` names, which it may spell with other spaces around them."""
    frame = named(frame)
    others = {name.strip(): name for name in frame.columns.difference(wanted)}
    lacking = [name for name in dict.fromkeys(wanted) if name not in frame]
    if absent := [name for name in lacking if name.strip() not in others]:
        raise DataError(f"The table lacks {listed(absent)}. Add it under exactly that name.")
    return frame.rename(columns={others[name.strip()]: name for name in lacking})


def new_rows(table: "Table", features: Iterable[Feature]) -> pd.DataFrame:
    """A second file, with categories as written: in a few rows, labels can pass for numbers."""
    labels = {feature.name for feature in features if feature.levels}
    rows = table.frame.copy(deep=False)
    for name in labels.intersection(rows):
        rows[name] = table.originals[name]
    return rows
