"""Whatever a DataFrame holds, as the numbers, dates or labels that the rest understands."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from featsel_core.arrays import Floats
from featsel_core.data.cells import read_column
from featsel_core.data.cells.column import Distinct, Habits
from featsel_core.data.cells.dates import date_values
from featsel_core.data.cells.labels import read_labels
from featsel_core.data.cells.numbers import number_values
from featsel_core.messages import DataError, Notice

NUMBER_KINDS = "fiu"  # of a dtype: floats, signed and unsigned integers
LARGEST = 1e150  # beyond this a sum of squares overflows, so a number counts as infinite
_TEXT = pd.StringDtype(na_value=np.nan)


def named(frame: pd.DataFrame) -> pd.DataFrame:
    """The same table, under names that are text and differ from each other."""
    if not isinstance(frame, pd.DataFrame):
        hint = " Give its .frame." if hasattr(frame, "frame") else ""
        raise DataError(
            f"The table must be a pandas DataFrame, not a {type(frame).__name__}.{hint}"
        )
    given = frame.columns.tolist()
    if frame.columns.is_unique and all(type(name) is str and name.strip() for name in given):
        return frame
    return frame.set_axis(unique_names(given), axis=1)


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


def understood(column: pd.Series) -> tuple[pd.Series, list[Notice]]:
    """The column as numbers or dates if it holds them, and otherwise as labels."""
    if column.dtype == object:
        with _refusing_bytes(column):
            column = column.infer_objects()
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp(), []
    if column.dtype.kind == "m":
        return column.dt.total_seconds(), []
    if column.dtype.kind in NUMBER_KINDS + "bM" or column.dtype == "category":
        return column, []
    reading = read_column(_distinct(column), Habits())
    return _like(column, reading.values), reading.notices


def numbers_of(column: pd.Series) -> Floats:
    """A new array, with NaN for whatever is not a finite number."""
    column = understood(as_text(column) if column.dtype == "category" else column)[0]
    if pd.api.types.is_numeric_dtype(column):
        values = column.astype(float).to_numpy(float)
    else:
        distinct = _distinct(column)
        values = number_values(distinct, Habits())[distinct.codes]
    return np.where(np.abs(values) <= LARGEST, values, np.nan)


def dates_of(column: pd.Series) -> pd.Series:
    """Dates by the local clock, with NaT for whatever is not one."""
    column = understood(column)[0]
    if column.dtype.kind != "M":
        distinct = _distinct(column)
        column = _like(column, date_values(distinct, Habits())[distinct.codes])
    return column.dt.tz_localize(None)


def days(dates: pd.Series) -> Floats:
    """Dates as days since 1970."""
    return (dates.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D")


def label(value: object) -> str:
    """A value as the name of a level: 3.0 is "3", and a date at midnight has no time."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)


def as_labels(column: pd.Series) -> pd.Series:
    """Tidy text, whatever the column holds; the spellings of missing are gaps."""
    return _like(column, read_labels(_distinct(column)).values)


def as_text(column: pd.Series) -> pd.Series:
    """Each value as it is written, whatever the column holds."""
    if column.dtype == _TEXT:
        return column
    with _refusing_bytes(column):
        return column.astype(_TEXT)


@contextmanager
def _refusing_bytes(column: pd.Series) -> Iterator[None]:
    try:
        yield
    except (UnicodeError, pa.ArrowInvalid) as error:
        raise DataError(
            f"{column.name} holds bytes that are not UTF-8 text. Decode them, for instance with "
            ".str.decode('cp1252'), or drop the column from the table."
        ) from error


def _distinct(column: pd.Series) -> Distinct:
    return Distinct(str(column.name), pa.array(as_text(column).array))


def _like(column: pd.Series, values: Any) -> pd.Series:
    return pd.Series(values, index=column.index, name=column.name, copy=False)
