"""Whatever a DataFrame holds, as the numbers, dates or labels that the rest understands."""

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats
from featsel_core.data.values import (
    as_dates,
    as_numbers,
    as_text,
    refusing_bytes,
    typed,
    unique_names,
)
from featsel_core.messages import DataError, Notice

NUMBER_KINDS = "fiu"  # of a dtype: floats, signed and unsigned integers
LARGEST = 1e150  # beyond this a sum of squares overflows, so a number counts as infinite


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


def understood(column: pd.Series) -> tuple[pd.Series, list[Notice]]:
    """The column as numbers or dates if it holds them, and otherwise as labels."""
    if column.dtype == object:
        with refusing_bytes(column):
            column = column.infer_objects()
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp(), []
    if column.dtype.kind == "m":
        return column.dt.total_seconds(), []
    if column.dtype.kind in NUMBER_KINDS + "bM" or column.dtype == "category":
        return column, []
    return typed(as_text(column))


def numbers_of(column: pd.Series) -> Floats:
    """A new array, with NaN for whatever is not a finite number."""
    if column.dtype == "category":
        column = as_text(column)
    values = as_numbers(understood(column)[0]).to_numpy(float)
    return np.where(np.abs(values) <= LARGEST, values, np.nan)


def dates_of(column: pd.Series) -> pd.Series:
    """Dates by the local clock, with NaT for whatever is not one."""
    return as_dates(understood(column)[0]).dt.tz_localize(None)


def days(dates: pd.Series) -> Floats:
    """Dates as days since 1970."""
    return (dates.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D")


def label(value: object) -> str:
    """A value as the name of a level: 3.0 is "3", and a date at midnight has no time."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
