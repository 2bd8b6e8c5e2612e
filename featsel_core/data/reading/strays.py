"""Removes what is not data: empty rows and columns, repeated headers, notes and totals."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.cells.column import mask
from featsel_core.data.reading.grid import Cells, Grid, Oddity
from featsel_core.data.reading.likeness import is_value
from featsel_core.messages import DataError, Notice, counted

_NOTE = re.compile(r"[#*©]|```|.*:(\s|$)|(\S+\s+){4}")
_TOTAL = re.compile(
    r"((grand |sub)?tota(l|ls|le|al|ux)|sum|summe|gesamt|average|mean|итого|[合总總][计計]):?",
    re.IGNORECASE,
)
_LAST_ROWS = 3  # where a total may stand


def without_strays(grid: Grid) -> Grid:
    names, columns, notices = _without_empty_columns(grid)
    rows = np.arange(len(grid.lines))
    bare = _blank_in_all(columns[1:], rows)
    empty = _blank_in_all(columns[:1], bare)
    headers = _headers(names, columns, rows)
    notes = _notes(columns, np.setdiff1d(bare, empty), headers)
    kept = np.delete(rows, np.concatenate([empty, headers, notes]))
    totals = _totals(columns, kept)
    kept = np.delete(kept, np.searchsorted(kept, totals))
    if not len(kept):
        raise DataError("The table has no rows of data. Check the separator and the first row.")

    left_out = set(grid.lines[np.concatenate([empty, headers, notes, totals])].tolist())
    found: dict[Oddity, list[int]] = {oddity: [] for oddity in Oddity}
    for line, oddity in grid.ragged.items():
        if line not in left_out:
            found[oddity].append(line)
    if len(empty) > 2 or (empty < kept[-1]).any():  # a blank line at the end is not worth a word
        found[Oddity.EMPTY] = grid.lines[empty].tolist()
    for oddity, chosen in ((Oddity.HEADER, headers), (Oddity.NOTE, notes), (Oddity.TOTAL, totals)):
        found[oddity] = grid.lines[chosen].tolist()
    notices += [notice for oddity, lines in found.items() for notice in oddity.notices(lines)]
    if kept[-1] == len(kept) - 1:  # only the end is cut, which needs no copy
        columns = columns if len(kept) == len(rows) else [cells[: len(kept)] for cells in columns]
    else:
        columns = [cells.take(kept) for cells in columns]
    return Grid(names, columns, grid.lines[kept], grid.notices + notices)


def _without_empty_columns(grid: Grid) -> tuple[list[str], list[Cells], list[Notice]]:
    """A column with a name stays, since its user would miss it."""
    kept = [
        j
        for j, (name, cells) in enumerate(zip(grid.names, grid.columns, strict=True))
        if name.strip() or not _blank(cells).all()
    ]
    notices = []
    if dropped := len(grid.names) - len(kept):
        message = f"Left out {counted(dropped, 'column')} with no name and no values."
        notices.append(Notice("empty_columns", (), message))
    return [grid.names[j] for j in kept], [grid.columns[j] for j in kept], notices


def _blank(cells: Cells) -> Mask:
    if isinstance(cells, np.ndarray):
        return np.isnan(cells)
    return ~mask(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))


def _blank_in_all(columns: list[Cells], rows: Ints) -> Ints:
    """Those of `rows` that are blank. Numbers go first: one full column settles it cheaply."""
    for cells in sorted(columns, key=lambda cells: not isinstance(cells, np.ndarray)):
        if not len(rows):
            break
        rows = rows[_blank(cells if len(rows) == len(cells) else cells.take(rows))]
    return rows


def _headers(names: list[str], columns: list[Cells], rows: Ints) -> Ints:
    """Rows that repeat the names, as when files are joined end to end."""
    pairs = zip(map(str.strip, names), columns, strict=True)
    named = list(islice((pair for pair in pairs if pair[0] and not is_value(pair[0])), 20))
    if len(named) < 2 or any(isinstance(cells, np.ndarray) for _, cells in named):
        return rows[:0]
    sightings = []
    for name, cells in named:
        texts = cells if len(rows) == len(cells) else cells.take(rows)
        rows = rows[mask(pc.equal(pc.utf8_trim_whitespace(texts), name))]
        sightings.append(len(rows))
        if not len(rows):
            break
    # A name that is also a common label in its column can spell out the header by chance.
    return rows if len(rows) * 2 > sightings[0] else rows[:0]


def _notes(columns: list[Cells], lone: Ints, headers: Ints) -> Ints:
    """Of the rows with only a first cell, those where it is a title or a remark and not a value."""
    if len(columns) < 2 or not len(lone) or isinstance(first := columns[0], np.ndarray):
        return lone[:0]
    usual = _texts(first, np.setdiff1d(np.arange(min(len(first), 50)), lone))
    holds_values = _mostly(map(is_value, usual))
    holds_prose = _mostly(map(_NOTE.match, usual))
    above_header = np.isin(lone + 1, headers)
    is_note = [
        not is_value(text) and (holds_values or (not holds_prose and bool(_NOTE.match(text))))
        for text in _texts(first, lone)
    ]
    return lone[above_header | is_note]


def _totals(columns: list[Cells], rows: Ints) -> Ints:
    """The last rows, if they add up the rest or start with a word such as "Total", used once."""
    last = unnamed = rows[1:][-_LAST_ROWS:]
    totals = set(last[-1:]) if _last_adds_up(columns, rows) else set()
    for cells in columns[:3]:
        if not isinstance(cells, np.ndarray):
            for row, text in zip(unnamed, _texts(cells, unnamed), strict=True):
                if _TOTAL.fullmatch(text) and pc.sum(pc.match_substring(cells, text)).as_py() == 1:
                    totals.add(row)
        unnamed = _blank_in_all([cells], unnamed)
    ending = [row for at, row in enumerate(last) if totals.issuperset(last[at:])]
    return np.array(ending, dtype=np.int64)


def _last_adds_up(columns: list[Cells], rows: Ints) -> bool:
    """Whether the last row holds the sum of those above in two of the first columns of numbers."""

    def adds_up(values: Floats) -> bool:
        above, last = values[: rows[-1]], values[rows[-1]]
        if not abs(last) > abs(values[rows[0]]) or np.count_nonzero(above[:50] > 0) < 4:
            return False
        return bool(np.isclose(np.nansum(above), last, rtol=1e-6, atol=0))

    numbers = [cells for cells in columns if isinstance(cells, np.ndarray)][:6]
    return len(rows) > 0 and sum(map(adds_up, numbers)) >= 2


def _texts(cells: pa.ChunkedArray, rows: Ints) -> list[str]:
    return [(cells[row].as_py() or "").strip() for row in rows.tolist()]


def _mostly(flags: Iterable[object]) -> bool:
    votes = list(map(bool, flags))
    return sum(votes) * 2 > len(votes)
