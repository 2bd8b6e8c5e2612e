"""Turns columns of plain numbers into floats batch by batch, so their text is never all held.

This is only a short cut: a column with anything that needs judgement is left as text.
"""

from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsel_core.arrays import Floats, Mask
from featsel_core.data.cells.column import floats, is_gap, mask, matches
from featsel_core.data.cells.numbers import EXACT_BELOW
from featsel_core.data.reading.grid import Cells
from featsel_core.messages import DataError

Batches = Callable[[], Iterable[list[pa.Array]]]

_FIRST_ROWS = 10  # these show most of the text columns, at little cost
_PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"


def gathered(batches: Batches, width: int, most_rows: int, decimal: str | None) -> list[Cells]:
    """The columns of `batches()`, which is called again if a column turns to text part way."""
    stream = iter(batches())
    if (first := next(stream, None)) is None:
        raise DataError("No row has as many cells as the header. Check the separator.")
    _, fine = _converted([cells[:_FIRST_ROWS] for cells in first], decimal)
    texts: dict[int, list[pa.Array]] = {j: [] for j in np.flatnonzero(~fine).tolist()}
    plain, slots = np.flatnonzero(fine), np.cumsum(fine) - 1
    numbers, late, rows = np.empty((len(plain), most_rows)), list[int](), 0
    for batch in chain([first], stream):
        if len(plain):
            values, fine = _converted([batch[j] for j in plain.tolist()], decimal)
            numbers[slots[plain], rows : rows + len(batch[0])] = values
            if rows:
                late += plain[~fine].tolist()
            else:
                texts |= {j: [] for j in plain[~fine].tolist()}
            plain = plain[fine]
        for j, chunks in texts.items():
            chunks.append(batch[j])
        rows += len(batch[0])
    if late:
        texts |= {j: [] for j in late}
        for batch in batches():
            for j in late:
                texts[j].append(batch[j])
    return [
        pa.chunked_array(texts[j]) if j in texts else numbers[slots[j], :rows] for j in range(width)
    ]


def _converted(columns: list[pa.Array], decimal: str | None) -> tuple[Floats, Mask]:
    """A row of floats for each column, and whether the column is all plain numbers."""
    cells = pa.concat_arrays(columns)
    doubtful = np.zeros(len(cells), dtype=bool)
    if decimal != ".":  # a point may then mark thousands
        doubtful |= mask(pc.match_substring(cells, "."))
    if decimal == ",":
        cells = pc.replace_substring(cells, ",", ".")
    if (values := _floats_if_all(cells)) is None:
        cells = pc.ascii_trim_whitespace(cells)
        cells = pc.if_else(is_gap(cells), None, cells)
        values = _floats_if_all(cells)
    if values is None:
        plain = matches(cells, _PLAIN)
        doubtful |= ~plain & mask(cells.is_valid())
        values = floats(pc.if_else(plain, cells, None))
    size = np.abs(values)
    doubtful |= (size >= EXACT_BELOW) | (_start_with_zero(cells) & (size >= 1))
    shape = (len(columns), -1)
    return values.reshape(shape), np.logical_not(doubtful.reshape(shape).any(axis=1))


def _start_with_zero(cells: pa.LargeStringArray) -> Mask:
    """From Arrow's buffers, since its own `starts_with` takes as long as parsing the numbers."""
    _, offsets, characters = cells.buffers()
    if not characters:
        return np.zeros(len(cells), dtype=bool)
    starts = np.frombuffer(offsets, np.int64, len(cells))
    return np.frombuffer(characters, np.uint8).take(starts, mode="clip") == ord("0")


def _floats_if_all(cells: pa.Array) -> Floats | None:
    try:
        floats(cells.take(np.arange(0, len(cells), 101)))  # failing is slow, so fail on a few
        return floats(cells)
    except pa.ArrowInvalid:
        return None
