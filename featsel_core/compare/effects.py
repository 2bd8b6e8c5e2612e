"""How the target varies with one column, in the data's own units."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import MISSING
from featsel_core.filters.measures.bins import equal_parts, pooled

RANGES = 5  # a number is cut into this many ranges of about as many rows
MOST_VALUES = 8  # or shown value by value, if it has no more than these
MOST_LEVELS = 12
SOLID_ROWS = 20  # a smaller group is drawn, but is not quoted if others can be


@dataclass(frozen=True, eq=False)
class Effect:
    """What was observed, with no allowance for other columns; so it need not be a cause."""

    column: str
    measure: str  # an axis title, such as "Average price" or "Share with Churn = Yes"
    is_share: bool
    overall: float
    table: pd.DataFrame  # a row a group, by its label: rows, value, and low and high at 95%
    sentence: str


def effect_of(data: Dataset, column: str, focus: int) -> Effect:
    """The mean of the target, or the share of class `focus`, in each group of `column`'s values."""
    (j,) = data.positions([column])
    levels, is_share = data.schema[j].levels, bool(data.classes)
    labels, group = _by_level(data.x[:, j], levels) if levels else _by_range(data.x[:, j])
    outcome = (data.y == focus).astype(float) if is_share else data.y
    table = _summary(outcome, group, is_share).rename(index=dict(enumerate(labels)))
    if levels:
        table = table.sort_values("value", ascending=False, kind="stable")
    if is_share:
        measure = f"Share with {data.target} = {data.classes[focus]}"
    else:
        measure = f"Average {data.target}"
    subject = f"The {measure[0].lower()}{measure[1:]}"
    if _is_flat(table, outcome):
        sentence = f"{subject} hardly changes with {column} alone: it helps together with others."
    else:
        sentence = f"{subject} {_contrast(table, column, not levels, is_share)}."
    return Effect(column, measure, is_share, float(outcome.mean()), table, sentence)


def _by_level(codes: Floats, levels: tuple[str, ...]) -> tuple[list[str], Ints]:
    groups = pooled(codes.astype(np.int64), levels, MOST_LEVELS)
    return groups.labels, groups.codes


def _by_range(values: Floats) -> tuple[list[str], Ints]:
    gap = np.isnan(values)
    distinct, counts = np.unique(values[~gap], return_counts=True)
    firsts = np.arange(len(distinct))
    if len(distinct) > MOST_VALUES:
        ends = np.cumsum(counts)
        firsts = np.searchsorted(ends, [0, *equal_parts(ends, RANGES)[:-1]], side="right")
    firsts = _merged(firsts, counts)
    lows, highs = distinct[firsts], distinct[np.append(firsts, len(distinct))[1:] - 1]
    digits = _digits_to_tell_apart(np.union1d(lows, highs))
    dash = " to " if (lows < 0).any() else "–"
    labels = [
        dash.join(dict.fromkeys([_number(low, digits), _number(high, digits)]))
        for low, high in zip(lows, highs, strict=True)
    ]
    group = np.searchsorted(lows, values, side="right") - 1
    return [*labels, MISSING], np.where(gap, len(labels), group)


def _merged(firsts: Ints, counts: Ints) -> Ints:
    """Without the starts that leave only a few rows on one side, as in the tail of a count."""
    if len(firsts) <= 2:
        return firsts
    before, least = np.cumsum(counts) - counts, min(SOLID_ROWS, counts.sum() // 10)
    kept = [0]
    for first in firsts[1:]:
        if min(before[first] - before[kept[-1]], counts.sum() - before[first]) >= least:
            kept.append(first)
    return np.array(kept) if len(kept) > 1 else firsts


def _summary(outcome: Floats, group: Ints, is_share: bool) -> pd.DataFrame:
    grouped = pd.Series(outcome).groupby(group)
    rows, value, z = grouped.size(), grouped.mean(), 1.96
    if is_share:  # Wilson's interval, which stays within 0 and 1
        centre = (rows * value + z**2 / 2) / (rows + z**2)
        half = z * np.sqrt(rows * value * (1 - value) + z**2 / 4) / (rows + z**2)
    else:
        centre, half = value, z * grouped.sem().fillna(outcome.std())
    return pd.DataFrame({"rows": rows, "value": value, "low": centre - half, "high": centre + half})


def _is_flat(table: pd.DataFrame, outcome: Floats) -> bool:
    """Whether the groups differ by no more than chance would make them."""
    between = table["rows"] @ (table["value"] - outcome.mean()) ** 2
    return len(table) < 2 or between == 0 or chdtrc(len(table) - 1, between / outcome.var()) > 0.05


def _contrast(table: pd.DataFrame, column: str, ordered: bool, is_share: bool) -> str:
    """The groups with the highest and the lowest value, and the direction if there is one."""
    solid = table[table["rows"] >= SOLID_ROWS]
    values = (solid if solid["value"].nunique() > 1 else table)["value"]
    low, high = values.idxmin(), values.idxmax()
    if is_share:
        digits = int(max(0, -np.log10(values[high] - values[low])))
        written = {group: f"{value:.{digits}%}" for group, value in values.items()}
    else:
        digits = _digits_to_tell_apart(values[[low, high]].to_numpy())
        written = {group: _number(value, digits) for group, value in values.items()}
    steps = [group for group in values.index if group != MISSING]
    if ordered and len(steps) > 2 and np.ptp(values[[steps[0], steps[-1]]]) == np.ptp(values):
        first, last = steps[0], steps[-1]
        return (
            f"{'rises' if values[first] < values[last] else 'falls'} as {column} goes up: "
            f"{written[first]} at {first}, against {written[last]} at {last}"
        )
    named = str if ordered else "“{}”".format
    most, least = ("missing" if group == MISSING else named(group) for group in (high, low))
    return (
        f"is {written[high]} where {column} is {most}, against {written[low]} where it is {least}"
    )


def _digits_to_tell_apart(values: Floats) -> int:
    """Three significant digits, or more for numbers whose differences are small beside them."""
    if len(values) < 2:
        return 3
    return int(np.clip(2 + np.ceil(np.log10(np.abs(values).max() / np.ptp(values))), 3, 15))


def _number(value: float, digits: int) -> str:
    """With `digits` significant digits, but never rounding a whole number such as a year."""
    if abs(value) >= 1e15 or 0 < abs(value) < 1e-5:
        written = f"{value:.{digits}g}"
    elif abs(value) >= 10 ** (digits - 1):
        written = f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
    else:
        written = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return written.replace("-", "−")
