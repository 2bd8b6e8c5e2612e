"""Types the columns of a grid, letting those that are clear settle those that are not."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import repeat
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from featsel_core import work
from featsel_core.arrays import Floats
from featsel_core.data.cells import read_column
from featsel_core.data.cells.column import Distinct, Habits, Reading, text_array
from featsel_core.data.cells.dates import compact_dates
from featsel_core.data.reading.grid import Grid
from featsel_core.data.reading.strays import without_strays
from featsel_core.data.reading.table import Assumed, Table
from featsel_core.data.series import unique_names
from featsel_core.messages import Notice, listed

T = TypeVar("T")

_MOST_OF_A_KIND = 8  # notices; a wide table can earn the same one a thousand times


def assembled(grid: Grid, habits: Habits, assumed: Assumed) -> Table:
    grid = without_strays(grid)
    names = unique_names(grid.names)
    columns: dict[str, Any] = dict(zip(names, grid.columns, strict=True))
    texts = {name: cells for name, cells in columns.items() if not isinstance(cells, np.ndarray)}
    numbers = {name: _int_if_whole(cells) for name, cells in columns.items() if name not in texts}
    table = typed_table(columns | numbers, texts, habits, assumed)
    renamed = [
        new for old, new in zip(grid.names, names, strict=True) if old.strip() and old != new
    ]
    notices = grid.notices + table.notices
    if renamed:
        message = f"Repeated names are numbered: {listed(renamed)}."
        notices.append(Notice("renamed", tuple(renamed), message))
    for name, values in numbers.items():
        if (dates := compact_dates(values)) is not None:
            table.frame[name] = dates
    return replace(table, notices=notices)


def typed_table(
    columns: dict[str, Any], texts: dict[str, Any], habits: Habits, assumed: Assumed
) -> Table:
    """A table of `columns`, in which those among `texts` are typed from their Arrow text."""

    def read(name: str, habits: Habits) -> Reading:
        continental = habits.continental or habits.decimal == ","
        return read_column(Distinct(name, texts[name]), replace(habits, continental=continental))

    with ThreadPoolExecutor(work.threads()) as pool:
        readings = dict(zip(texts, pool.map(read, texts, repeat(habits)), strict=True))
    settled = _completed(habits, [reading for reading in readings.values() if not reading.guessed])
    if settled != habits:
        readings |= {name: read(name, settled) for name in texts if readings[name].guessed}
    used = _completed(settled, list(readings.values()))

    values = {name: reading.values for name, reading in readings.items()}
    frame = pd.DataFrame(columns | values, copy=False)
    originals = frame.copy(deep=False)
    for name, reading in readings.items():
        if reading.lossy:
            originals[name] = text_array(texts[name])
    notices = _abridged([notice for reading in readings.values() for notice in reading.notices])
    assumed = replace(assumed, decimal=used.decimal or ".", day_first=used.day_first)
    return Table(frame, originals, notices, assumed)


def _completed(habits: Habits, readings: list[Reading]) -> Habits:
    """`habits`, with whatever they leave open filled in by the vote of the columns."""
    shown = [reading.habits for reading in readings]
    day_first = _commonest(each.day_first for each in shown)
    return replace(
        habits,
        decimal=habits.decimal or _commonest(each.decimal for each in shown),
        day_first=day_first if habits.day_first is None else habits.day_first,
    )


def _commonest(votes: Iterable[T | None]) -> T | None:
    counts = Counter(vote for vote in votes if vote is not None)
    return counts.most_common(1)[0][0] if counts else None


def _int_if_whole(values: Floats) -> Any:
    """Whole numbers without gaps as integers, in the memory that held them as floats."""
    if not values[0].is_integer() or (values != np.trunc(values)).any():
        return values
    whole = values.view(np.int64)
    whole[:] = values.astype(np.int64)
    return whole


def _abridged(notices: list[Notice]) -> list[Notice]:
    seen, kept, rest = Counter[str](), [], dict[str, list[Notice]]()
    for notice in notices:
        seen[notice.kind] += 1
        if seen[notice.kind] < _MOST_OF_A_KIND:
            kept.append(notice)
        else:
            rest.setdefault(notice.kind, []).append(notice)
    for first, *others in rest.values():
        names = tuple(name for notice in others for name in notice.columns)
        more = f" The like goes for {listed(names)}." if names else ""
        kept.append(Notice(first.kind, first.columns + names, first.message + more))
    return kept
