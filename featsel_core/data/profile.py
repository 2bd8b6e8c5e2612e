"""A column at a glance: its distribution and its gaps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.data.series import as_text, dates_of, days, label, numbers_of
from featsel_core.messages import counted, listed, number

BARS = 16


@dataclass(frozen=True)
class Profile:
    bars: list[int]  # rows in ranges of equal width, or with each of the commonest labels
    gaps: float  # their share of the rows
    values: str  # such as "18 to 80" or "No and Yes"


def profiles(data: Dataset, columns: Sequence[str]) -> list[Profile]:
    """Of some columns of the table, in the rows that are used. A code for missing is a gap."""
    codes = {feature.name: feature.codes for feature in data.schema}
    frame = data.frame[list(columns)].iloc[data.rows]
    return [_profile(frame[name], data.roles[name].kind, codes.get(name, ())) for name in columns]


def _profile(column: pd.Series, kind: str, codes: tuple[float, ...]) -> Profile:
    if kind == "date":
        dates = dates_of(column).dropna()
        span = f"{dates.min():%Y-%m-%d} to {dates.max():%Y-%m-%d}" if len(dates) else ""
        return Profile(_histogram(days(dates)), 1 - len(dates) / len(column), span)
    if kind == "number":
        values = numbers_of(column)
        values = values[~(np.isnan(values) | np.isin(values, codes))]
        span = _span(values.min(), values.max()) if len(values) else ""
        return Profile(_histogram(values), 1 - len(values) / len(column), span)
    counts = (as_text(column) if column.dtype == object else column).value_counts()
    counts = counts[(counts > 0) & ~counts.index.isin(codes)]
    first = [label(value)[:40] for value in counts.index[:3].tolist()]
    many = f"{counted(len(counts), 'value')}: {', '.join(first)}, …"
    shown = many if len(counts) > len(first) else listed(first)
    return Profile(counts.iloc[:BARS].tolist(), 1 - counts.sum() / len(column), shown)


def _histogram(values: Floats) -> list[int]:
    if not len(values):
        return []
    low, span = values.min(), np.ptp(values)
    if span < BARS and (values == np.rint(values)).all():
        return np.bincount((values - low).astype(np.int64)).tolist()
    bins = ((values - low) / (span or 1) * BARS).astype(np.int64)
    return np.bincount(np.minimum(bins, BARS - 1)).tolist()


def _span(low: float, high: float) -> str:
    """To four digits, with commas unless both ends could be years."""
    years = max(abs(low), abs(high)) < 1e4
    return " to ".join(f"{end:.4g}" if years else number(end, 4) for end in (low, high))
