"""What a column of text holds: numbers, dates or labels. The work is done on distinct values."""

from dataclasses import replace

import numpy as np
import pandas as pd

from featsel_core.data.cells.column import Distinct, Habits, Reading
from featsel_core.data.cells.dates import read_dates
from featsel_core.data.cells.labels import read_labels
from featsel_core.data.cells.numbers import read_numbers


def read_column(column: Distinct, habits: Habits) -> Reading:
    reading = read_numbers(column, habits) or read_dates(column, habits) or read_labels(column)
    if pd.isna(reading.values[:1]).all() and pd.isna(reading.values).all():
        return replace(reading, values=np.full(len(column.cells), np.nan))  # as pandas has it
    return reading
