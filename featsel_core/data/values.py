"""What a column of text holds: numbers, dates or labels. The work is done on distinct values."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from featsel_core.data.cells.column import Distinct, Habits, Reading
from featsel_core.data.cells.dates import date_values, read_dates
from featsel_core.data.cells.labels import read_labels
from featsel_core.data.cells.numbers import number_values, read_numbers
from featsel_core.messages import DataError, Notice

_TEXT = pd.StringDtype(na_value=np.nan)


def typed(
    column: pd.Series, *, decimal: str | None = None, day_first: bool | None = None
) -> tuple[pd.Series, list[Notice]]:
    """A text column as numbers, dates or tidy labels, and what the user should know of that.

    `decimal` and `day_first` settle the likes of 1.234 and 01/02/2024 where the column itself
    does not. A column that is not text comes back as it is, and typing twice changes nothing.
    """
    if column.dtype != object and not isinstance(column.dtype, pd.StringDtype):
        return column, []
    reading = read_column(_distinct(column), Habits(decimal, day_first))
    return _like(column, reading.values), reading.notices


def read_column(column: Distinct, habits: Habits) -> Reading:
    reading = read_numbers(column, habits) or read_dates(column, habits) or read_labels(column)
    if pd.isna(reading.values[:1]).all() and pd.isna(reading.values).all():
        return replace(reading, values=np.full(len(column.cells), np.nan))  # as pandas has it
    return reading


def as_numbers(column: pd.Series, *, decimal: str | None = None) -> pd.Series:
    """Floats, whatever the column holds; what is not a number is a gap."""
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float)
    distinct = _distinct(column)
    return _like(column, number_values(distinct, Habits(decimal))[distinct.codes])


def as_dates(column: pd.Series, *, day_first: bool | None = None) -> pd.Series:
    """Dates, whatever the column holds; what is not a date is a gap."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return column
    distinct = _distinct(column)
    return _like(column, date_values(distinct, Habits(day_first=day_first))[distinct.codes])


def as_labels(column: pd.Series) -> pd.Series:
    """Tidy text, whatever the column holds; the spellings of missing are gaps."""
    return _like(column, read_labels(_distinct(column)).values)


def as_text(column: pd.Series) -> pd.Series:
    """Each value as it is written, whatever the column holds."""
    if column.dtype == _TEXT:
        return column
    with refusing_bytes(column):
        return column.astype(_TEXT)


@contextmanager
def refusing_bytes(column: pd.Series) -> Iterator[None]:
    try:
        yield
    except (UnicodeError, pa.ArrowInvalid) as error:
        raise DataError(
            f"{column.name} holds bytes that are not UTF-8 text. Decode them, for instance with "
            ".str.decode('cp1252'), or drop the column from the table."
        ) from error


def unique_names(names: Iterable[object]) -> list[str]:
    """Names as text, as typed; an empty one becomes "Column 3" and a second "age" "age (2)"."""
    written = [name if isinstance(name, str) else _name(name) for name in names]
    taken, seen, numbers, unique = set(written), set(), dict[str, int](), []
    for position, name in enumerate(written, 1):
        candidate = stem = name if name.strip() else f"Column {position}"
        if stem != name or name in seen:
            while candidate in taken:
                numbers[stem] = numbers.get(stem, 1) + 1
                candidate = f"{stem} ({numbers[stem]})"
        seen.add(name)
        taken.add(candidate)
        unique.append(candidate)
    return unique


def _name(label: object) -> str:
    return "" if pd.isna(label) is True else str(label)


def _distinct(column: pd.Series) -> Distinct:
    return Distinct(str(column.name), pa.array(as_text(column).array))


def _like(column: pd.Series, values: Any) -> pd.Series:
    return pd.Series(values, index=column.index, name=column.name, copy=False)
